#define AREA "functions"
#include "conformance.h"

#include "contract_/functions.rq.h"
#include "fast_/functions.rq.h"
#include "samples.h"
#include "spellings.h"
#include "spellings.rq.h"
#include "strict_/functions.rq.h"

#include <inttypes.h>

typedef rq_status launcher(rq_queue *, rq_range, const double *, const double *, double *, const float *, const float *,
                           float *);

#define NAME_FUNCTION(name, arguments) #name,
#define STRICT_LAUNCHER(name, arguments) strict_apply_##name##_launch,
#define CONTRACT_LAUNCHER(name, arguments) contract_apply_##name##_launch,
#define FAST_LAUNCHER(name, arguments) fast_apply_##name##_launch,
static const char *const names[] = {ELEMENTARY_FUNCTIONS(NAME_FUNCTION)};
static launcher *const strict_launchers[] = {ELEMENTARY_FUNCTIONS(STRICT_LAUNCHER)};
static launcher *const contract_launchers[] = {COMMON_FUNCTIONS(CONTRACT_LAUNCHER)};
static launcher *const fast_launchers[] = {COMMON_FUNCTIONS(FAST_LAUNCHER)};

/* ---- Running a function ---- */

/* The arguments of both types, and the last function's results. */
typedef struct batch {
    rq_index count;
    double *xs, *ys, *results;
    float *narrow_xs, *narrow_ys, *narrow_results;
} batch;

static batch new_batch(rq_index count, sample (*sample_of)(const number_format *, uint64_t))
{
    const batch made = {count,
                        pinned_array(double, count),
                        pinned_array(double, count),
                        pinned_array(double, count),
                        pinned_array(float, count),
                        pinned_array(float, count),
                        pinned_array(float, count)};
    for (rq_index i = 0; i < count; i++) {
        const sample wide = sample_of(&number_formats[0], i), narrow = sample_of(&number_formats[1], i);
        made.xs[i] = wide.x;
        made.ys[i] = wide.y;
        made.narrow_xs[i] = (float)narrow.x;
        made.narrow_ys[i] = (float)narrow.y;
    }
    return made;
}

static void apply(launcher *launch, const batch *to)
{
    assert_ok(launch(queue, rq_range1(to->count), to->xs, to->ys, to->results, to->narrow_xs, to->narrow_ys,
                     to->narrow_results));
    assert_ok(rq_queue_barrier(queue));
}

static double result_at(const batch *from, bool is_float, rq_index i)
{
    return is_float ? from->narrow_results[i] : from->results[i];
}

/* ---- --fp=strict ---- */

static void assert_recorded_hashes(rq_index count)
{
    const batch samples = new_batch(count, sample_at);
    const char *wrong = "";
    for (size_t k = 0; k < FUNCTION_COUNT; k++) {
        const uint64_t *wanted = count == FEW_SAMPLES ? recorded_hashes[k].of_few : recorded_hashes[k].of_many;
        uint64_t hashes[2] = {0, 0};
        apply(strict_launchers[k], &samples);
        for (rq_index i = 0; i < count; i++) {
            hashes[0] = hash_with(hashes[0], &samples.results[i], sizeof(double));
            hashes[1] = hash_with(hashes[1], &samples.narrow_results[i], sizeof(float));
        }
        for (size_t type = 0; type < 2; type++) {
            wrong =
                hashes[type] == wanted[type] ? wrong : text("%s %s%s", wrong, names[k], number_formats[type].suffix);
        }
    }
    expect(!*wrong, "these do not give the recorded bits:%s", wrong);
}

TEST(strict_results_have_the_recorded_hashes)
{
    assert_recorded_hashes(FEW_SAMPLES);
}

TEST_WITH(TEST_LARGE, a_million_strict_results_have_the_recorded_hashes)
{
    assert_recorded_hashes(MANY_SAMPLES);
}

typedef struct spelling {
    size_t function;
    bool is_float;
    const char *text;
} spelling;

#define DESCRIBE(function, is_float, expression) {FUNCTION_##function, is_float, #expression},

/* `got` has a row of `count` results for each sample. */
static void assert_as_plain_calls(const spelling *spellings, size_t count, const batch *samples, const double *got)
{
    for (size_t k = 0; k < count; k++) {
        apply(strict_launchers[spellings[k].function], samples);
        for (rq_index i = 0; i < samples->count; i++) {
            const double wanted = result_at(samples, spellings[k].is_float, i);
            expect(same_number(got[i * count + k], wanted), "for %a and %a, %s is %a, not %a", samples->xs[i],
                   samples->ys[i], spellings[k].text, got[i * count + k], wanted);
        }
    }
}

/* The same in both types, and where no estimate is far off. */
static sample moderate_sample(const number_format *format, uint64_t index)
{
    (void)format;
    const double x = (float)draw_number(&index, -4, 1), y = (float)draw_number(&index, -2, 1);
    return (sample){x, index % 3 ? y : trunc(y)};
}

TEST(every_spelling_gives_the_strict_bits_in_a_file_that_a_pragma_makes_strict)
{
    static const spelling spellings[] = {SPELLINGS(DESCRIBE)};
    const batch samples = new_batch(2000, moderate_sample);
    double *got = device_array(double, samples.count *SPELLING_COUNT);
    assert_ok(spell_launch(queue, rq_range1(samples.count), samples.xs, samples.ys, 0, got));
    assert_as_plain_calls(spellings, SPELLING_COUNT, &samples, download(got, samples.count * SPELLING_COUNT));
}

static sample constant_sample(const number_format *format, uint64_t index)
{
#define LIST_SAMPLE(x, y) {x, y},
    static const sample constants[] = {CONSTANTS(LIST_SAMPLE)};
    (void)format;
    return constants[index];
}

TEST(strict_constants_have_the_bits_that_a_kernel_works_out)
{
#ifdef __clang__
    skip_because("clang takes no call for a constant");
#endif
    static const spelling calls[] = {FOLDED(DESCRIBE, x, y)};
    const batch samples = new_batch(CONSTANT_COUNT, constant_sample);
    double *got = device_array(double, samples.count *FOLDED_COUNT);
    assert_ok(read_constants_launch(queue, rq_range2(CONSTANT_COUNT, FOLDED_COUNT), got));
    assert_as_plain_calls(calls, FOLDED_COUNT, &samples, download(got, samples.count * FOLDED_COUNT));
}

/* ---- The other modes, against the C library's long double ---- */

#define rsqrtl(x) (1 / sqrtl(x))
#define WORK_OUT(name, arguments) \
    case FUNCTION_##name:         \
        return name##l arguments;

static long double true_value(size_t function, long double x, long double y)
{
    switch (function) {
        COMMON_FUNCTIONS(WORK_OUT)
    default:
        return NAN;
    }
}

/* `tolerance` gives the error that is allowed in a finite result. */
static void assert_near_truth(launcher *const *launchers, const batch *samples,
                              long double (*tolerance)(size_t function, const number_format *, long double truth))
{
    for (size_t k = 0; k < COUNT(contract_launchers); k++) {
        apply(launchers[k], samples);
        for (rq_index at = 0; at < 2 * samples->count; at++) {
            const rq_index i = at / 2, is_float = at % 2;
            const number_format *format = &number_formats[is_float];
            const double x = is_float ? samples->narrow_xs[i] : samples->xs[i];
            const double y = is_float ? samples->narrow_ys[i] : samples->ys[i];
            const long double truth = true_value(k, x, y);
            const double got = result_at(samples, is_float, i), nearest = rounded_to(format, (double)truth);
            const bool is_near = truth != 0 && isfinite(nearest) && fabsl(got - truth) <= tolerance(k, format, truth);
            expect(same_number(got, nearest) || is_near || isnan(tolerance(k, format, truth)),
                   "%s%s of %a (and %a) is %a, not %a", names[k], format->suffix, x, y, got, nearest);
        }
    }
}

static long double ulp_of(const number_format *format, long double truth)
{
    return fmaxl(ldexpl(1, isnormal(truth) ? ilogbl(truth) + 1 - format->digits : 0), ldexp(1, format->least_exponent));
}

/* A device has its vendor's functions, and the loosest promise among those is OpenCL's for pow. */
static long double contract_tolerance(size_t function, const number_format *format, long double truth)
{
    const char *name = rq_runner_backend(runner);
    (void)function;
    return (strcmp(name, "host") == 0 || strcmp(name, "check") == 0 ? 1.5 : 16) * ulp_of(format, truth);
}

TEST(by_default_results_are_accurate_with_the_special_values_of_c)
{
    const batch samples = new_batch(quick ? FEW_SAMPLES : 8 * FEW_SAMPLES, sample_at);
    assert_near_truth(contract_launchers, &samples, contract_tolerance);
}

/* Hardware's estimates of these three are good only beside 1. Outside a function's domain, any result will do. */
static long double fast_tolerance(size_t function, const number_format *format, long double truth)
{
    const bool is_absolute = function == FUNCTION_log || function == FUNCTION_sin || function == FUNCTION_cos;
    return isnan(truth) ? NAN : 256 * ulp_of(format, is_absolute ? fmaxl(fabsl(truth), 1) : truth);
}

TEST(fast_results_are_near_for_moderate_arguments)
{
    const batch samples = new_batch(FEW_SAMPLES, moderate_sample);
    assert_near_truth(fast_launchers, &samples, fast_tolerance);
}

/* ---- Denormals ---- */

static sample denormal_sample(const number_format *format, uint64_t index)
{
    return (sample){ldexp((double)index + 1, format->least_exponent), 1};
}

TEST(a_fast_kernel_leaves_denormals_to_other_files_and_to_the_program)
{
    const batch samples = new_batch(1000, denormal_sample);
    apply(fast_launchers[FUNCTION_sin], &samples);
    assert_near_truth(contract_launchers, &samples, contract_tolerance);

    volatile double least_normal = DBL_MIN;
    volatile double half = least_normal / 2;
    assert_true(half * 2 == DBL_MIN);
}
