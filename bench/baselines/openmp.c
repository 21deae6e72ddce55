/* Loops and reductions in OpenMP, and the table of all the host's baselines. */
#include "openmp.h"

#include <float.h>

/* A reduction in the cache keeps this many running values. With `omp simd` alone, each step waits for the last. */
#define LANES 32

static const char *triad(bench_operands *on)
{
    const double *restrict x = on->x, *restrict y = on->y;
    double *restrict out = on->out;
    const double scalar = on->scalar;
    const int64_t n = on->size;
#pragma omp parallel for simd schedule(simd : static) TEAM(on)
    for (int64_t i = 0; i < n; i++) {
        out[i] = x[i] + scalar * y[i];
    }
    return NULL;
}

static const char *pointwise(bench_operands *on)
{
    const double *restrict x = on->x, *restrict y = on->y;
    double *restrict u = on->temporaries[0], *restrict v = on->temporaries[1], *restrict out = on->out;
    const double scalar = on->scalar;
    const int64_t n = on->size;
#pragma omp parallel for simd schedule(simd : static) TEAM(on)
    for (int64_t i = 0; i < n; i++) {
        u[i] = x[i] + scalar * y[i];
    }
#pragma omp parallel for simd schedule(simd : static) TEAM(on)
    for (int64_t i = 0; i < n; i++) {
        v[i] = u[i] * x[i];
    }
#pragma omp parallel for simd schedule(simd : static) TEAM(on)
    for (int64_t i = 0; i < n; i++) {
        out[i] = v[i] + scalar * y[i];
    }
    return NULL;
}

static const char *stencil(bench_operands *on)
{
    const int64_t n = on->size;
#pragma omp parallel for collapse(2) schedule(static) TEAM(on)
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
#pragma omp parallel for simd schedule(simd : static) reduction(+ : total) TEAM(on) firstprivate(x)
    for (int64_t i = 0; i < n; i++) {
        total += x[i];
    }
    on->result = total;
    return NULL;
}

static double dot_of_share(const double *x, const double *y, share mine)
{
    double lanes[LANES] = {0}, total = 0;
    int64_t i = mine.first;
    for (; i + LANES <= mine.last; i += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            lanes[lane] += x[i + lane] * y[i + lane];
        }
    }
#pragma omp simd reduction(+ : total)
    for (int lane = 0; lane < LANES; lane++) {
        total += lanes[lane];
    }
    for (; i < mine.last; i++) {
        total += x[i] * y[i];
    }
    return total;
}

static const char *dot_in_lanes(bench_operands *on)
{
    double total = 0;
#pragma omp parallel reduction(+ : total) TEAM(on)
    total += dot_of_share(on->x, on->y, my_share(0, on->size));
    on->result = total;
    return NULL;
}

static const char *dot_simd(bench_operands *on)
{
    const double *x = on->x, *y = on->y;
    const int64_t n = on->size;
    double total = 0;
#pragma omp parallel for simd schedule(simd : static) reduction(+ : total) TEAM(on) firstprivate(x, y)
    for (int64_t i = 0; i < n; i++) {
        total += x[i] * y[i];
    }
    on->result = total;
    return NULL;
}

static const char *dot_alone(bench_operands *on)
{
    on->result = dot_of_share(on->x, on->y, (share){0, on->size});
    return NULL;
}

static const char *max_alone(bench_operands *on)
{
    const double *x = on->x;
    double lanes[LANES], highest = -DBL_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        lanes[lane] = highest;
    }
    int64_t i = 0;
    for (; i + LANES <= on->size; i += LANES) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            lanes[lane] = lanes[lane] > x[i + lane] ? lanes[lane] : x[i + lane];
        }
    }
    for (int lane = 0; lane < LANES; lane++) {
        highest = highest > lanes[lane] ? highest : lanes[lane];
    }
    for (; i < on->size; i++) {
        highest = highest > x[i] ? highest : x[i];
    }
    on->result = highest;
    return NULL;
}

static const char *empty_loop(bench_operands *on)
{
    const int64_t n = on->size;
#pragma omp parallel for schedule(static) TEAM(on)
    for (int64_t i = 0; i < n; i++) {
        __asm__ volatile(""); /* Or the compiler drops the whole region. */
    }
    return NULL;
}

void bench_rest_threads(void)
{
    omp_pause_resource_all(omp_pause_hard); /* After a soft pause, LLVM's active threads spin on. */
}

#ifdef BENCH_FEATURE
/* This function runs before it is known that the processor has the file's instruction set. */
__attribute__((target("arch=x86-64")))
#endif
const char *
bench_load_baselines(int32_t device, const bench_baseline **out)
{
    static const bench_baseline baselines[] = {
        {"triad-f64", BENCH_VARIANT, triad},
        {"pointwise", BENCH_VARIANT, pointwise},
        {"stencil", BENCH_VARIANT, stencil},
        {"sum", BENCH_VARIANT, sum},
        {"dot", BENCH_VARIANT, dot_simd},
        {"dot", BENCH_VARIANT ", 32 sums", dot_in_lanes},
        {"dot-alone", BENCH_VARIANT, dot_alone},
        {"max-alone", BENCH_VARIANT, max_alone},
        {"launch", BENCH_VARIANT, empty_loop},
        {"docking", BENCH_VARIANT ", 16 at a time", openmp_dock_16},
        {"docking", BENCH_VARIANT ", 64 at a time", openmp_dock_64},
        {"lennard-jones", BENCH_VARIANT ", scalar", openmp_lennard_jones},
        {"lennard-jones", BENCH_VARIANT, openmp_lennard_jones_simd},
        {"deposit", BENCH_VARIANT, openmp_deposit},
        {"csr", BENCH_VARIANT, openmp_csr},
        {"csr", BENCH_VARIANT ", simd", openmp_csr_simd},
        {"csr-uneven", BENCH_VARIANT, openmp_csr_dynamic},
        {"csr-uneven", BENCH_VARIANT ", simd", openmp_csr_dynamic_simd},
        {"sgemm", BENCH_VARIANT, openmp_sgemm},
        {"elements", BENCH_VARIANT, openmp_elements},
        {"elements", BENCH_VARIANT ", simd", openmp_elements_simd},
        {"search", BENCH_VARIANT, openmp_search},
        {"exp", BENCH_VARIANT, openmp_exp},
        {"sin", BENCH_VARIANT, openmp_sin},
        {"scan-i64", BENCH_VARIANT, openmp_scan_i64_whole},
        {"scan-i64", BENCH_VARIANT ", in pieces", openmp_scan_i64_in_pieces},
        {"scan-f64", BENCH_VARIANT, openmp_scan_f64_whole},
        {"scan-f64", BENCH_VARIANT ", in pieces", openmp_scan_f64_in_pieces},
        {"select-f64", BENCH_VARIANT, openmp_select_f64},
        {"sort-u32", BENCH_VARIANT, openmp_sort_u32},
        {0},
    };
    (void)device;
#ifdef BENCH_FEATURE
    if (!__builtin_cpu_supports(BENCH_FEATURE)) {
        return NULL;
    }
#endif
    *out = baselines;
    return NULL;
}
