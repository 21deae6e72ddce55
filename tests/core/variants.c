/* Which code a kernel with special parameters runs, and what a module may say of its variants. */
#include "fixture.h"

#include <module_sections.h>

static rq_parameter_info parameters[2];
static rq_kernel_info kernels[3];
static module_parameter_details values[3][2];
static module_kernel_details details[3];

/* apply(rq_index, RQ_SPECIALIZE(-4, 8) int16_t order, int64_t size), or with `size` special too and no list for it. */
static module_contents special_contents(bool size_is_special)
{
    static const char *const names[] = {"apply", "apply__minus4", "apply__8"};
    parameters[0] = (rq_parameter_info){"order", RQ_PARAMETER_VALUE, 0, 2, 2, .flags = RQ_PARAMETER_IS_SPECIAL};
    parameters[1] = (rq_parameter_info){
        "size", RQ_PARAMETER_VALUE, 8, 8, 8, .flags = size_is_special ? RQ_PARAMETER_IS_SPECIAL : 0};
    for (uint32_t k = 0; k < 3; k++) {
        kernels[k] = (rq_kernel_info){names[k], k, 1, 0, 16, 0, 2, parameters};
        values[k][0] = (module_parameter_details){.is_fixed = k > 0, .value = k == 1 ? (uint64_t)-4 : 8};
        details[k] = (module_kernel_details){.parameters = values[k]};
    }
    details[0].first_variant = 1;
    details[0].variant_count = 2;
    details[0].open_variant = "|open";
    module_contents contents = sample_contents("functions|table");
    contents.images[contents.image_count++] = (rq_image){"mock", "m1", 1, "embedded", 8};
    contents.kernel_count = 3;
    contents.kernels = kernels;
    contents.details = details;
    contents.table_offset = (uint32_t)strlen("functions");
    return contents;
}

static rq_module *special_module(bool size_is_special)
{
    const module_contents contents = special_contents(size_is_special);
    return make_module(&contents);
}

static const char *code_on(rq_queue *queue, rq_module *module, int16_t order, int64_t size)
{
    const rq_range range = rq_range1(1);
    assert_ok(rq_launch_loop(queue, &(rq_kernel){module, 0}, &range, (const void *[]){&order, &size}));
    return the.mock->code;
}

#define code_for(...) code_on(the.queue, __VA_ARGS__)

static int open_with_new_cache(void **unused)
{
    setenv("RUNQ_CACHE_DIR", scratch_folder(), 1);
    return open_fixture(unused);
}

static void a_listed_value_compiles_nothing(void **unused)
{
    rq_module *module = special_module(false);
    assert_string_equal(code_for(module, 8, 1), "apply__8");
    assert_string_equal(code_for(module, -4, 2), "apply__minus4");
    assert_int_equal(the.mock->compilations, 0);
}

static void another_value_is_compiled_once_and_alone_and_then_cached(void **unused)
{
    rq_module *module = special_module(false);
    for (int64_t size = 0; size < 3; size++) {
        assert_string_equal(code_for(module, -1, size), "m1:4 from functions\n#define RQ_VALUE_0 65535UL|open\n");
    }
    assert_contains(code_for(special_module(false), -1, 0), "65535UL");
    assert_int_equal(the.mock->compilations, 1);
    assert_contains(code_for(special_module(true), 8, 5), "#define RQ_VALUE_0 8UL\n#define RQ_VALUE_1 5UL|open");
}

static void past_32_values_the_code_in_the_module_runs(void **unused)
{
    rq_module *module = special_module(true);
    for (int64_t size = 0; size < 32; size++) {
        assert_contains(code_for(module, 1, size), text("RQ_VALUE_1 %dUL", (int)size));
    }
    assert_string_equal(code_for(module, 1, 32), "apply");
    assert_string_equal(code_for(module, 8, 32), "apply__8");
    assert_contains(code_for(module, 1, 0), "RQ_VALUE_1 0UL");
    assert_int_equal(the.mock->compilations, 32);
}

static void so_it_does_if_compiling_is_off(void **unused)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    setenv("RUNQ_JIT", "off", 1);
    assert_ok(rq_runner_create("mock", &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    assert_string_equal(code_on(queue, special_module(true), 1, 1), "apply");
    assert_int_equal(the.mock->compilations, 0);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void a_variant_that_fails_is_not_tried_again(void **unused)
{
    rq_module *module = special_module(false);
    code_for(module, 8, 1);
    the.mock->calls_to_failure = 2; /* The compiler gives its identity, and then fails. */
    assert_string_equal(code_for(module, 3, 1), "apply");
    const int compilations = the.mock->compilations;
    assert_string_equal(code_for(module, 3, 1), "apply");
    assert_int_equal(the.mock->compilations, compilations);
}

static void any_call_may_fail_while_a_variant_is_made(void **unused)
{
    rq_module *module = NULL;
    int turn = 0;
    do {
        if (turn % 16 == 0) { /* Before the kernel has as many variants as it may. */
            module = special_module(false);
            code_for(module, 8, 1);
        }
        const int16_t order = (int16_t)(100 + ++turn);
        assert_succeeds(run("rm", "-rf", getenv("RUNQ_CACHE_DIR"))); /* Each entry there would add a call. */
        calls_to_failure = turn;
        injector_ask(is_the_call_due);
        const char *code = code_for(module, order, 1);
        injector_ask(NULL);
        assert_true((calls_to_failure == 0 && strcmp(code, "apply") == 0) || strstr(code, text(" %dUL", order)));
    } while (calls_to_failure == 0);
    assert_true(turn > 5);
}

static void assert_damaged(const module_contents *contents, const char *part)
{
    const rq_module *module = make_module(contents);
    module_contents read;
    rq_error error;
    assert_int_equal(module_read(module->data, module->size, &read, &error), RQ_ERROR_INVALID_ARGUMENT);
    assert_contains(error.message, part);
}

#define assert_damaged_by(change, part) (contents = special_contents(false), change, assert_damaged(&contents, part))

static void attributes_that_would_lead_the_core_astray_are_refused(void **unused)
{
    module_contents contents;
    assert_damaged_by(details[0].variant_count = 3, "a kernel's attribute");
    assert_damaged_by(details[0].first_variant = 0, "a kernel's attribute");
    assert_damaged_by(kernels[2].parameter_count = 1, "a kernel's attribute");
    assert_damaged_by(details[1].threads = RQ_MAX_THREADS_PER_BLOCK + 1, "a kernel's attribute");
    assert_damaged_by(contents.table_offset = 100, "a kernel's attribute");
    assert_damaged_by(parameters[0].size = 16, "a parameter's attribute");
    assert_damaged_by(parameters[1].flags = RQ_PARAMETER_IS_ARRAY_SUM, "a parameter's attribute");
    assert_damaged_by(parameters[1].flags = RQ_PARAMETER_IS_FIXED, "a parameter's attribute");
}

#define VARIANT_TEST(name) cmocka_unit_test_setup_teardown(name, open_with_new_cache, close_fixture)

int test_variants(void)
{
    const struct CMUnitTest tests[] = {
        VARIANT_TEST(a_listed_value_compiles_nothing),
        VARIANT_TEST(another_value_is_compiled_once_and_alone_and_then_cached),
        VARIANT_TEST(past_32_values_the_code_in_the_module_runs),
        VARIANT_TEST(so_it_does_if_compiling_is_off),
        VARIANT_TEST(a_variant_that_fails_is_not_tried_again),
        VARIANT_TEST(any_call_may_fail_while_a_variant_is_made),
        cmocka_unit_test(attributes_that_would_lead_the_core_astray_are_refused),
    };
    return cmocka_run_group_tests_name("variants", tests, NULL, NULL);
}
