#define AREA "strict"
#include "common.h"

#include "strict.h"
#include "strict.rq.h"

#include <float.h>

#define SPELL_FORMULA(formula) #formula,
static const char *const formulas[] = {FORMULAS(SPELL_FORMULA, sqrt, fma)};

/* `in` holds three operands for each of n points. */
static void assert_same_bits(bool as_floats, const double *in, rq_index n)
{
    double *out = device_array(double, n *FORMULA_COUNT);
    assert_ok((as_floats ? strict_floats_launch : strict_doubles_launch)(queue, rq_range1(n), upload(in, 3 * n), out));
    const double *got = download(out, n * FORMULA_COUNT);
    for (const double *at = in; at < in + 3 * n; at += 3, got += FORMULA_COUNT) {
        double wanted[FORMULA_COUNT];
        if (as_floats) {
            work_out_floats((float)at[0], (float)at[1], (float)at[2], wanted);
        } else {
            work_out_doubles(at[0], at[1], at[2], wanted);
        }
        for (size_t k = 0; k < FORMULA_COUNT; k++) {
            expect(same_number(got[k], wanted[k]), "for the %s %a, %a and %a, %s is %a, not %a",
                   as_floats ? "floats" : "doubles", at[0], at[1], at[2], formulas[k], got[k], wanted[k]);
        }
    }
}

static void assert_same_bits_near(bool as_floats, int exponent, int spread)
{
    const rq_index n = large_size() / 100;
    double *in = host_array(double, 3 * n);
    uint64_t seed = (uint64_t)spread;
    for (rq_index i = 0; i < 3 * n; i++) {
        const int scale = exponent - spread + (int)random_below(&seed, 2 * spread + 1);
        in[i] = ldexp((double)(int64_t)next_random(&seed), scale - 63);
    }
    assert_same_bits(as_floats, in, n);
}

TEST(doubles_match_the_host_bit_for_bit)
{
    assert_same_bits_near(false, 0, 3);
    assert_same_bits_near(false, 0, 1023);
}

TEST(floats_match_the_host_bit_for_bit)
{
    assert_same_bits_near(true, 0, 3);
    assert_same_bits_near(true, 0, 127);
}

TEST(denormals_are_kept)
{
    assert_same_bits_near(false, -1040, 30);
    assert_same_bits_near(false, -520, 20);
    assert_same_bits_near(true, -135, 12);
    assert_same_bits_near(true, -68, 8);
}

TEST(zeros_infinities_and_nan_follow_the_standard)
{
    static const double specials[] = {0.0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, FLT_MAX, FLT_MIN, FLT_TRUE_MIN};
    const size_t count = COUNT(specials), n = count * count * count;
    double *in = host_array(double, 3 * n);
    for (size_t i = 0; i < n; i++) {
        in[3 * i] = specials[i % count];
        in[3 * i + 1] = specials[i / count % count];
        in[3 * i + 2] = specials[i / count / count];
    }
    assert_same_bits(false, in, (rq_index)n);
    assert_same_bits(true, in, (rq_index)n);
}
