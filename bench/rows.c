/* Every row, with its baseline and its bar. */
#include "rows.h"

#define LARGE (1 << 27)
#define TINY 5000

#define CUDA_TRIAD "CUDA, 4 items a thread"
#define CUB_PINNED "CUB into pinned memory, a sync"
#define CUDA_CG "fused CUDA, a sync for each dot"
#define OPENMP_LOOP "parallel for simd"
#define OPENMP_REDUCTION "parallel for simd reduction"

const bench_row bench_rows[] = {
    {BENCH_GPU, "triad-f64", "triad f64, 2^27", CUDA_TRIAD, 1.02, LARGE, TINY, 0, bench_triad_f64},
    {BENCH_GPU, "triad-f32", "triad f32, 2^27", CUDA_TRIAD, 1.02, LARGE, TINY, 0, bench_triad_f32},
    {BENCH_GPU, "sum", "sum f64, 2^27", "CUB", 1.01, LARGE, TINY, 0, bench_sum},
    {BENCH_GPU, "dot", "dot f64, 2^27", "CUB", 1.01, LARGE, TINY, 0, bench_dot},
    {BENCH_GPU, "dot-1e3", "dot to the host, 10^3", CUB_PINNED, 0.90, 1000, 10, 0, bench_dot},
    {BENCH_GPU, "dot-1e5", "dot to the host, 10^5", CUB_PINNED, 0.70, 100000, 100, 0, bench_dot},
    {BENCH_GPU, "dot-1e6", "dot to the host, 10^6", CUB_PINNED, 0.85, 1000000, 1000, 0, bench_dot},
    {BENCH_GPU, "launch", "empty launch", "cuLaunchKernel", 1.10, 1, 1, 0, bench_launch},
    {BENCH_GPU, "graph", "empty launch in a graph", "a CUDA graph", 1.10, 1, 1, 0, bench_graph},
    {BENCH_GPU, "sum-min-max", "sum, min and max at once, 2^27", "CUB's sum alone", 1.05, LARGE, TINY, 0,
     bench_summary},
    {BENCH_GPU, "stencil", "7-point stencil, rank 3, 512^3", "CUDA on a 3-D grid", 1.05, 512, 19, 0, bench_stencil},
    {BENCH_GPU, "transpose", "tiled transpose f32, 8192^2", "the same kernel in CUDA", 1.05, 8192, 96, 0,
     bench_transpose},
    {BENCH_GPU, "exact-60", "exact sum, magnitudes within 2^60", "CUB's plain sum", 1.20, LARGE, TINY, 0,
     bench_exact_narrow},
    {BENCH_GPU, "exact-600", "exact sum, magnitudes within 2^600", "CUB's plain sum", 4, LARGE, TINY, 0,
     bench_exact_wide},
#ifdef BENCH_HAS_CG
    {BENCH_GPU, "cg-32", "CG iteration, 32^3", CUDA_CG, 0.35, 32, 32, 0, bench_cg},
    {BENCH_GPU, "cg-64", "CG iteration, 64^3", CUDA_CG, 0.55, 64, 32, 0, bench_cg},
    {BENCH_GPU, "cg-256", "CG iteration, 256^3", CUDA_CG, 1.02, 256, 32, 0, bench_cg},
#endif
    {BENCH_GPU, "pool", "alloc and free in queue order, 1 MiB", "cudaMallocAsync", 1.00, 1 << 20, TINY, 0, bench_pool},
    {BENCH_GPU, "start", "a runner, beyond the driver's start", "a budget of 10 ms", 1.00, 1, 1, 0, bench_start},

    {BENCH_HOST, "triad-f64", "triad f64, 2^26", OPENMP_LOOP, 1.03, LARGE / 2, TINY, 0, bench_triad_f64},
    {BENCH_HOST, "dot", "dot f64, 2^26", OPENMP_REDUCTION, 1.03, LARGE / 2, TINY, 0, bench_dot},
    {BENCH_HOST, "stencil", "7-point stencil, rank 3, 400^3", OPENMP_LOOP, 1.03, 400, 19, 0, bench_stencil},
    {BENCH_HOST, "dot-1e5", "dot, 10^5", OPENMP_REDUCTION, 1.00, 100000, 100, 0, bench_dot},
    {BENCH_HOST, "launch", "a launch of one iteration", "an empty parallel for", 0.25, 1, 1, 0, bench_launch},
    {BENCH_HOST, "exact-60", "exact sum within 2^60, 2^27", "the plain sum", 2.0, LARGE, TINY, 0, bench_exact_narrow},
    {BENCH_HOST, "start", "a runner, in a new process", "a budget of 5 ms", 1.00, 1, 1, 0, bench_start},
    {BENCH_HOST, "dot-cached", "dot, 16,384, one thread", "simd reduction", 0.80, 16384, 100, 1, bench_dot},
    {BENCH_HOST, "max-cached", "max, 16,384, one thread", "simd reduction", 0.80, 16384, 100, 1, bench_max},
    {0},
};

const bench_row bench_sweep_rows[] = {
    {BENCH_GPU, "triad-f64", "triad f64", CUDA_TRIAD, 0, 0, 0, 0, bench_triad_f64},
    {BENCH_GPU, "dot", "dot f64", CUB_PINNED, 0, 0, 0, 0, bench_dot},
    {BENCH_HOST, "triad-f64", "triad f64", OPENMP_LOOP, 0, 0, 0, 0, bench_triad_f64},
    {BENCH_HOST, "dot", "dot f64", OPENMP_REDUCTION, 0, 0, 0, 0, bench_dot},
    {0},
};
