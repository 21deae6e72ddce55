/* What the conformance suite cannot ask of the opencl plugin: which devices it takes, and what it says of the others.
 */
#include "support.h"

#include <runq/runq.h>
#include <string.h>

#define run_disguised(disguise, ...)                                                \
    run(text("DISGUISE=%s", disguise), text("OPENCL_LAYERS=%s", build_path(LAYER)), \
        text("LD_PRELOAD=%s", build_path(LAYER)), __VA_ARGS__)

#define LAYER "tests/opencl/libopencl_disguise.so"
#define STEPS build_path("tests/bin/opencl_steps")

static void auto_takes_only_a_gpu_that_nothing_else_serves(void **state)
{
    (void)state;
    const char *usual = run_disguised("", "RUNQ_BACKEND=auto", "OCL_ICD_VENDORS=/nowhere", STEPS).err;
    static const char *const others[] = {"card", "card gpu integrated", "card gpu amd", "card gpu no-double",
                                         "card gpu no-unified no-shared"};
    for (size_t k = 0; k < sizeof others / sizeof *others; k++) {
        assert_string_equal(run_disguised(others[k], "RUNQ_BACKEND=auto", STEPS).err, usual);
    }
    const outcome taken = run_disguised("card gpu", "RUNQ_BACKEND=auto", STEPS, "doubles");
    assert_string_equal(taken.err, strcmp(usual, "on host\n") == 0 ? "on opencl\n" : usual);
    assert_string_equal(taken.out, "2475\n");
}

static void auto_starts_no_driver_on_a_machine_with_no_gpu(void **state)
{
    (void)state;
    assert_null(strstr(run_disguised("loud", "RUNQ_BACKEND=auto", STEPS).err, "OpenCL has started"));
    assert_contains(run_disguised("loud", "RUNQ_BACKEND=opencl", STEPS).err, "OpenCL has started");
}

static void auto_starts_no_driver_under_a_sanitizer(void **state)
{
    (void)state;
    const char *found = run("gcc", "-print-file-name=libasan.so").out;
    const char *preload = text("LD_PRELOAD=%s %.*s", build_path(LAYER), (int)strcspn(found, "\n"), found);
    const outcome result = run_disguised("card gpu loud", "RUNQ_BACKEND=auto", preload,
                                         "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0", STEPS, "singles");
    assert_null(strstr(result.err, "OpenCL has started"));
    assert_string_equal(result.out, "2475\n");
}

static void a_device_that_lacks_something_is_named(void **state)
{
    (void)state;
    assert_contains(run_disguised("no-unified no-shared", "RUNQ_BACKEND=opencl", STEPS).err,
                    "lacks fine-grained shared virtual memory or Intel's unified memory");
    assert_contains(run_disguised("no-generic", "RUNQ_BACKEND=opencl", STEPS).err, "lacks the generic address space");
    const char *empty = scratch_folder();
    assert_contains(run("RUNQ_BACKEND=opencl", text("OCL_ICD_VENDORS=%s", empty), STEPS).err,
                    text("finds no driver with one in %s", empty));
}

static void without_double_only_the_kernels_that_use_it_are_refused(void **state)
{
    (void)state;
    const outcome result = run_disguised("no-double", "RUNQ_BACKEND=opencl", STEPS, "doubles", "singles");
    assert_string_equal(result.out, "2475\n");
    assert_contains(result.err, "unsupported: ");
    assert_contains(result.err, "add_doubles");
    assert_contains(result.err, "uses double");
}

static void printf_prints_as_the_c_library_does(void **state)
{
    (void)state;
    assert_string_equal(run("RUNQ_BACKEND=opencl", STEPS, "greet").out,
                        "0: -1099511627776,  0.25, a \"text\", 0xff, x%\n");
}

static void too_much_output_is_an_error(void **state)
{
    (void)state;
    const outcome result = run("RUNQ_BACKEND=opencl", STEPS, "chatter", "singles");
    assert_contains(result.err, "calls of printf did not fit");
    assert_contains(result.out, "\n2475\n");
}

static void a_second_run_compiles_nothing(void **state)
{
    (void)state;
    const char *cache = text("RUNQ_CACHE_DIR=%s", scratch_folder());
    assert_contains(run("RUNQ_BACKEND=opencl", "RUNQ_LOG=info", cache, STEPS, "singles").err, "compiled");
    const outcome again = run("RUNQ_BACKEND=opencl", "RUNQ_LOG=info", cache, STEPS, "singles");
    assert_null(strstr(again.err, "compiled"));
    assert_string_equal(again.out, "2475\n");
}

static void exact_sums_give_the_checksum_of_every_backend(void **state)
{
    (void)state;
    if (!file_exists(program_path("runq-cg"))) {
        skip_because("the examples are not built");
    }
    assert_contains(
        run("RUNQ_BACKEND=opencl", program_path("runq-cg"), "--exact", "--size", "48", "--iterations", "60").out,
        "checksum = c9e3030a21a47858");
}

int main(void)
{
    rq_runner *runner = NULL;
    if (rq_runner_create("opencl", &runner) != RQ_OK) {
        print_message("skipped: %s\n", rq_last_error());
        return EXIT_SKIPPED;
    }
    rq_runner_destroy(runner);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_takes_only_a_gpu_that_nothing_else_serves),
        cmocka_unit_test(auto_starts_no_driver_on_a_machine_with_no_gpu),
        cmocka_unit_test(auto_starts_no_driver_under_a_sanitizer),
        cmocka_unit_test(a_device_that_lacks_something_is_named),
        cmocka_unit_test(without_double_only_the_kernels_that_use_it_are_refused),
        cmocka_unit_test(printf_prints_as_the_c_library_does),
        cmocka_unit_test(too_much_output_is_an_error),
        cmocka_unit_test(a_second_run_compiles_nothing),
        cmocka_unit_test(exact_sums_give_the_checksum_of_every_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
