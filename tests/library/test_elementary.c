/*
 * The elementary functions against MPFR. It is built with -O0, so that they raise what they would with traps on.
 *
 *     test_library_elementary [SAMPLES]
 *
 * It prints each function's worst error. Where a hash is not the recorded one, it prints what hashes.def should hold.
 *
 * These are the worst errors in ulp with 4194304 samples, for double and then float. Those of the float functions of
 * one argument also cover every argument, against the double form.
 *
 *     exp    0.86 0.90    log10  0.93 0.92    asin   1.18 1.19    cosh   0.73 0.74    erf       0.98 1.02
 *     exp2   0.86 0.92    log1p  0.89 0.88    acos   1.16 1.14    tanh   1.00 1.00    rq_rsqrt  1.50 1.49
 *     expm1  1.01 1.10    pow    0.76 0.76    atan   0.70 0.78    asinh  1.00 1.00    tan       0.81 0.93
 *     log    0.87 0.88    sin    1.13 1.17    atan2  0.81 0.86    cbrt   0.50 0.50
 *     log2   0.96 1.08    cos    1.14 1.16    sinh   0.74 0.97    hypot  0.95 0.98
 */
#include "reference.h"
#include "samples.h"

#include <fenv.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <mpfr.h>

#define rq_on_device() false
#include "library/elementary.h"

#define MOST_ULPS 1.5
#define TRAPS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)

/* To MPFR, that of -0 is positive. */
static int mpfr_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
{
    return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding);
}

#define UNWRAP(...) __VA_ARGS__
#define CALL(function, ...) (function)(__VA_ARGS__)
#define DEFINE_CALLS(name, arguments)                                      \
    static double own_##name(double x, double y)                           \
    {                                                                      \
        (void)y;                                                           \
        return rq_own_##name arguments;                                    \
    }                                                                      \
    static float own_##name##f(float x, float y)                           \
    {                                                                      \
        (void)y;                                                           \
        return rq_own_##name##f arguments;                                 \
    }                                                                      \
    static void true_##name(mpfr_t result, const mpfr_t x, const mpfr_t y) \
    {                                                                      \
        (void)y;                                                           \
        CALL(mpfr_##name, result, UNWRAP arguments, MPFR_RNDN);            \
    }
ELEMENTARY_FUNCTIONS(DEFINE_CALLS)

#define LIST_CALLS(name, arguments) {#name, own_##name, own_##name##f, true_##name, sizeof #arguments > sizeof "(x)"},
static const struct function {
    const char *name;
    double (*of_doubles)(double, double);
    float (*of_floats)(float, float);
    void (*truth)(mpfr_t, const mpfr_t, const mpfr_t);
    bool takes_two;
} functions[] = {ELEMENTARY_FUNCTIONS(LIST_CALLS)};

static uint64_t sample_count = FEW_SAMPLES;

/* What is known of a function's results so far. */
typedef struct trial {
    const struct function *function;
    const number_format *format;
    uint64_t hash;
    double worst_error;
    sample worst;
} trial;

static double call_own(trial *state, sample given, int *raised)
{
    const float x = (float)(state->format->suffix[0] ? given.x : 0),
                y = (float)(state->format->suffix[0] ? given.y : 0);
    feclearexcept(TRAPS);
    if (state->format->suffix[0]) {
        const float result = state->function->of_floats(x, y);
        *raised = fetestexcept(TRAPS);
        state->hash = hash_with(state->hash, &result, sizeof result);
        return result;
    }
    const double result = state->function->of_doubles(given.x, given.y);
    *raised = fetestexcept(TRAPS);
    state->hash = hash_with(state->hash, &result, sizeof result);
    return result;
}

/* In units of the last place of the true value, which is lost. A special value must be exact, with its sign. */
static double error_of(double got, mpfr_t truth, const number_format *format)
{
    const double nearest = rounded_to(format, mpfr_get_d(truth, MPFR_RNDN));
    if (isnan(nearest)) {
        return rq_to_word(got) == rq_to_word(NAN) ? 0 : INFINITY;
    }
    if (isnan(got) || !signbit(got) != !signbit(nearest)) {
        return INFINITY;
    }
    if (!mpfr_regular_p(truth) || isinf(nearest)) {
        return got == nearest ? 0 : INFINITY;
    }
    const long last_place = mpfr_get_exp(truth) - format->digits;
    mpfr_sub_d(truth, truth, got, MPFR_RNDN);
    mpfr_div_2si(truth, truth, last_place > format->least_exponent ? last_place : format->least_exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(truth, MPFR_RNDN));
}

/* The traps that C asks for with a result, which has been found right. */
static int due_traps(const trial *state, sample given, double result)
{
    const double y = state->function->takes_two ? given.y : 0;
    if (isnan(result)) {
        return isnan(given.x) || isnan(y) ? 0 : FE_INVALID;
    }
    if (isinf(result) && isfinite(given.x) && isfinite(y)) {
        return mpfr_divby0_p() ? FE_DIVBYZERO : FE_OVERFLOW;
    }
    return 0;
}

static void judge(trial *state, sample given)
{
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    MPFR_DECL_INIT(y, DBL_MANT_DIG);
    MPFR_DECL_INIT(truth, 63);
    int raised = 0;
    const double got = call_own(state, given, &raised);
    mpfr_set_d(x, given.x, MPFR_RNDN);
    mpfr_set_d(y, given.y, MPFR_RNDN);
    mpfr_clear_flags();
    state->function->truth(truth, x, y);

    const double wanted = mpfr_get_d(truth, MPFR_RNDN), error = error_of(got, truth, state->format);
    if (!(error < MOST_ULPS) || raised != due_traps(state, given, got)) {
        fail_msg("%s%s of %a (and %a) is %a, which is %.2f ulp from %a. It raises %#x, and should raise %#x",
                 state->function->name, state->format->suffix, given.x, given.y, got, error, wanted, raised,
                 due_traps(state, given, got));
    }
    if (error > state->worst_error) {
        state->worst_error = error;
        state->worst = given;
    }
}

static void results_are_accurate_and_have_the_recorded_hashes(void **unused)
{
    (void)unused;
    bool are_recorded = true;
    for (size_t k = 0; k < FUNCTION_COUNT; k++) {
        uint64_t of_few[2] = {0, 0}, of_many[2];
        memcpy(of_many, recorded_hashes[k].of_many, sizeof of_many);
        for (size_t type = 0; type < 2; type++) {
            trial state = {.function = &functions[k], .format = &number_formats[type]};
            for (uint64_t count = 1; count <= sample_count; count++) {
                judge(&state, sample_at(state.format, count - 1));
                of_few[type] = count <= FEW_SAMPLES ? state.hash : of_few[type];
                of_many[type] = count == MANY_SAMPLES ? state.hash : of_many[type];
            }
            print_message("%s%s: %.3f ulp, at %a (and %a)\n", functions[k].name, state.format->suffix,
                          state.worst_error, state.worst.x, state.worst.y);
        }
        if (memcmp(of_few, recorded_hashes[k].of_few, sizeof of_few) != 0 ||
            memcmp(of_many, recorded_hashes[k].of_many, sizeof of_many) != 0) {
            print_message("[FUNCTION_%s] = {{0x%016" PRIx64 ", 0x%016" PRIx64 "}, {0x%016" PRIx64 ", 0x%016" PRIx64
                          "}},\n",
                          functions[k].name, of_few[0], of_few[1], of_many[0], of_many[1]);
            are_recorded = false;
        }
    }
    assert_true(are_recorded);
}

/*
 * Of the numbers m 2^exponent, those nearest to a multiple of pi / 2 lose most digits in the reduction. Their m are the
 * denominators of the continued fraction of 2^exponent / (pi / 2).
 */
static void judge_hardest_angles(trial *state, int exponent)
{
    MPFR_DECL_INIT(rest, 1400);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
    for (double before = 0, m = 1; m < ldexp(1, state->format->digits);) {
        judge(state, (sample){ldexp(m, exponent), 0});
        mpfr_frac(rest, rest, MPFR_RNDN);
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        const double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * m + before;
        before = m;
        m = next;
    }
}

static void angles_nearest_to_quarter_turns_keep_their_digits(void **unused)
{
    (void)unused;
    for (size_t k = FUNCTION_sin; k <= FUNCTION_tan; k++) {
        for (const number_format *format = number_formats; format < number_formats + 2; format++) {
            trial state = {.function = &functions[k], .format = format};
            for (int exponent = -format->digits; exponent <= format->greatest_exponent + 1 - format->digits;
                 exponent++) {
                judge_hardest_angles(&state, exponent);
            }
            print_message("%s%s: %.3f ulp, at %a\n", functions[k].name, format->suffix, state.worst_error,
                          state.worst.x);
        }
    }
}

/* Programs cast these to integers. */
static void whole_results_are_exact(void **unused)
{
    (void)unused;
    for (int base = -200; base <= 200; base++) {
        double power = 1;
        for (int n = 0; n < 60 && fabs(power) < 0x1p53; n++) {
            assert_true(rq_own_pow(base, n) == power);
            assert_true(fabs(power) > 0x1p24 || rq_own_powf((float)base, (float)n) == power);
            assert_true(base != 10 || (rq_own_log10(power) == n && rq_own_log10f((float)power) == (float)n));
            power *= base;
        }
        const int cube = base * base * base, square = base * base;
        assert_true(rq_own_cbrt(cube) == base && rq_own_cbrtf((float)cube) == (float)base);
        assert_true(rq_own_pow(square, 0.5) == abs(base) && rq_own_hypot(3 * base, 4 * base) == 5 * abs(base));
    }
    for (int n = -1074; n <= 1023; n++) {
        const double power = ldexp(1, n);
        assert_true(rq_own_exp2(n) == power && rq_own_pow(2, n) == power && rq_own_log2(power) == n);
        assert_true(n < -149 || n > 127 || (rq_own_exp2f((float)n) == power && rq_own_log2f((float)power) == (float)n));
    }
}

int main(int count, char **arguments)
{
    if (count > 1 && (sample_count = strtoull(arguments[1], NULL, 10)) < FEW_SAMPLES) {
        fprintf(stderr, "usage: %s [SAMPLES], with at least %d of them\n", arguments[0], FEW_SAMPLES);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_accurate_and_have_the_recorded_hashes),
        cmocka_unit_test(angles_nearest_to_quarter_turns_keep_their_digits),
        cmocka_unit_test(whole_results_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
