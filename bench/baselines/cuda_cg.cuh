/*
 * Conjugate gradients on the 7-point Poisson problem, fused as far as runq-cg is: two kernels, and A p never stored.
 * The kernel that makes a dot finishes it, in a fixed order, and the next reads it on the device. A solve is one graph.
 */
#ifndef RUNQ_BENCH_CUDA_CG_CUH
#define RUNQ_BENCH_CUDA_CG_CUH

#include "cuda_sum.cuh"
#include "cuda_support.cuh"

#include <algorithm>

namespace cg
{

/* Iterations read one r.r and write the other. */
struct dot_products {
    double r_dot_r[2], p_dot_ap;
};

/* Row i of A times p. The edge is a constant, so this costs no division. */
template <int M>
__device__ double laplacian(int i, const double *__restrict__ p)
{
    const unsigned x = unsigned(i) % M, y = unsigned(i) / M % M, z = unsigned(i) / (M * M);
    return 6 * p[i] - (x > 0 ? p[i - 1] : 0) - (x < M - 1 ? p[i + 1] : 0) - (y > 0 ? p[i - M] : 0) -
           (y < M - 1 ? p[i + M] : 0) - (z > 0 ? p[i - M * M] : 0) - (z < M - 1 ? p[i + M * M] : 0);
}

/* next = r + beta p, and next.(A next). A is symmetric, so the three higher neighbours stand for all six. */
template <int M>
__global__ void __launch_bounds__(THREADS) redirect(const double *__restrict__ r, const double *__restrict__ p,
                                                    double *__restrict__ next, dot_products *dots, int odd)
{
    const double beta = dots->r_dot_r[odd] / dots->r_dot_r[!odd];
    const auto direction = [=](bool inside, int i) { return (inside ? r[i] : 0) + beta * (inside ? p[i] : 0); };
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < M * M * M; i += gridDim.x * THREADS) {
        const unsigned x = unsigned(i) % M, y = unsigned(i) / M % M, z = unsigned(i) / (M * M);
        const double centre = direction(true, i);
        const double higher =
            direction(x < M - 1, i + 1) + direction(y < M - 1, i + M) + direction(z < M - 1, i + M * M);
        mine += centre * (6 * centre - 2 * higher);
        next[i] = centre;
    }
    publish_sum(mine, &dots->p_dot_ap);
}

/* x += alpha p, r -= alpha A p, and r.r. */
template <int M>
__global__ void __launch_bounds__(THREADS)
    advance(const double *__restrict__ p, double *__restrict__ x, double *__restrict__ r, dot_products *dots, int odd)
{
    const double alpha = dots->r_dot_r[odd] / dots->p_dot_ap;
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < M * M * M; i += gridDim.x * THREADS) {
        const double centre = p[i], solution = x[i];
        const double residual = r[i] - alpha * laplacian<M>(i, p);
        x[i] = solution + alpha * centre;
        r[i] = residual;
        mine += residual * residual;
    }
    publish_sum(mine, &dots->r_dot_r[!odd]);
}

__global__ void restart(int n, double *x, double *r, double *p, dot_products *dots)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < n) {
        x[i] = p[i] = 0;
        r[i] = 1;
    }
    if (i < 2) {
        dots->r_dot_r[i] = n;
    }
}

/* Issues the iterations from x = 0, and a copy of the last r.r. */
template <int M>
void issue_solve(cudaStream_t stream, unsigned blocks, double *vectors, dot_products *dots, double *pinned)
{
    constexpr int n = M * M * M;
    double *x = vectors, *r = x + n, *p = r + n, *next = p + n;
    restart<<<blocks_for(n, THREADS), THREADS, 0, stream>>>(n, x, r, p, dots);
    for (int k = 0; k < BENCH_CG_ITERATIONS; k++) {
        redirect<M><<<blocks, THREADS, 0, stream>>>(r, p, next, dots, k % 2);
        std::swap(p, next);
        advance<M><<<blocks, THREADS, 0, stream>>>(p, x, r, dots, k % 2);
    }
    cudaMemcpyAsync(pinned, &dots->r_dot_r[BENCH_CG_ITERATIONS % 2], sizeof *pinned, cudaMemcpyDeviceToHost, stream);
}

/* Solves on at most `most_blocks` blocks. `out` has room for four vectors. New operands get a new graph. */
template <int M>
const char *solve(bench_operands *on, unsigned most_blocks, dot_products *dots, double *pinned)
{
    static cudaGraphExec_t graph;
    static const void *graph_vectors;
    static unsigned graph_blocks;
    const cudaStream_t stream = stream_of(on);
    const unsigned blocks = std::min({blocks_for(M * M * M, THREADS), most_blocks, unsigned(MAX_BLOCKS)});
    if (graph_vectors != on->out || graph_blocks != blocks) {
        if (graph) {
            CUDA_TRY(cudaGraphExecDestroy(graph));
        }
        const auto issue = [=] { issue_solve<M>(stream, blocks, static_cast<double *>(on->out), dots, pinned); };
        CUDA_TRY(record_graph(stream, issue, &graph));
        graph_vectors = on->out;
        graph_blocks = blocks;
    }
    CUDA_TRY(cudaGraphLaunch(graph, stream));
    CUDA_TRY(cudaStreamSynchronize(stream));
    on->result = *pinned;
    return launch_failure();
}

} // namespace cg

#endif
