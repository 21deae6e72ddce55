/* What a module holds: its kernels' descriptions, its source, and the device images that were asked for. */
#include "project.h"

#include "module_format.h"

#include <runq/backend.h>

#include <signal.h>
#include <string.h>
#include <sys/stat.h>

static module_contents module;

static void read_module(const char *path)
{
    size_t size = 0;
    const char *object = read_file(path, &size);
    const char *start = memmem(object, size, MODULE_MAGIC, MODULE_MAGIC_SIZE);
    assert_non_null(start);
    module_contents_free(&module);
    assert_int_equal(module_read((const unsigned char *)start, size - (size_t)(start - object), &module, NULL), RQ_OK);
}

/* The device images in k.o, as "backend/bytes/layout " each. */
static const char *device_images(void)
{
    const char *list = "";
    read_module("k.o");
    for (uint32_t k = 0; k < module.image_count; k++) {
        const rq_image *image = &module.images[k];
        if (strcmp(image->backend, "host") != 0) {
            list = text("%s%s/%s/%u ", list, image->backend, (const char *)image->data, image->layout_version);
        }
    }
    return list;
}

/* Leaves the mock as the only compiler: empty files hide the vendors' plugins. */
static int use_mock(void **state)
{
    const int failed = enter_new_folder(state);
    const char *folder = scratch_folder();
    write_file(text("%s/librunq_cuda.so", folder), "");
    write_file(text("%s/librunq_hip.so", folder), "");
    write_file("k.rq.c", INCLUDE_KERNEL_H SUM_KERNEL);
    return failed || setenv("RUNQ_PLUGIN_PATH", text("%s:%s", folder, build_path("tests/cc/plugins")), 1);
}

static int forget_mock(void **state)
{
    (void)state;
    return unsetenv("RUNQ_PLUGIN_PATH") || unsetenv("MOCK_TARGETS");
}

#define test_with_mock(test) cmocka_unit_test_setup_teardown(test, use_mock, forget_mock)

static outcome build_for(const char *targets)
{
    return runq_cc("-O0", text("--target=%s", targets), "-c", "k.rq.c", "-o", "k.o");
}

static void assert_build_fails(outcome result, const char *message)
{
    assert_int_equal(result.status, 1);
    assert_contains(result.err, message);
    assert_false(file_exists("k.o") || file_exists("k.rq.h"));
}

static void the_default_is_the_usual_targets_of_each_plugin_with_a_compiler(void **state)
{
    (void)state;
    const outcome result = runq_cc("-O0", "-c", "k.rq.c", "-o", "k.o");
    assert_succeeds(result);
    assert_contains(result.err, "warning: nothing is built for cuda");
    assert_string_equal(device_images(), "");

    setenv("MOCK_TARGETS", "good1,good2", 1);
    assert_succeeds(runq_cc("-O0", "-g", "--fp=strict", "-c", "k.rq.c", "-o", "k.o"));
    assert_string_equal(device_images(), "mock/good1:3/7 mock/good2:3/7 ");
}

static void named_targets_are_built_once_each_in_order(void **state)
{
    (void)state;
    setenv("MOCK_TARGETS", "good1,good2", 1);
    assert_succeeds(build_for("MOCK:good:xnack+, mock:good2,mock"));
    assert_string_equal(device_images(), "mock/good:xnack+:0/7 mock/good2:0/7 mock/good1:0/7 ");
}

static void a_target_that_cannot_be_built_is_an_error(void **state)
{
    (void)state;
    assert_build_fails(build_for("sm_90"), "--target=sm_90: ");
    assert_build_fails(build_for("mock"), "there is no mock compiler");
    assert_build_fails(build_for("mock:good,mock:gfx0"), "no target gfx0");
    assert_build_fails(build_for("mock:crash"), "the compiler for mock:crash crashed");

    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void halt(rq_index i) { __builtin_trap(); }\n");
    const outcome lacking = build_for("mock:good");
    assert_build_fails(lacking, "k.rq.c:2: error: cannot build the kernel halt for mock");
    assert_contains(lacking.err, "stop");
}

static void a_device_compilers_errors_name_the_users_paths(void **state)
{
    (void)state;
    assert_int_equal(mkdir("source", 0700) || mkdir("source/inner", 0700), 0);
    write_file("source/inner/k.rq.c", SUM_KERNEL);
    write_file("source/k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void first(rq_index i) {}\n#include \"inner/k.rq.c\"\n");
    setenv("MOCK_TARGETS", "reject", 1);
    assert_build_fails(runq_cc("-O0", "-c", "source/k.rq.c", "-o", "k.o"),
                       "source/k.rq.c:2: error: one vendor's form\nsource/inner/k.rq.c:7:1: error: the other's\n");
}

static void a_signal_leaves_no_output_and_no_scratch_file(void **state)
{
    (void)state;
    leave_earlier_outputs();
    const outcome result =
        run("TMPDIR=.", program_path("runq-cc"), "-O0", "--target=mock:interrupt", "-c", "k.rq.c", "-o", "k.o");
    assert_int_equal(result.status, 128 + SIGTERM);
    assert_string_equal(run("ls", "-A").out, "k.rq.c\n");
}

/* A kernel's parameters, as "name:kind@offset+size/item size@value offset " each. */
static const char *parameters_of(const rq_kernel_info *kernel)
{
    const char *list = "";
    for (const rq_parameter_info *at = kernel->parameters; at < kernel->parameters + kernel->parameter_count; at++) {
        list = text("%s%s:%c@%u+%u/%u@%u ", list, at->name, "VPRLH"[at->kind], at -> offset, at -> size,
                    at -> item_size, at -> value_offset);
    }
    return list;
}

static void descriptions_lay_arguments_out_as_a_struct(void **state)
{
    (void)state;
    write_file("tally.h", "typedef struct tally { short counts[3]; } tally;\n");
    write_file(
        "k.rq.c", INCLUDE_KERNEL_H
        "#include \"tally.h\"\n"
        "static void hook(tally *t, rq_index worker) {}\n"
        "RQ_HOOKS(tally, hook, hook, 2 > 1);\n"
        "static void meet(rq_block block) { rq_grid_barrier(block); }\n"
        "RQ_KERNEL void grid(rq_index i, rq_index j, char c, rq_min_f32 *a, rq_maxloc_i32 *b, rq_sum_i32 *d) {}\n"
        "RQ_KERNEL void tiles(rq_block block, struct tally *t, RQ_LOCAL short *s, int *restrict p,\n"
        "                     const int *restrict q) { meet(block); }\n");
    assert_succeeds(build_for("none"));
    read_module("k.o");
    const rq_kernel_info *grid = &module.kernels[0], *tiles = &module.kernels[1];
    assert_string_equal(module.name, "k");
    assert_string_equal(parameters_of(grid), "c:V@0+1/0@0 a:R@8+8/4@0 b:R@16+8/16@8 d:R@24+8/4@24 ");
    assert_true(grid->rank == 2 && (uint8_t)grid->flags == RQ_KERNEL_TRAPS_EXACTLY && grid->argument_size == 32 &&
                grid->value_size == 32);
    assert_string_equal(parameters_of(tiles), "t:H@0+6/0@0 s:L@8+8/2@0 p:P@16+8/0@0 q:P@24+8/0@0 ");
    assert_int_equal((uint8_t)tiles->flags, RQ_KERNEL_TRAPS_EXACTLY | RQ_KERNEL_HAS_HOOKS | RQ_KERNEL_NEEDS_BARRIER |
                                                RQ_KERNEL_USES_GRID_BARRIER);

    /* A compiler could move accesses through p across a barrier. */
    assert_contains(module.source, "int *p, const int *restrict q)");
    assert_contains(module.source, "typedef int *rq_type_1_2;\ntypedef const int *restrict rq_type_1_3;");
}

static void check_vendor_compiler(const char *target)
{
    write_file("k.rq.c", text("#include \"%s\"\n#include \"%s\"\n", source_path("tests/cc/kernels/signatures.rq.c"),
                              source_path("tests/cc/kernels/dialect.rq.c")));
    const char *backend = text("%.*s", (int)strcspn(target, ":"), target);
    const rq_backend *plugin = NULL;
    rq_text usual;
    if (rq_backend_find(backend, &plugin) != RQ_OK || plugin->runtime->targets(&usual, NULL) != RQ_OK) {
        skip_because(text("there is no compiler for %s", backend));
    }
    assert_succeeds(runq_cc("-O0", "-DSCALAR=short", text("--target=%s", target), "-c", "k.rq.c", "-o", "k.o"));
    read_module("k.o");
    assert_string_equal(module.images[module.image_count - 1].backend, backend);
}

static void nvrtc_takes_the_dialect(void **state)
{
    (void)state;
    check_vendor_compiler("cuda:sm_90");
}

static void hiprtc_takes_the_dialect(void **state)
{
    (void)state;
    check_vendor_compiler("hip:gfx90a");
}

static void a_reducer_that_no_gpu_can_hold_is_refused_at_its_kernels_line(void **state)
{
    (void)state;
    if (build_for("cuda:sm_90").status != 0) {
        skip_because("there is no NVRTC");
    }
    write_file("bins.h", "#pragma once\n" INCLUDE_KERNEL_H "typedef struct bins { double at[8192]; } bins;\n"
                         "static inline bins no_bins(void) { const bins none = {{0}}; return none; }\n"
                         "static inline bins either(bins a, bins b) { return a.at[0] > b.at[0] ? a : b; }\n"
                         "RQ_REDUCER(best_bins, bins, no_bins, either);\n");
    write_file("k.rq.c", "#include \"bins.h\"\nRQ_KERNEL void pick(rq_index i, best_bins *best) {}\n");
    assert_fails_with(build_for("cuda:sm_90"), "k.rq.c:2: error: cuda: cannot compile k for sm_90: the reducers of");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_mock(the_default_is_the_usual_targets_of_each_plugin_with_a_compiler),
        test_with_mock(named_targets_are_built_once_each_in_order),
        test_with_mock(a_target_that_cannot_be_built_is_an_error),
        test_with_mock(a_device_compilers_errors_name_the_users_paths),
        test_with_mock(a_signal_leaves_no_output_and_no_scratch_file),
        test_in_new_folder(descriptions_lay_arguments_out_as_a_struct),
        test_in_new_folder(nvrtc_takes_the_dialect),
        test_in_new_folder(hiprtc_takes_the_dialect),
        test_with_sum(a_reducer_that_no_gpu_can_hold_is_refused_at_its_kernels_line),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    module_contents_free(&module);
    return failed;
}
