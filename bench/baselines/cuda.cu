/* The baselines for NVIDIA GPUs. Scratch memory, pinned memory and graphs are made once, outside the timed steps. */
#include "cuda_cg.cuh"
#include "cuda_support.cuh"

#include <cub/device/device_reduce.cuh>
#include <cuda.h>
#include <dlfcn.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

/* Far more than a reduction needs, which CUB checks. */
constexpr size_t SCRATCH_BYTES = 4 << 20;

void *scratch;
double *pinned;
int multiprocessors;
decltype(&cuLaunchKernel) launch_kernel;

/* ---- Loops ---- */

template <typename T, int THREADS>
__global__ void triad_kernel(int64_t n, T scalar, const T *__restrict__ x, const T *__restrict__ y, T *__restrict__ out)
{
    const int64_t first = int64_t(blockIdx.x) * (4 * THREADS) + threadIdx.x;
    if (first + 3 * THREADS < n) {
#pragma unroll
        for (int k = 0; k < 4 * THREADS; k += THREADS) {
            out[first + k] = x[first + k] + scalar * y[first + k];
        }
    } else {
        for (int64_t i = first; i < n; i += THREADS) {
            out[i] = x[i] + scalar * y[i];
        }
    }
}

template <typename T, int THREADS>
const char *triad(bench_operands *on)
{
    triad_kernel<T, THREADS><<<blocks_for(on->size, 4 * THREADS), THREADS, 0, stream_of(on)>>>(
        on->size, T(on->scalar), static_cast<const T *>(on->x), static_cast<const T *>(on->y),
        static_cast<T *>(on->out));
    return launch_failure();
}

/* A thread for each DEPTH points along z. The grid covers the boundary too, which keeps its rows aligned. */
template <int DEPTH>
__global__ void stencil_kernel(int n, const double *__restrict__ in, double *__restrict__ out)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int first = (blockIdx.z * blockDim.z + threadIdx.z) * DEPTH;
    if (x < 1 || x > n - 2 || y < 1 || y > n - 2) {
        return;
    }
#pragma unroll
    for (int z = first; z < first + DEPTH; z++) {
        if (z > 0 && z < n - 1) {
            const int at = (z * n + y) * n + x;
            out[at] =
                6.0 * in[at] - (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n]);
        }
    }
}

template <int X, int Y, int Z, int DEPTH>
const char *stencil(bench_operands *on)
{
    const dim3 grid(blocks_for(on->size, X), blocks_for(on->size, Y), blocks_for(on->size, Z * DEPTH));
    stencil_kernel<DEPTH><<<grid, dim3(X, Y, Z), 0, stream_of(on)>>>(int(on->size), static_cast<const double *>(on->x),
                                                                     static_cast<double *>(on->out));
    return launch_failure();
}

__global__ void transpose_kernel(int n, const float *__restrict__ in, float *__restrict__ out)
{
    __shared__ float tile[32][33];
    const int top = blockIdx.y * 32, left = blockIdx.x * 32, row = threadIdx.y, column = threadIdx.x;
    for (int k = 0; k < 32; k += 8) {
        tile[row + k][column] = in[(top + row + k) * n + left + column];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 8) {
        out[(left + row + k) * n + top + column] = tile[column][row + k];
    }
}

const char *transpose(bench_operands *on)
{
    const unsigned tiles = blocks_for(on->size, 32);
    transpose_kernel<<<dim3(tiles, tiles), dim3(32, 8), 0, stream_of(on)>>>(
        int(on->size), static_cast<const float *>(on->x), static_cast<float *>(on->out));
    return launch_failure();
}

/* ---- Reductions ---- */

/* No row has 2^31 items, so CUB can use its faster 32-bit offsets. */
template <typename Iterator>
const char *sum_to_host(bench_operands *on, Iterator items)
{
    size_t bytes = SCRATCH_BYTES;
    CUDA_TRY(cub::DeviceReduce::Sum(scratch, bytes, items, pinned, int(on->size), stream_of(on)));
    CUDA_TRY(cudaStreamSynchronize(stream_of(on)));
    on->result = *pinned;
    return nullptr;
}

const char *sum(bench_operands *on)
{
    return sum_to_host(on, static_cast<const double *>(on->x));
}

struct product {
    const double *x, *y;

    __host__ __device__ double operator()(int i) const
    {
        return x[i] * y[i];
    }
};

const char *dot(bench_operands *on)
{
    const product terms = {static_cast<const double *>(on->x), static_cast<const double *>(on->y)};
    return sum_to_host(on, thrust::make_transform_iterator(thrust::counting_iterator<int>(0), terms));
}

template <int BLOCKS_PER_MULTIPROCESSOR>
const char *conjugate_gradients(bench_operands *on)
{
    const unsigned blocks = BLOCKS_PER_MULTIPROCESSOR * multiprocessors;
    auto *dots = static_cast<cg::dot_products *>(scratch);
    switch (on->size) {
    case 24:
        return cg::solve<24>(on, blocks, dots, pinned);
    case 32:
        return cg::solve<32>(on, blocks, dots, pinned);
    case 64:
        return cg::solve<64>(on, blocks, dots, pinned);
    case 256:
        return cg::solve<256>(on, blocks, dots, pinned);
    default:
        return "its kernels are not built for this size";
    }
}

/* ---- Overheads ---- */

__global__ void empty_kernel()
{
}

const char *launch_empty(bench_operands *on)
{
    static cudaFunction_t function;
    if (!function) {
        CUDA_TRY(cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(empty_kernel)));
    }
    const CUresult status = launch_kernel(function, 1, 1, 1, 1, 1, 1, 0, stream_of(on), nullptr, nullptr);
    return status == CUDA_SUCCESS ? nullptr : "cuLaunchKernel failed";
}

const char *replay_empty(bench_operands *on)
{
    static cudaGraphExec_t launches;
    if (!launches) {
        const auto issue = [on] {
            for (int k = 0; k < BENCH_GRAPH_LAUNCHES; k++) {
                empty_kernel<<<1, 1, 0, stream_of(on)>>>();
            }
        };
        CUDA_TRY(record_graph(stream_of(on), issue, &launches));
    }
    CUDA_TRY(cudaGraphLaunch(launches, stream_of(on)));
    return nullptr;
}

const char *pool(bench_operands *on)
{
    static cudaMemPool_t driver_pool;
    if (!driver_pool) { /* By default it gives its memory back at every sync. */
        int device;
        uint64_t keep = UINT64_MAX;
        CUDA_TRY(cudaGetDevice(&device));
        CUDA_TRY(cudaDeviceGetDefaultMemPool(&driver_pool, device));
        CUDA_TRY(cudaMemPoolSetAttribute(driver_pool, cudaMemPoolAttrReleaseThreshold, &keep));
    }
    void *memory;
    CUDA_TRY(cudaMallocAsync(&memory, size_t(on->size), stream_of(on)));
    CUDA_TRY(cudaFreeAsync(memory, stream_of(on)));
    return nullptr;
}

const bench_baseline baselines[] = {
    {"triad-f64", "128 threads", triad<double, 128>},
    {"triad-f64", "256 threads", triad<double, 256>},
    {"triad-f64", "512 threads", triad<double, 512>},
    {"triad-f32", "128 threads", triad<float, 128>},
    {"triad-f32", "256 threads", triad<float, 256>},
    {"triad-f32", "512 threads", triad<float, 512>},
    {"stencil", "256x1x1", stencil<256, 1, 1, 1>},
    {"stencil", "128x2x1", stencil<128, 2, 1, 1>},
    {"stencil", "64x4x1", stencil<64, 4, 1, 1>},
    {"stencil", "64x2x2", stencil<64, 2, 2, 1>},
    {"stencil", "32x4x2", stencil<32, 4, 2, 1>},
    {"stencil", "32x4x4", stencil<32, 4, 4, 1>},
    {"stencil", "256x1x1, 4 points a thread", stencil<256, 1, 1, 4>},
    {"stencil", "128x2x1, 4 points a thread", stencil<128, 2, 1, 4>},
    {"stencil", "64x4x1, 4 points a thread", stencil<64, 4, 1, 4>},
    {"stencil", "32x8x1, 4 points a thread", stencil<32, 8, 1, 4>},
    {"transpose", "", transpose},
    {"sum", "", sum},
    {"dot", "", dot},
    {"cg", "1 block a multiprocessor", conjugate_gradients<1>},
    {"cg", "2 blocks a multiprocessor", conjugate_gradients<2>},
    {"cg", "4 blocks a multiprocessor", conjugate_gradients<4>},
    {"cg", "8 blocks a multiprocessor", conjugate_gradients<8>},
    {"cg", "24 blocks a multiprocessor", conjugate_gradients<24>},
    {"launch", "", launch_empty},
    {"graph", "", replay_empty},
    {"pool", "", pool},
    {},
};

} // namespace

const char *bench_load_baselines(int32_t device, const bench_baseline **out)
{
    CUDA_TRY(cudaSetDevice(device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_TRY(cudaMalloc(&scratch, SCRATCH_BYTES));
    CUDA_TRY(cudaMallocHost(&pinned, sizeof *pinned));

    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    launch_kernel = driver ? reinterpret_cast<decltype(launch_kernel)>(dlsym(driver, "cuLaunchKernel")) : nullptr;
    if (!launch_kernel) {
        return "the driver has no cuLaunchKernel";
    }
    *out = baselines;
    return nullptr;
}
