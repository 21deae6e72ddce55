/* Kernels that differ in what they take of a GPU. Their images are inspected, and never run. */
#include <runq/kernel.h>

RQ_KERNEL void plain(rq_index i, float *x)
{
    x[i] *= 2;
}

/* Its name begins with another's, which must not get its figures. */
RQ_KERNEL void plain_sum(rq_index i, const double *x, rq_sum_f64 *total)
{
    rq_combine(total, x[i]);
}

/* An array that is indexed at run time needs a stack, and nothing is spilled. */
RQ_KERNEL void tally(rq_index i, const uint8_t *keys, int32_t count, int32_t *out)
{
    int32_t bins[256] = {0};
    for (int32_t k = 0; k < count; k++) {
        bins[keys[k]]++;
    }
    out[i] = bins[keys[i]];
}

#define TEN(each, n) \
    each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7) each(n##8) each(n##9)
#define SEVENTY(each, n) \
    TEN(each, n##0) TEN(each, n##1) TEN(each, n##2) TEN(each, n##3) TEN(each, n##4) TEN(each, n##5) TEN(each, n##6)
#define MANY(each) SEVENTY(each, 1) SEVENTY(each, 2)
#define LOAD(n) double value_##n = x[i + (n)];
#define MIX(n) value_##n = mixed = mixed * value_##n + 1;

/* 140 doubles that are live at once need 280 registers. */
__attribute__((always_inline)) static inline double mix(rq_index i, const double *x, int32_t rounds)
{
    double mixed = 0;
    MANY(LOAD)
    for (int32_t k = 0; k < rounds; k++) {
        MANY(MIX)
    }
    return mixed;
}

/* In such blocks no GPU has that many for each thread. */
RQ_KERNEL RQ_THREADS(1024) void crowd(rq_index i, double *x, int32_t rounds)
{
    x[i] = mix(i, x, rounds);
}

__attribute__((noinline)) static double mix_apart(rq_index i, const double *x, int32_t rounds)
{
    return mix(i, x, rounds);
}

/* Its callee spills. */
RQ_KERNEL void delegate(rq_index i, double *x, int32_t rounds)
{
    x[i] = mix_apart(i, x, rounds);
}

static int32_t fibonacci(int32_t n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

RQ_KERNEL void recurse(rq_index i, int32_t *x)
{
    x[i] = fibonacci(x[i]);
}

/* Its frame is aligned anew in each call, which takes other instructions. */
static int32_t descend(const int32_t *outer, int32_t n)
{
    _Alignas(32) int32_t inner[8] = {0};
    inner[n & 7] = outer[n >> 3 & 7] + 1;
    return n > 0 ? descend(inner, n - 1) ^ inner[n >> 1 & 7] : outer[0];
}

RQ_KERNEL void recurse_aligned(rq_index i, int32_t *x)
{
    x[i] = descend(x, x[i]);
}
