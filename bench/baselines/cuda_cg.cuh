/*
 * Conjugate gradients on the 7-point Poisson problem, fused as far as runq-cg is: two kernels, and A p never stored.
 * Each dot is finished in pinned memory by the kernel that makes it, and the host waits for it.
 */
#ifndef RUNQ_BENCH_CUDA_CG_CUH
#define RUNQ_BENCH_CUDA_CG_CUH

#include "cuda_support.cuh"

#include <algorithm>
#include <cub/block/block_reduce.cuh>

namespace cg
{

constexpr int THREADS = 256;
constexpr int MAX_BLOCKS = 4096;

__device__ double partials[MAX_BLOCKS];
__device__ unsigned ticket;

/* Sums `mine` over the grid: the last block to finish adds up the others' partials. */
__device__ void publish_sum(double mine, double *result)
{
    using block_reduce = cub::BlockReduce<double, THREADS>;
    __shared__ block_reduce::TempStorage storage;
    const double partial = block_reduce(storage).Sum(mine);
    bool is_last = false;
    if (threadIdx.x == 0) {
        partials[blockIdx.x] = partial;
        __threadfence();
        is_last = atomicInc(&ticket, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    if (__syncthreads_or(is_last)) {
        double share = 0;
        for (unsigned k = threadIdx.x; k < gridDim.x; k += THREADS) {
            share += __ldcg(&partials[k]);
        }
        const double total = block_reduce(storage).Sum(share);
        if (threadIdx.x == 0) {
            *result = total;
        }
    }
}

/* Row i of A times a vector whose items `at` gives. The edge is a constant, so this costs no division. */
template <int M, typename Vector>
__device__ double laplacian(int i, double centre, Vector at)
{
    const unsigned x = unsigned(i) % M, y = unsigned(i) / M % M, z = unsigned(i) / (M * M);
    return 6 * centre - (x > 0 ? at(i - 1) : 0) - (x < M - 1 ? at(i + 1) : 0) - (y > 0 ? at(i - M) : 0) -
           (y < M - 1 ? at(i + M) : 0) - (z > 0 ? at(i - M * M) : 0) - (z < M - 1 ? at(i + M * M) : 0);
}

/* next = r + beta p, and next.(A next). */
template <int M>
__global__ void __launch_bounds__(THREADS)
    redirect(double beta, const double *__restrict__ r, const double *__restrict__ p, double *__restrict__ next,
             double *result)
{
    const auto direction = [=](int i) { return r[i] + beta * p[i]; };
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < M * M * M; i += gridDim.x * THREADS) {
        const double centre = direction(i);
        mine += centre * laplacian<M>(i, centre, direction);
        next[i] = centre;
    }
    publish_sum(mine, result);
}

/* x += alpha p, r -= alpha A p, and r.r. */
template <int M>
__global__ void __launch_bounds__(THREADS)
    advance(double alpha, const double *__restrict__ p, double *__restrict__ x, double *__restrict__ r, double *result)
{
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < M * M * M; i += gridDim.x * THREADS) {
        const double centre = p[i], solution = x[i];
        const double residual = r[i] - alpha * laplacian<M>(i, centre, [=](int k) { return p[k]; });
        x[i] = solution + alpha * centre;
        r[i] = residual;
        mine += residual * residual;
    }
    publish_sum(mine, result);
}

__global__ void begin(int n, double *x, double *r, double *p)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        x[i] = p[i] = 0;
        r[i] = 1;
    }
}

/* Runs the iterations from x = 0, on at most `most_blocks` blocks. `out` has room for four vectors. */
template <int M>
const char *solve(bench_operands *on, unsigned most_blocks, double *pinned)
{
    constexpr int n = M * M * M;
    double *x = static_cast<double *>(on->out), *r = x + n, *p = r + n, *next = p + n;
    const cudaStream_t stream = stream_of(on);
    const unsigned blocks = std::min({blocks_for(n, THREADS), most_blocks, unsigned(MAX_BLOCKS)});

    double rr = n, beta = 0;
    begin<<<blocks_for(n, THREADS), THREADS, 0, stream>>>(n, x, r, p);
    for (int k = 0; k < BENCH_CG_ITERATIONS; k++) {
        redirect<M><<<blocks, THREADS, 0, stream>>>(beta, r, p, next, pinned);
        CUDA_TRY(cudaStreamSynchronize(stream));
        std::swap(p, next);
        advance<M><<<blocks, THREADS, 0, stream>>>(rr / *pinned, p, x, r, pinned);
        CUDA_TRY(cudaStreamSynchronize(stream));
        beta = *pinned / rr;
        rr = *pinned;
    }
    on->result = rr;
    return launch_failure();
}

} // namespace cg

#endif
