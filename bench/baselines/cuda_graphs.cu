/* The baselines that are chains of plain kernels, in a stream or a CUDA graph. */
#include "cuda_sum.cuh"
#include "cuda_support.cuh"
#include "formulas.h"

#include <algorithm>
#include <cstring>

namespace
{

using cg::THREADS;

int multiprocessors;

/* Puts a step's kernels on the stream. */
using chain = void(const bench_operands *on);

template <chain ISSUE>
const char *in_stream(bench_operands *on)
{
    ISSUE(on);
    return launch_failure();
}

/* New operands get a new graph. */
template <chain ISSUE>
const char *in_graph(bench_operands *on)
{
    static cudaGraphExec_t graph;
    static bench_operands recorded;
    if (std::memcmp(&recorded, on, sizeof recorded) != 0) {
        if (graph) {
            CUDA_TRY(cudaGraphExecDestroy(graph));
        }
        const auto issue = [on] { ISSUE(on); };
        CUDA_TRY(record_graph(stream_of(on), issue, &graph));
        std::memcpy(&recorded, on, sizeof recorded);
    }
    CUDA_TRY(cudaGraphLaunch(graph, stream_of(on)));
    return nullptr;
}

template <int ITEMS, int BLOCK>
void sweeps(const bench_operands *on)
{
    auto *in = static_cast<const double *>(on->x);
    for (int k = 0; k < BENCH_SWEEPS; k++) {
        double *out = k % 2 ? static_cast<double *>(on->out) : on->temporaries[0];
        tabulate<ITEMS, BLOCK>(on, on->size, out, [=] __device__(int i) { return bench_smoothed(&in[i]); });
        in = out;
    }
}

template <int ITEMS>
void pointwise(const bench_operands *on)
{
    const auto *x = static_cast<const double *>(on->x), *y = static_cast<const double *>(on->y);
    double *u = on->temporaries[0], *v = on->temporaries[1];
    const double scalar = on->scalar;
    tabulate<ITEMS>(on, on->size, u, [=] __device__(int i) { return x[i] + scalar * y[i]; });
    tabulate<ITEMS>(on, on->size, v, [=] __device__(int i) { return u[i] * x[i]; });
    tabulate<ITEMS>(on, on->size, on->out, [=] __device__(int i) { return v[i] + scalar * y[i]; });
}

/* ---- Textbook conjugate gradients ---- */

__global__ void __launch_bounds__(THREADS) start_solve(int n, const double *__restrict__ b, double *__restrict__ x,
                                                       double *__restrict__ r, double *__restrict__ p, double *r_dot_r)
{
    double mine = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        x[i] = 0;
        r[i] = p[i] = b[i];
        mine += b[i] * b[i];
    }
    cg::publish_sum(mine, r_dot_r);
}

template <typename Term>
__global__ void __launch_bounds__(THREADS) add_up(int n, double *result, Term term)
{
    double mine = 0;
#pragma unroll 4
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        mine += term(i);
    }
    cg::publish_sum(mine, result);
}

/* A p, and p.(A p). */
__global__ void __launch_bounds__(THREADS)
    apply_and_dot(int n, unsigned edge, const double *__restrict__ p, double *__restrict__ ap, double *p_dot_ap)
{
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        const double product = bench_laplacian(i, edge, p);
        mine += p[i] * product;
        ap[i] = product;
    }
    cg::publish_sum(mine, p_dot_ap);
}

/* x += alpha p, r -= alpha A p, and r.r. */
__global__ void __launch_bounds__(THREADS)
    update_and_dot(int n, const double *r_dot_r, const double *p_dot_ap, const double *__restrict__ p,
                   const double *__restrict__ ap, double *__restrict__ x, double *__restrict__ r, double *new_r_dot_r)
{
    const double alpha = *r_dot_r / *p_dot_ap;
    double mine = 0;
#pragma unroll 2
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        const double solution = x[i] + alpha * p[i], residual = r[i] - alpha * ap[i];
        x[i] = solution;
        r[i] = residual;
        mine += residual * residual;
    }
    cg::publish_sum(mine, new_r_dot_r);
}

/* A kernel that makes a dot has up to BLOCKS blocks for each multiprocessor, and any other ITEMS for each thread. */
template <bool IS_FUSED, int ITEMS, int BLOCKS>
void solve(const bench_operands *on)
{
    const unsigned edge = unsigned(on->size);
    const int n = int(edge * edge * edge);
    const int blocks = std::min({int(blocks_for(n, THREADS)), BLOCKS * multiprocessors, int(cg::MAX_BLOCKS)});
    const cudaStream_t stream = stream_of(on);
    double *x = static_cast<double *>(on->out), *r = on->temporaries[0], *p = on->temporaries[1];
    double *ap = on->temporaries[2], *r_dot_r = &on->scalars[BENCH_R_DOT_R], *p_dot_ap = &on->scalars[BENCH_P_DOT_AP];

    start_solve<<<blocks, THREADS, 0, stream>>>(n, static_cast<const double *>(on->x), x, r, p, r_dot_r);
    for (int k = 0; k < BENCH_CG_ITERATIONS; k++) {
        double *before = &r_dot_r[k % 2], *after = &r_dot_r[1 - k % 2];
        if (IS_FUSED) {
            apply_and_dot<<<blocks, THREADS, 0, stream>>>(n, edge, p, ap, p_dot_ap);
            update_and_dot<<<blocks, THREADS, 0, stream>>>(n, before, p_dot_ap, p, ap, x, r, after);
        } else {
            tabulate<ITEMS>(on, n, ap, [=] __device__(int i) { return bench_laplacian(i, edge, p); });
            add_up<<<blocks, THREADS, 0, stream>>>(n, p_dot_ap, [=] __device__(int i) { return p[i] * ap[i]; });
            tabulate<ITEMS>(on, n, x, [=] __device__(int i) { return x[i] + *before / *p_dot_ap * p[i]; });
            tabulate<ITEMS>(on, n, r, [=] __device__(int i) { return r[i] - *before / *p_dot_ap * ap[i]; });
            add_up<<<blocks, THREADS, 0, stream>>>(n, after, [=] __device__(int i) { return r[i] * r[i]; });
        }
        tabulate<ITEMS>(on, n, p, [=] __device__(int i) { return r[i] + *after / *before * p[i]; });
    }
}

const bench_baseline baselines[] = {
    {"sweeps-queue", "1 item a thread", in_stream<sweeps<1, 256>>},
    {"sweeps-queue", "4 items a thread", in_stream<sweeps<4, 256>>},
    {"sweeps", "1 item a thread", in_graph<sweeps<1, 256>>},
    {"sweeps", "1 item a thread, 1024 threads", in_graph<sweeps<1, 1024>>},
    {"sweeps", "2 items a thread", in_graph<sweeps<2, 256>>},
    {"sweeps", "4 items a thread", in_graph<sweeps<4, 256>>},
    {"pointwise", "1 item a thread", in_graph<pointwise<1>>},
    {"pointwise", "2 items a thread", in_graph<pointwise<2>>},
    {"pointwise", "4 items a thread", in_graph<pointwise<4>>},
    {"cg-six", "1 item a thread, dots on 4 blocks a multiprocessor", in_graph<solve<false, 1, 4>>},
    {"cg-six", "2 items a thread, dots on 8 blocks a multiprocessor", in_graph<solve<false, 2, 8>>},
    {"cg-six", "4 items a thread, dots on 4 blocks a multiprocessor", in_graph<solve<false, 4, 4>>},
    {"cg-six", "4 items a thread, dots on 8 blocks a multiprocessor", in_graph<solve<false, 4, 8>>},
    {"cg-three", "1 item a thread, dots on 4 blocks a multiprocessor", in_graph<solve<true, 1, 4>>},
    {"cg-three", "2 items a thread, dots on 8 blocks a multiprocessor", in_graph<solve<true, 2, 8>>},
    {"cg-three", "4 items a thread, dots on 8 blocks a multiprocessor", in_graph<solve<true, 4, 8>>},
    {"cg-three", "4 items a thread, dots on 24 blocks a multiprocessor", in_graph<solve<true, 4, 24>>},
    {},
};

} // namespace

const char *bench_load_baselines(int32_t device, const bench_baseline **out)
{
    CUDA_TRY(cudaSetDevice(device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    *out = baselines;
    return nullptr;
}
