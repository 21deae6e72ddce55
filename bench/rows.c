/* Every row, with its baseline. */
#include "rows.h"

#define LARGE (1 << 27)
#define TINY 5000

#define CUDA_TRIAD "CUDA, 4 items a thread"
#define CUB_PINNED "CUB into pinned memory, a sync"
#define CUDA_CG "the same two kernels in a CUDA graph"
#define CUDA_GRAPH "the same kernels in a CUDA graph"
#define CUDA_FUSED "three kernels, fused by hand, in a CUDA graph"
#define OPENMP_SUM "OpenMP's plain sum"
#define OPENMP_LOOP "parallel for simd"
#define OPENMP_REDUCTION "an OpenMP reduction"

const bench_row bench_rows[] = {
    {BENCH_GPU, "triad-f64", "triad f64, 2^27", CUDA_TRIAD, LARGE, TINY, 0, bench_triad_f64},
    {BENCH_GPU, "triad-f32", "triad f32, 2^27", CUDA_TRIAD, LARGE, TINY, 0, bench_triad_f32},
    {BENCH_GPU, "sum", "sum f64, 2^27", "CUB", LARGE, TINY, 0, bench_sum},
    {BENCH_GPU, "dot", "dot f64, 2^27", "CUB", LARGE, TINY, 0, bench_dot},
    {BENCH_GPU, "dot-1e3", "dot to the host, 10^3", CUB_PINNED, 1000, 10, 0, bench_dot},
    {BENCH_GPU, "dot-1e5", "dot to the host, 10^5", CUB_PINNED, 100000, 100, 0, bench_dot},
    {BENCH_GPU, "dot-1e6", "dot to the host, 10^6", CUB_PINNED, 1000000, 1000, 0, bench_dot},
    {BENCH_GPU, "launch", "empty launch", "cuLaunchKernel", 1, 1, 0, bench_launch},
    {BENCH_GPU, "graph", "empty launch in a graph", "a CUDA graph", 1, 1, 0, bench_empty_graph},
    {BENCH_GPU, "sum-min-max", "sum, min and max at once, 2^27", "CUB's sum alone", LARGE, TINY, 0, bench_summary},
    {BENCH_GPU, "stencil", "7-point stencil, rank 3, 512^3", "CUDA on a 3-D grid", 512, 19, 0, bench_stencil},
    {BENCH_GPU, "stencil-loop", "7-point stencil by an inner loop, 512^3", "CUDA on a 3-D grid, with no loop", 512, 19,
     0, bench_stencil_by_axes},
    {BENCH_GPU, "transpose", "tiled transpose f32, 8192^2", "the same kernel in CUDA", 8192, 96, 0, bench_transpose},
    {BENCH_GPU, "exact-60", "exact sum, 2^27 terms within 2^60", "CUB's plain sum", LARGE, TINY, 0, bench_exact_narrow},
    {BENCH_GPU, "exact-600", "exact sum, 2^27 terms within 2^600", "CUB's plain sum", LARGE, TINY, 0, bench_exact_wide},
#ifdef BENCH_HAS_CG
    {BENCH_GPU, "cg-32", "CG iteration, 32^3", CUDA_CG, 32, 24, 0, bench_cg},
    {BENCH_GPU, "cg-64", "CG iteration, 64^3", CUDA_CG, 64, 24, 0, bench_cg},
    {BENCH_GPU, "cg-256", "CG iteration, 256^3", CUDA_CG, 256, 24, 0, bench_cg},
#endif
    {BENCH_GPU, "pool", "alloc and free in queue order, 1 MiB", "cudaMallocAsync", 1 << 20, TINY, 0, bench_pool},
    {BENCH_GPU, "sweeps-queue", "stencil sweep in a queue, 2^12", "the same kernels in a stream", 1 << 12, 100, 0,
     bench_sweeps_in_queue},
    {BENCH_GPU, "sweeps-15", "stencil sweep in a graph, 2^15", CUDA_GRAPH, 1 << 15, 100, 0, bench_sweeps_in_graph},
    {BENCH_GPU, "sweeps-22", "stencil sweep in a graph, 2^22", CUDA_GRAPH, 1 << 22, 300, 0, bench_sweeps_in_graph},
    {BENCH_GPU, "pointwise-15", "three loops in a graph, 2^15", CUDA_GRAPH, 1 << 15, 100, 0, bench_pointwise},
    {BENCH_GPU, "pointwise-20", "three loops in a graph, 2^20", CUDA_GRAPH, 1 << 20, 1000, 0, bench_pointwise},
    {BENCH_GPU, "pointwise-26", "three loops in a graph, 2^26", CUDA_GRAPH, 1 << 26, TINY, 0, bench_pointwise},
    {BENCH_GPU, "cg6-32", "textbook CG of six kernels, 32^3", CUDA_GRAPH, 32, 6, 0, bench_textbook_cg},
    {BENCH_GPU, "cg6-256", "textbook CG of six kernels, 256^3", CUDA_GRAPH, 256, 7, 0, bench_textbook_cg},
    {BENCH_GPU, "cg6-fused-32", "textbook CG of six kernels, 32^3", CUDA_FUSED, 32, 6, 0,
     bench_textbook_cg_against_fused},
    {BENCH_GPU, "cg6-fused-256", "textbook CG of six kernels, 256^3", CUDA_FUSED, 256, 7, 0,
     bench_textbook_cg_against_fused},

    {BENCH_HOST, "triad-f64", "triad f64, 2^26", OPENMP_LOOP, LARGE / 2, TINY, 0, bench_triad_f64},
    {BENCH_HOST, "triad-1e6", "triad f64, 10^6", OPENMP_LOOP, 1000000, 1000, 0, bench_triad_f64},
    {BENCH_HOST, "dot", "dot f64, 2^26", OPENMP_REDUCTION, LARGE / 2, TINY, 0, bench_dot},
    {BENCH_HOST, "stencil", "7-point stencil, rank 3, 400^3", OPENMP_LOOP, 400, 19, 0, bench_stencil},
    {BENCH_HOST, "dot-1e5", "dot, 10^5", OPENMP_REDUCTION, 100000, 100, 0, bench_dot},
    {BENCH_HOST, "launch", "a launch of one iteration", "an empty parallel for, with an if clause", 1, 1, 0,
     bench_launch},
    {BENCH_HOST, "exact-60", "exact sum, 2^27 terms within 2^60", OPENMP_SUM, LARGE, TINY, 0, bench_exact_narrow},
    {BENCH_HOST, "exact-600", "exact sum, 2^27 terms within 2^600", OPENMP_SUM, LARGE, TINY, 0, bench_exact_wide},
    {BENCH_HOST, "pointwise-26", "three loops in a graph, 2^26", "three of parallel for simd", 1 << 26, TINY, 0,
     bench_pointwise},
    {BENCH_HOST, "dot-cached", "dot, 16,384, one thread", "a loop with 32 running values", 16384, 100, 1, bench_dot},
    {BENCH_HOST, "max-cached", "max, 16,384, one thread", "a loop with 32 running values", 16384, 100, 1, bench_max},
    {0},
};

const bench_row bench_sweep_rows[] = {
    {BENCH_GPU, "triad-f64", "triad f64", CUDA_TRIAD, 0, 0, 0, bench_triad_f64},
    {BENCH_GPU, "dot", "dot f64", CUB_PINNED, 0, 0, 0, bench_dot},
    {BENCH_HOST, "triad-f64", "triad f64", OPENMP_LOOP, 0, 0, 0, bench_triad_f64},
    {BENCH_HOST, "dot", "dot f64", OPENMP_REDUCTION, 0, 0, 0, bench_dot},
    {0},
};
