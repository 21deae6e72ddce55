/*
 * The host's baselines. This file is built once for each instruction set, which stands in for -march=native in a
 * program that runs on other machines than the one that built it.
 */
#include "baseline.h"

#include <float.h>
#include <stddef.h>

static int team_size;

static const char *triad(bench_operands *on)
{
    const double *restrict x = on->x, *restrict y = on->y;
    double *restrict out = on->out;
    const double scalar = on->scalar;
    const int64_t n = on->size;
#pragma omp parallel for simd schedule(simd : static) num_threads(team_size)
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] + scalar * y[i];
    }
    return NULL;
}

static const char *stencil(bench_operands *on)
{
    const int64_t n = on->size;
#pragma omp parallel for collapse(2) schedule(static) num_threads(team_size)
    for (int64_t z = 1; z < n - 1; z++) {
        for (int64_t y = 1; y < n - 1; y++) {
            const double *restrict in = (const double *)on->x + (z * n + y) * n;
            double *restrict out = (double *)on->out + (z * n + y) * n;
#pragma omp simd
            for (int64_t x = 1; x < n - 1; x++) {
                out[x] = 6.0 * in[x] - (in[x - 1] + in[x + 1] + in[x - n] + in[x + n] + in[x - n * n] + in[x + n * n]);
            }
        }
    }
    return NULL;
}

/* Unless the pointers are private, clang thinks that the total may alias them, and leaves the loop scalar. */
static const char *sum(bench_operands *on)
{
    const double *x = on->x;
    const int64_t n = on->size;
    double total = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : total) num_threads(team_size) firstprivate(x)
    for (int64_t i = 0; i < n; i++) {
        total += x[i];
    }
    on->result = total;
    return NULL;
}

static const char *dot(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    const int64_t n = on->size;
    double total = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : total) num_threads(team_size) firstprivate(x, y)
    for (int64_t i = 0; i < n; i++) {
        total += x[i] * y[i];
    }
    on->result = total;
    return NULL;
}

static const char *dot_simd(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    const int64_t n = on->size;
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (int64_t i = 0; i < n; i++) {
        total += x[i] * y[i];
    }
    on->result = total;
    return NULL;
}

static const char *max_simd(bench_operands *on)
{
    const double *x = on->x;
    const int64_t n = on->size;
    double highest = -DBL_MAX;
#pragma omp simd reduction(max : highest)
    for (int64_t i = 0; i < n; i++) {
        highest = highest > x[i] ? highest : x[i];
    }
    on->result = highest;
    return NULL;
}

static const char *launch(bench_operands *on)
{
    const int64_t n = on->size;
#pragma omp parallel for schedule(static) num_threads(team_size)
    for (int64_t i = 0; i < n; i++) {
        __asm__ volatile(""); /* Or the compiler drops the whole region. */
    }
    return NULL;
}

#ifdef BENCH_FEATURE
/* This function runs before it is known that the processor has the file's instruction set. */
__attribute__((target("arch=x86-64")))
#endif
const char *
bench_open_baselines(int32_t device, int32_t threads, const bench_baseline **out)
{
    static const bench_baseline baselines[] = {
        {"triad-f64", BENCH_VARIANT, triad},   {"stencil", BENCH_VARIANT, stencil},
        {"sum", BENCH_VARIANT, sum},           {"dot", BENCH_VARIANT, dot},
        {"dot-simd", BENCH_VARIANT, dot_simd}, {"max-simd", BENCH_VARIANT, max_simd},
        {"launch", BENCH_VARIANT, launch},     {0},
    };
    (void)device;
#ifdef BENCH_FEATURE
    if (!__builtin_cpu_supports(BENCH_FEATURE)) {
        return NULL;
    }
#endif
    team_size = threads;
    *out = baselines;
    return NULL;
}
