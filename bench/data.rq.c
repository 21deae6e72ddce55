/* Kernels that make inputs and check outputs. The checks count what is right, so one that does not run fails. */
#include "data.h"

#include <math.h>
#include <runq/kernel.h>

RQ_KERNEL void make_f64(rq_index i, uint64_t seed, double *out)
{
    out[i] = bench_value(seed, i);
}

RQ_KERNEL void make_f32(rq_index i, uint64_t seed, float *out)
{
    out[i] = (float)bench_value(seed, i);
}

/*
 * Terms of random sign, with exponents spread evenly over `span`, whose exact sum is the first one: 2^(-span / 2).
 * The others cancel in pairs, each with its mirror image. n is even, and the range is its first half.
 */
RQ_KERNEL void make_cancelling(rq_index i, int64_t n, int span, double *out)
{
    const uint64_t bits = bench_random(BENCH_SEED_Y, i);
    const double magnitude = ldexp(bench_value(BENCH_SEED_X, i), (int)((uint32_t)bits % (uint32_t)span) - span / 2);
    const double term = bits >> 63 ? -magnitude : magnitude;
    out[i] = i == 0 ? ldexp(1.0, -span / 2) : term;
    out[n - 1 - i] = i == 0 ? 0.0 : -term;
}

RQ_KERNEL void check_triad(rq_index i, double scalar, const double *out_f64, const float *out_f32, rq_sum_i64 *right)
{
    const double expected = bench_value(BENCH_SEED_X, i) + scalar * bench_value(BENCH_SEED_Y, i);
    rq_combine(right, out_f64 ? fabs(out_f64[i] - expected) < 1e-14 : fabs(out_f32[i] - expected) < 1e-5);
}

RQ_KERNEL void check_pointwise(rq_index i, double scalar, const double *u, const double *v, const double *out,
                               rq_sum_i64 *right)
{
    const double x = bench_value(BENCH_SEED_X, i), y = bench_value(BENCH_SEED_Y, i), first = x + scalar * y;
    rq_combine(right, fabs(u[i] - first) + fabs(v[i] - first * x) + fabs(out[i] - (first * x + scalar * y)) < 1e-13);
}

/* The boundary must still hold the NaN that it was filled with. */
RQ_KERNEL void check_stencil(rq_index i, int64_t n, const double *in, const double *out, rq_sum_i64 *right)
{
    double expected = 0;
    for (rq_index stride = 1; stride <= n * n; stride *= n) {
        const rq_index place = i / stride % n;
        expected += place == 0 || place == n - 1 ? NAN : 2 * in[i] - in[i - stride] - in[i + stride];
    }
    rq_combine(right, isnan(expected) ? isnan(out[i]) != 0 : fabs(out[i] - expected) < 1e-13);
}

RQ_KERNEL void check_transpose(rq_index i, int64_t n, const float *out, rq_sum_i64 *right)
{
    rq_combine(right, out[i] == (float)bench_value(BENCH_SEED_X, i % n * n + i / n));
}
