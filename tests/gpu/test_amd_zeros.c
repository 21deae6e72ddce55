/*
 * The sign of a zero in what the real hipRTC makes. With no AMD GPU to run it, this compares machine code: each
 * statement gives one result for ZERO = +0 and another for ZERO = -0, so the two must not become the same instructions.
 */
#include "harness.h"
#include "zeros.h"

#include <elf.h>

/* Each has `x` and `y`, which point to its type. The results differ where x[0] is +0. */
static const struct {
    const char *type, *statement;
} cases[] = {
    {"float", "y[0] *= ZERO - x[0]"},
    {"float", "y[0] *= -x[0] + ZERO"},
    {"float", "y[0] *= fmaf(x[0], -1, ZERO)"},
    {"float", "y[0] *= ZERO - fabsf(x[0])"},
    {"float", "y[0] *= difference(ZERO, x[0])"},
    {"float", "float rest = ZERO; rest -= x[0]; y[0] *= rest"},
    {"float", "float rest[2] = {1, ZERO}; for (int k = 0; k < 2; k++) { y[64 * k] *= rest[k] - x[0]; }"},
    {"float", "*(double *)y = ZERO - x[0]"},
    {"double", "y[0] *= ZERO - x[0]"},
    {"double", "y[0] *= -x[0] + ZERO"},
};

enum {
    CASE_COUNT = sizeof cases / sizeof *cases
};

static const char *write_kernels(const char *prefix, const char *zero)
{
    const char *source = text("#undef ZERO\n#define ZERO %s\n", zero);
    for (int k = 0; k < CASE_COUNT; k++) {
        source = text("%sextern \"C\" __global__ void %s_%d(%s *x, %s *y) { x += threadIdx.x; %s; }\n", source, prefix,
                      k, cases[k].type, cases[k].type, cases[k].statement);
    }
    return source;
}

typedef struct machine_code {
    const char *bytes;
    size_t size;
} machine_code;

static machine_code find_function(const char *image, const char *name)
{
    const Elf64_Ehdr *header = (const void *)image;
    const Elf64_Shdr *sections = (const void *)(image + header->e_shoff);
    for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
        const Elf64_Sym *symbols = (const void *)(image + table->sh_offset);
        for (size_t k = 0; table->sh_type == SHT_DYNSYM && k < table->sh_size / sizeof *symbols; k++) {
            if (strcmp(image + sections[table->sh_link].sh_offset + symbols[k].st_name, name) == 0) {
                const Elf64_Shdr *home = &sections[symbols[k].st_shndx];
                return (machine_code){image + home->sh_offset + (symbols[k].st_value - home->sh_addr),
                                      symbols[k].st_size};
            }
        }
    }
    fail_msg("the image has no %s", name);
    return (machine_code){"", 0};
}

static bool have_same_code(const char *image, const char *one, const char *other)
{
    const machine_code left = find_function(image, one), right = find_function(image, other);
    return left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0;
}

static void check_zeros_on(const char *target, uint32_t flags)
{
    const char *source = text("static float difference(float left, float right) { return left - right; }\n"
                              "extern \"C\" __global__ void negation(float *x, float *y) "
                              "{ x += threadIdx.x; y[0] *= -x[0]; }\n%s%s",
                              write_kernels("plus", "0.0f"), write_kernels("minus", "-0.0f"));
    rq_compile_result result = {0};
    open_real_plugin();
    const rq_status status = runtime->compile(
        &(rq_compile_request){"zeros.rq.c", source, RQ_SOURCE_VERSION, flags, target}, &result, &error);
    if (status == RQ_ERROR_UNAVAILABLE || status == RQ_ERROR_UNSUPPORTED) {
        skip_child(error.message);
    }
    assert_works(status);
    assert_true(have_same_code(result.data, "minus_0", "negation")); /* So the comparison can find a likeness. */
    for (int k = 0; k < CASE_COUNT; k++) {
        if (have_same_code(result.data, text("plus_%d", k), text("minus_%d", k))) {
            fail_msg("%s loses the sign of the %s in: %s", target, cases[k].type, cases[k].statement);
        }
    }
    free(result.data);
    free(result.log);
}

static void a_zero_keeps_its_sign_on_gfx90a(void)
{
    check_zeros_on("gfx90a", 0);
}

static void a_zero_keeps_its_sign_on_gfx942_when_strict(void)
{
    check_zeros_on("gfx942:sramecc+:xnack-", RQ_COMPILE_STRICT);
}

static void a_zero_keeps_its_sign_on_gfx1100_with_lines(void)
{
    check_zeros_on("gfx1100", RQ_COMPILE_DEBUG);
}

static void a_zero_keeps_its_sign_on_gfx1201(void)
{
    check_zeros_on("gfx1201", 0);
}

static void other_sums_and_the_users_strings_are_left_alone(void)
{
    static const char others[] = "@.str = constant [32 x i8] c\"  %1 = fsub float 0.000000e+00, \"\n"
                                 "  %2 = fsub float %0, %1\n"
                                 "  %3 = fsub float 1.000000e+00, %2\n"
                                 "  %4 = fsub float -0.000000e+00, %3\n"
                                 "  %5 = fmul float %4, 0.000000e+00\n"
                                 "  %7 = fsub double 0.000000e+00, %6";
    char *code = strdup(others), *guarded = guard_sums_with_zero(code);
    assert_string_equal(guarded, text("%s\n", others));
    free(guarded);
    free(code);
}

int main(void)
{
    static const child_test tests[] = {
        CHILD_TEST(a_zero_keeps_its_sign_on_gfx90a),
        CHILD_TEST(a_zero_keeps_its_sign_on_gfx942_when_strict),
        CHILD_TEST(a_zero_keeps_its_sign_on_gfx1100_with_lines),
        CHILD_TEST(a_zero_keeps_its_sign_on_gfx1201),
        CHILD_TEST(other_sums_and_the_users_strings_are_left_alone),
        {0},
    };
    return run_in_children(tests, real_platforms + (cuda_platform->name != NULL));
}
