/* What the CUDA baselines share. */
#ifndef RUNQ_BENCH_CUDA_SUPPORT_CUH
#define RUNQ_BENCH_CUDA_SUPPORT_CUH

#include "baseline.h"

#include <cuda_runtime.h>

/* Returns the message of a call that fails, as a baseline's step does. */
#define CUDA_TRY(call)                          \
    do {                                        \
        const cudaError_t status_ = (call);     \
        if (status_ != cudaSuccess) {           \
            return cudaGetErrorString(status_); \
        }                                       \
    } while (0)

/* The queue's stream. */
inline cudaStream_t stream_of(const bench_operands *on)
{
    return static_cast<cudaStream_t>(on->stream);
}

/* How a step that launched a kernel ends. */
inline const char *launch_failure()
{
    CUDA_TRY(cudaGetLastError());
    return nullptr;
}

/* Makes a graph of what issue() puts on the stream. */
template <typename Issue>
cudaError_t record_graph(cudaStream_t stream, Issue issue, cudaGraphExec_t *out)
{
    cudaGraph_t captured;
    cudaError_t status = cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
    if (status == cudaSuccess) {
        issue();
        status = cudaStreamEndCapture(stream, &captured);
    }
    if (status == cudaSuccess) {
        status = cudaGraphInstantiateWithFlags(out, captured, 0);
        cudaGraphDestroy(captured);
    }
    return status;
}

/* The blocks that cover `count` items. */
inline unsigned blocks_for(int64_t count, int64_t per_block)
{
    return static_cast<unsigned>((count + per_block - 1) / per_block);
}

/* A thread works out all its ITEMS before it stores one, so that their loads overlap whatever may alias. */
template <int ITEMS, int THREADS, typename Item>
__global__ void __launch_bounds__(THREADS) tabulate_kernel(int n, double *out, Item item)
{
    const int first = blockIdx.x * (ITEMS * THREADS) + threadIdx.x;
    if (first + (ITEMS - 1) * THREADS < n) {
        double values[ITEMS];
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            values[k] = item(first + k * THREADS);
        }
#pragma unroll
        for (int k = 0; k < ITEMS; k++) {
            out[first + k * THREADS] = values[k];
        }
    } else if (ITEMS > 1) {
#pragma unroll 1
        for (int i = first; i < n; i += THREADS) {
            out[i] = item(i);
        }
    }
}

/* Launches out[i] = item(i) for n items. */
template <int ITEMS, int THREADS = 256, typename Item>
void tabulate(const bench_operands *on, int64_t n, void *out, Item item)
{
    tabulate_kernel<ITEMS, THREADS>
        <<<blocks_for(n, ITEMS * THREADS), THREADS, 0, stream_of(on)>>>(int(n), static_cast<double *>(out), item);
}

#endif
