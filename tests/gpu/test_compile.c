/* Both plugins with the vendors' real compilers, and no device. */
#include "gpu.h"
#include "harness.h"

#include <dlfcn.h>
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

static void a_joined_kernel_compiles_and_waits_its_turn(void)
{
    start();
    const char *joined = text("#undef restrict\n#define restrict\n"
                              "#undef RQ_LOOP_KERNEL\n#define RQ_LOOP_KERNEL RQ_JOINED_PART\n"
                              "RQ_JOINED_SOURCE_BEGIN(0)\n%s\nRQ_JOINED_SOURCE_END\n"
                              "#define RQ_PARTS(PART, ARRAY, POINTER) PART(0, 0, dot) "
                              "POINTER(0, rq_argument_x, 1) PART(1, 0, dot) ARRAY(1)\n"
                              "RQ_JOINED_KERNEL(dot__dot, RQ_PARTS)",
                              source);
    const char *target = is_cuda() ? "compute_90" : "gfx90a";
    assert_works(compile(joined, target, 0));
    check_image(target);
    assert_true(!is_cuda() || image_holds("griddepcontrol.wait"));
}

static void a_light_loop_reads_constant_data_quickly_but_only_after_the_wait(void)
{
    start();
    assert_works(compile(text("#define RQ_IS_LIGHT_dot 1\n%s", source), "compute_90", 0));
    const char *wait = strstr(result.data, "griddepcontrol.wait"), *load = strstr(result.data, "ld.global");
    assert_true(wait && load > wait);
    assert_memory_equal(load, "ld.global.nc", strlen("ld.global.nc"));
    assert_true(image_holds("griddepcontrol.launch_dependents"));

    assert_works(compile(text("#define RQ_IS_HEAVY_dot 1\n%s", source), "compute_90", 0));
    assert_false(image_holds("griddepcontrol.launch_dependents"));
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

static void targets_on_which_hiprtc_would_abort_are_refused(void)
{
    start();
    const char *const targets[] = {"gfx9-generic",        "gfx10-3-generic", "gfx11-generic",
                                   "gfx9-generic:xnack+", "gfx600",          "gfx705"};
    for (size_t k = 0; k < sizeof targets / sizeof *targets; k++) {
        assert_status(compile(source, targets[k], RQ_COMPILE_NEAREST), RQ_ERROR_UNSUPPORTED);
        assert_contains(error.message,
                        text("\"%s\" is %s", targets[k], strstr(targets[k], "generic") ? "a family" : "too old"));
        assert_contains(error.message, "knows gfx801, ");
        assert_null(strstr(strstr(error.message, "knows gfx"), "generic"));
    }
    assert_works(compile(source, "gfx801", 0));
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
    assert_status(
        compile("#line 7 \"wrong.rq.c\"\nint f(int x) { return x - missing; }", is_cuda() ? "sm_90" : "gfx90a", 0),
        RQ_ERROR_COMPILE);
    assert_contains(error.message, is_cuda() ? "wrong.rq.c(7)" : "wrong.rq.c:7");
    assert_contains(result.log, "missing");
    assert_null(strstr(result.log, "RQ_MINUS"));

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

/* The PTX shows whether a choice between a difference and zero has become a maximum or a minimum, which can overflow.
 */
static void a_difference_that_is_not_taken_stays_out_of_the_result(void)
{
    const char *folder = scratch_folder(), *object = text("%s/differences.o", folder);
    start();
    assert_succeeds(run(program_path("runq-cc"), "--target=cuda:compute_75", "-c",
                        source_path("tests/conformance/areas/differences.rq.c"), "-o", object));
    assert_succeeds(run(program_path("runq"), "inspect", "--extract", folder, object));
    const char *ptx = read_file(text("%s/differences.compute_75.ptx", folder), NULL);
    assert_contains(ptx, "sub.s32");
    assert_contains(ptx, "sub.s64");
    assert_null(strstr(ptx, "max.s"));
    assert_null(strstr(ptx, "min.s"));
}

/* One construct that the guarded source could not compile would leave all of its module unguarded. */
static void subtractions_are_guarded_in_every_kind_of_expression(void)
{
    start();
    assert_works(
        compile("enum { ONE = 1, THREE = 3 }; typedef short small;\n"
                "struct __attribute__((packed)) odd { char c; long wide; unsigned bits : 3; };\n"
                "static const double less = THREE - ONE / 2.0;\n"
                "extern \"C\" __global__ void one(int a, int b, int *restrict out, struct odd *s, double *x) {\n"
                "    enum { TWO = THREE - ONE }; int table[THREE - ONE] = {a - b * 2};\n"
                "    _Static_assert(THREE - TWO == sizeof(a - ONE) - THREE, \"-\");\n"
                "    switch (a) { case THREE - TWO: s->bits -= b; s->wide -= s->bits - a; }\n"
                "    volatile __typeof__(a - b) kept = (small)-a; kept -= table[b & 1] - kept;\n"
                "    x -= out - (out - b); *x -= less - INFINITY * (float)a; *x -= (uint64_t)s->wide;\n"
                "    out[0] = out[1] > out[2] ? out[1] - out[2] : 0;\n"
                "}",
                "compute_75", 0));
    assert_null(result.log);
    assert_false(image_holds("max.s32"));
    assert_true(image_holds("cvt.rn.f64.u64") && !image_holds("clz")); /* Conversions stay one instruction. */
}

/* ---- Large values ---- */

/* Compiles the kernel `tally`, which has two reducers: a sum of 8 bytes, and one of `size` bytes. */
static rq_status compile_reducer_of(int size, const char *target)
{
    return compile(
        text("struct row { char at[%d]; };\n"
             "static row none() { row zero = {}; return zero; }\n"
             "static row both(row a, row b) { for (size_t k = 0; k < sizeof a; k++) a.at[k] |= b.at[k]; return a; }\n"
             "RQ_REDUCER(row_or, row, none, both);\n"
             "RQ_KERNEL void tally(rq_index i, rq_sum_i64 *count, row_or *all)\n"
             "{ row one = none(); one.at[i] = 1; row_or_combine(all, one); rq_combine(count, 1); }\n"
             "#define RQ_PARAMETERS_0(VALUE, LOCAL, REDUCER, HOOKS) "
             "REDUCER(rq_sum_i64, rq_argument_count, 8, 8) REDUCER(row_or, rq_argument_all, %d, 1)\n"
             "RQ_LOOP_KERNEL(tally, tally, 1, RQ_PARAMETERS_0)",
             size, size),
        target, 0);
}

/* Code that grew with the value would take minutes to compile. */
static void a_large_reducer_makes_little_code(void)
{
    start();
    const int sizes[] = {is_cuda() ? 1024 : 2049, 8192, is_cuda() ? 49152 - 8 : 24576};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        assert_works(compile_reducer_of(sizes[k], is_cuda() ? "sm_90" : "gfx90a"));
        assert_null(result.log);
        assert_in_range(result.size, 1, 128 << 10);
    }
}

static void reducers_past_the_limit_are_refused_with_their_sizes(void)
{
    start();
    const int sizes[] = {49152 - 7, (1 << 20) - 8};
    for (size_t k = 0; k < sizeof sizes / sizeof *sizes; k++) {
        assert_status(compile_reducer_of(sizes[k], is_cuda() ? "sm_90" : "gfx90a"), RQ_ERROR_UNSUPPORTED);
        assert_contains(error.message, "the kernel tally");
        assert_contains(error.message, text("rq_sum_i64 takes 8 bytes, row_or takes %d bytes", sizes[k]));
        assert_contains(error.message, "more than 49152");
        assert_contains(error.message, "--target=none");
    }
}

static void a_kernel_that_outgrows_a_threads_stack_is_refused_by_name(void)
{
    start();
    assert_status(compile_reducer_of(49152 - 8, "gfx90a"), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "the kernel tally needs ");

    const char *code = "extern \"C\" __global__ void runq_deep(int *x)\n"
                       "{ volatile char levels[200000]; levels[x[0]] = 1; x[0] = levels[x[1]]; }";
    assert_status(compile(code, "gfx90a", 0), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "the kernel deep needs 2000");
    assert_contains(error.message, "allows 131");
    assert_contains(error.message, "--target=none");
}

/* ---- Images of release 0.1, whose fences did not await their write-backs ---- */

static const char *jit_setting;
static int warning_count;

static const char *give_setting(const char *name, const char **origin)
{
    (void)origin;
    return strcmp(name, "jit") == 0 ? jit_setting : NULL;
}

static void count_warning(rq_log_level level, const char *format, ...)
{
    (void)format;
    warning_count += level == RQ_LOG_WARNING;
}

/* Ranking needs no more of a device than its target. */
static int32_t rank_on(const char *device_target, const char *image_target, const void *data, size_t size)
{
    static const rq_core_services core = {.size = sizeof core, .log = count_warning, .setting = give_setting};
    void *plugin = dlopen(library_path("runq/librunq_hip.so"), RTLD_NOW);
    __typeof__(rq_plugin_create) *create = dlsym(plugin, "rq_plugin_create");
    rq_device device = {0};
    snprintf(device.info.target, sizeof device.info.target, "%s", device_target);
    return create(&core)->rank_image(&device, &(rq_image){"hip", image_target, RQ_GPU_LAYOUT_VERSION, data, size});
}

static void an_image_that_may_give_stale_data_runs_only_on_request(void)
{
    const char *folder = scratch_folder();
    size_t size = 0;
    start();
    assert_succeeds(
        run(program_path("runq"), "inspect", "--extract", folder, source_path("tests/abi/release-0.1/built/blocks.o")));
    char *old = (char *)read_file(text("%s/blocks.gfx942.hsaco", folder), &size);
    assert_works(compile(source, "gfx90a", 0));

    /* No runtime has started, so none says which versions of code object it reads: these pass for the oldest. */
    old[EI_ABIVERSION] = ((char *)result.data)[EI_ABIVERSION] = 2;
    assert_true(rank_on("gfx90a:sramecc+:xnack-", "gfx90a", result.data, result.size) > 0);
    assert_true(rank_on("gfx1030", "gfx1030", old, size) > 0);
    assert_int_equal(rank_on("gfx90a:sramecc+:xnack-", "gfx90a", old, size), 0);
    assert_int_equal(rank_on("gfx942", "gfx942", old, size), 0); /* Whether or not this hipRTC knows that one. */
    assert_int_equal(warning_count, 0);

    jit_setting = "off";
    assert_true(rank_on("gfx942", "gfx942", old, size) > 0);
    assert_int_equal(warning_count, 1);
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

static void the_identity_names_the_compiler_and_its_options_and_survives_a_move(void)
{
    rq_text identity;
    start();
    assert_works(runtime->compiler_identity(&identity, &error));
    assert_contains(identity.text, is_cuda() ? "libnvrtc.so." : "libamd_comgr.so.");
    assert_contains(identity.text, is_cuda() ? "--fmad=false" : "-ffp-contract=off");
    assert_true(strlen(identity.text) < sizeof identity.text - 1);
    assert_null(strchr(identity.text, '/'));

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
        CHILD_TEST(a_joined_kernel_compiles_and_waits_its_turn),
        CHILD_TEST(the_same_source_gives_the_same_bytes),
        CHILD_TEST(an_unknown_target_is_an_error_that_lists_the_known),
        CHILD_TEST(a_devices_own_target_gets_an_image_that_runs_on_it),
        CHILD_TEST(kernels_have_128_bit_integers),
        CHILD_TEST(bad_source_names_the_users_file_and_line),
        CHILD_TEST(a_large_reducer_makes_little_code),
        CHILD_TEST(reducers_past_the_limit_are_refused_with_their_sizes),
        CHILD_TEST(only_the_modules_own_arithmetic_is_fused),
        CHILD_TEST(the_identity_names_the_compiler_and_its_options_and_survives_a_move),
        {0},
    };
    static const child_test ptx_tests[] = {
        CHILD_TEST(a_light_loop_reads_constant_data_quickly_but_only_after_the_wait),
        CHILD_TEST(strict_code_fuses_nothing_and_debug_code_keeps_lines),
        CHILD_TEST(a_difference_that_is_not_taken_stays_out_of_the_result),
        CHILD_TEST(subtractions_are_guarded_in_every_kind_of_expression),
        {0},
    };
    static const child_test amd_tests[] = {
        CHILD_TEST(targets_on_which_hiprtc_would_abort_are_refused),
        CHILD_TEST(a_kernel_that_outgrows_a_threads_stack_is_refused_by_name),
        CHILD_TEST(an_image_that_may_give_stale_data_runs_only_on_request),
        {0},
    };
    const platform *amd_platforms = real_platforms + (cuda_platform->name != NULL);
    return run_in_children(tests, real_platforms) | run_in_children(ptx_tests, cuda_platform) |
           run_in_children(amd_tests, amd_platforms);
}
