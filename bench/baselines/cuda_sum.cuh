/* A sum over a grid of blocks of THREADS, in a fixed order, that the kernel which makes its terms also finishes. */
#ifndef RUNQ_BENCH_CUDA_SUM_CUH
#define RUNQ_BENCH_CUDA_SUM_CUH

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

} // namespace cg

#endif
