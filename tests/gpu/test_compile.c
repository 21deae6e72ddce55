/* Both plugins with the vendors' real compilers, and no device. */
#include "harness.h"

#include <elf.h>

/* A module's source, with C that a C++ compiler frowns at. */
static const char source[] =
    "#line 1 \"sample.rq.c\"\n"
    "enum { HALF = 1, MASK1, MASK2, HW_ID, XCC_ID };\n"
    "struct pair { float first; char *name; };\n"
    "RQ_KERNEL void dot(rq_index i, const double *x, rq_sum_f64 *total)\n"
    "{\n"
    "    int unused;\n"
    "    volatile int count = 0;\n"
    "    count += 2, count++;\n"
    "    struct pair named = {.first = HALF * 0.5};\n"
    "    struct pair pair = {i, \"name\"};\n"
    "    rq_combine(total, x[i] * x[i + 1] + pair.first);\n"
    "}\n"
    "typedef const double *restrict rq_type_0_0;\n"
    "#define RQ_PARAMETERS_0(VALUE, LOCAL, REDUCER, HOOKS) VALUE(rq_type_0_0, rq_argument_x, 8, 8) "
    "REDUCER(rq_sum_f64, rq_argument_total, 8, 8)\n"
    "RQ_LOOP_KERNEL(dot, dot, 1, RQ_PARAMETERS_0)";

static rq_text usual_targets;
static rq_compile_result result;

static void start(void)
{
    open_real_plugin();
    const rq_status status = runtime->targets(&usual_targets, &error);
    if (status == RQ_ERROR_UNAVAILABLE) {
        skip_child(error.message);
    }
    assert_works(status);
}

static rq_status compile(const char *code, const char *target, uint32_t flags)
{
    free(result.data);
    free(result.log);
    result = (rq_compile_result){0};
    return runtime->compile(&(rq_compile_request){"sample.rq.c", code, RQ_SOURCE_VERSION, flags, target}, &result,
                            &error);
}

static bool image_holds(const char *part)
{
    return memmem(result.data, result.size, part, strlen(part)) != NULL;
}

static void check_image(const char *target)
{
    assert_string_equal(result.log ? result.log : "", "");
    assert_int_equal(result.layout_version, RQ_GPU_LAYOUT_VERSION);
    assert_int_equal(((char *)result.data)[result.size], 0);
    assert_true(image_holds("runq_dot"));
    if (strstr(target, "compute_")) {
        assert_contains(result.data, text(".target sm_%s", strchr(target, '_') + 1));
        assert_int_equal(strlen(result.data), result.size);
    } else {
        assert_memory_equal(result.data, ELFMAG, SELFMAG);
        assert_int_equal(((Elf64_Ehdr *)result.data)->e_machine, is_cuda() ? EM_CUDA : EM_AMDGPU);
        assert_true(image_holds(target));
    }
}

static void every_usual_target_compiles_with_no_warning_and_no_driver(void)
{
    start();
    assert_contains(usual_targets.text, is_cuda() ? "sm_75,sm_80,sm_90," : "gfx90a");
    for (char *rest = usual_targets.text, *target = NULL; (target = strsep(&rest, ","));) {
        assert_works(compile(source, target, 0));
        check_image(target);
    }
    assert_false(is_mapped("libcuda.so"));
}

static void the_same_source_gives_the_same_bytes(void)
{
    start();
    const char *target = is_cuda() ? "sm_90" : "gfx90a";
    assert_works(compile(source, target, 0));
    const rq_compile_result first = result;
    result.data = NULL;
    assert_works(compile(source, target, 0));
    assert_int_equal(result.size, first.size);
    assert_memory_equal(result.data, first.data, first.size);
    free(first.data);
}

static void an_unknown_target_is_an_error_that_lists_the_known(void)
{
    start();
    const char *const targets[] = {"",         "sm_",      "sm_20", "sm_91", "sm_80a",  "sm_990",         "compute_12",
                                   "gfx",      "gfx9999",  "gfx90", "-v",    "gfx90a:", "gfx1030:xnack+", "gfx90a:bad+",
                                   "sm_90 -G", "gfx90a -v"};
    for (size_t k = 0; k < sizeof targets / sizeof *targets; k++) {
        assert_status(compile(source, targets[k], 0), RQ_ERROR_UNSUPPORTED);
        assert_contains(error.message, text("\"%s\"", targets[k]));
        assert_contains(error.message, is_cuda() ? "sm_86, " : "gfx908, ");
        assert_null(result.data);
    }
    if (!is_cuda() && !strstr(usual_targets.text, "gfx942")) {
        assert_status(compile(source, "gfx942", RQ_COMPILE_NEAREST), RQ_ERROR_UNSUPPORTED);
    }
}

static void a_devices_own_target_gets_an_image_that_runs_on_it(void)
{
    start();
    if (!is_cuda()) {
        assert_works(
            compile(source, "gfx90a:xnack-:sramecc+", RQ_COMPILE_NEAREST | RQ_COMPILE_STRICT | RQ_COMPILE_DEBUG));
        check_image("gfx90a:sramecc+:xnack-");
        return;
    }
    assert_works(compile(source, "sm_95", RQ_COMPILE_NEAREST));
    check_image("sm_90");
    assert_works(compile(source, "sm_990", RQ_COMPILE_NEAREST));
    assert_contains(result.data, ".target sm_");
    assert_status(compile(source, "sm_30", RQ_COMPILE_NEAREST), RQ_ERROR_UNSUPPORTED);
}

static void kernels_have_128_bit_integers(void)
{
    start();
    const char *code =
        "extern \"C\" __global__ void high(uint64_t *x) { x[0] = (unsigned __int128)x[1] * x[2] >> 64; }";
    assert_works(compile(code, is_cuda() ? "sm_90" : "gfx90a", 0));
    assert_null(result.log);
}

static void bad_source_names_the_users_file_and_line(void)
{
    start();
    assert_status(compile("#line 7 \"wrong.rq.c\"\nint f(void) { return missing; }", is_cuda() ? "sm_90" : "gfx90a", 0),
                  RQ_ERROR_COMPILE);
    assert_contains(error.message, is_cuda() ? "wrong.rq.c(7)" : "wrong.rq.c:7");
    assert_contains(result.log, "missing");

    const rq_compile_request later = {"later.rq.c", source, RQ_SOURCE_VERSION + 1, 0, "sm_90"};
    assert_status(runtime->compile(&later, &(rq_compile_result){0}, &error), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "newer runq");
}

/* For cuda alone, whose PTX can be read. */
static void strict_code_fuses_nothing_and_debug_code_keeps_lines(void)
{
    start();
    assert_works(compile(source, "compute_75", 0));
    assert_true(image_holds("fma.rn.f64") && !image_holds("sample.rq.c"));
    assert_works(compile(source, "compute_75", RQ_COMPILE_STRICT | RQ_COMPILE_DEBUG));
    assert_true(!image_holds("fma.rn.f64") && image_holds("mul.rn.f64") && image_holds("sample.rq.c"));
}

/* Whether a kernel of one statement on `double *x` has the same image in both floating-point modes. */
static bool is_same_when_strict(const char *statement)
{
    const char *target = is_cuda() ? "compute_75" : "gfx90a";
    const char *code = text("extern \"C\" __global__ void one(double *x) { %s; }", statement);
    assert_works(compile(code, target, 0));
    const rq_compile_result fused = result;
    result.data = NULL;
    assert_works(compile(code, target, RQ_COMPILE_STRICT));
    const bool is_same = result.size == fused.size && memcmp(result.data, fused.data, fused.size) == 0;
    free(fused.data);
    return is_same;
}

/* AMD's library carries rounding errors along in sums, which fusing would spoil. */
static void only_the_modules_own_arithmetic_is_fused(void)
{
    start();
    assert_false(is_same_when_strict("x[0] = x[1] * x[2] + x[3]"));
    assert_true(is_cuda() || is_same_when_strict("x[0] = log(x[1])"));
}

static const char *identity_path;
static const char *plugin_copy;

static void write_identity_of_a_copy(void)
{
    rq_text identity;
    open_plugin_at(plugin_copy);
    assert_works(runtime->compiler_identity(&identity, &error));
    write_file(identity_path, identity.text);
}

static void the_identity_loads_no_compiler_and_survives_a_move(void)
{
    rq_text identity;
    open_real_plugin();
    if (runtime->compiler_identity(&identity, &error) == RQ_ERROR_UNAVAILABLE) {
        skip_child(error.message);
    }
    assert_contains(identity.text, is_cuda() ? "libnvrtc.so." : "libamd_comgr.so.");
    assert_false(is_mapped("libnvrtc") || is_mapped("libhiprtc") || is_mapped("libamd"));

    size_t size = 0;
    const char *bytes = read_file(library_path(text("runq/librunq_%s.so", under_test->backend)), &size);
    plugin_copy = text("%s/moved.so", scratch_folder());
    identity_path = text("%s/identity", scratch_folder());
    write_bytes(plugin_copy, bytes, size);
    assert_int_equal(in_child(write_identity_of_a_copy), 0);
    assert_string_equal(read_file(identity_path, NULL), identity.text);
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(every_usual_target_compiles_with_no_warning_and_no_driver),
        CHILD_TEST(the_same_source_gives_the_same_bytes),
        CHILD_TEST(an_unknown_target_is_an_error_that_lists_the_known),
        CHILD_TEST(a_devices_own_target_gets_an_image_that_runs_on_it),
        CHILD_TEST(kernels_have_128_bit_integers),
        CHILD_TEST(bad_source_names_the_users_file_and_line),
        CHILD_TEST(only_the_modules_own_arithmetic_is_fused),
        CHILD_TEST(the_identity_loads_no_compiler_and_survives_a_move),
        {0},
    };
    static const child_test ptx_tests[] = {CHILD_TEST(strict_code_fuses_nothing_and_debug_code_keeps_lines), {0}};
    return run_in_children(tests, real_platforms) | run_in_children(ptx_tests, cuda_platform);
}
