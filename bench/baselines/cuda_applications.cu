/* Applications' kernels in CUDA. The file is built with fast math, which changes none that works in double. */
#include "cuda_support.cuh"
#include "formulas.h"

namespace
{

int multiprocessors;
double *pinned;

/* ---- A sum that the host waits for ---- */

__device__ double total; /* Zero between steps. */

/* The first lane gets the sum. */
__device__ double sum_over_warp(double mine)
{
    for (int distance = 16; distance > 0; distance /= 2) {
        mine += __shfl_down_sync(~0U, mine, distance);
    }
    return mine;
}

template <int THREADS>
__device__ void add_to_total(double mine)
{
    __shared__ double warps[THREADS / 32];
    mine = sum_over_warp(mine);
    if (threadIdx.x % 32 == 0) {
        warps[threadIdx.x / 32] = mine;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int k = 1; k < THREADS / 32; k++) {
            mine += warps[k];
        }
        atomicAdd(&total, mine);
    }
}

__global__ void move_total(double *out)
{
    *out = total;
    total = 0;
}

const char *fetch_total(bench_operands *on)
{
    move_total<<<1, 1, 0, stream_of(on)>>>(pinned);
    CUDA_TRY(cudaStreamSynchronize(stream_of(on)));
    on->result = *pinned;
    return launch_failure();
}

/* ---- Particles ---- */

/* A thread takes ITEMS probes, which share its loads of the atoms. */
template <int ITEMS, int THREADS>
__global__ void __launch_bounds__(THREADS) dock_kernel(int n, const bench_atom *__restrict__ probes, int count,
                                                       const bench_atom *__restrict__ atoms, float *__restrict__ out)
{
    const int first = blockIdx.x * (ITEMS * THREADS) + threadIdx.x;
    bench_atom mine[ITEMS];
    float energies[ITEMS] = {};
    for (int i = 0; i < ITEMS; i++) {
        mine[i] = probes[min(first + i * THREADS, n - 1)];
    }
    for (int k = 0; k < count; k++) {
        const bench_atom atom = atoms[k];
        for (int i = 0; i < ITEMS; i++) {
            energies[i] += bench_docking_energy(mine[i].x, mine[i].y, mine[i].z, mine[i].charge, &atom);
        }
    }
    for (int i = 0; i < ITEMS; i++) {
        if (first + i * THREADS < n) {
            out[first + i * THREADS] = energies[i];
        }
    }
}

template <int ITEMS, int THREADS>
const char *dock(bench_operands *on)
{
    dock_kernel<ITEMS, THREADS><<<blocks_for(on->size, ITEMS * THREADS), THREADS, 0, stream_of(on)>>>(
        int(on->size), static_cast<const bench_atom *>(on->x), on->width, static_cast<const bench_atom *>(on->y),
        static_cast<float *>(on->out));
    return launch_failure();
}

/* The lists of neighbours are interleaved. */
template <int THREADS>
__global__ void __launch_bounds__(THREADS)
    forces_kernel(int n, const bench_vector *__restrict__ atoms, const int32_t *__restrict__ counts,
                  const int32_t *__restrict__ neighbours, bench_vector *__restrict__ forces)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    double energy = 0;
    if (i < n) {
        bench_vector force = {};
        energy = bench_add_forces(atoms[i], atoms, &neighbours[i], counts[i], n, &force);
        forces[i] = force;
    }
    add_to_total<THREADS>(energy);
}

template <int THREADS>
const char *find_forces(bench_operands *on)
{
    forces_kernel<THREADS><<<blocks_for(on->size, THREADS), THREADS, 0, stream_of(on)>>>(
        int(on->size), static_cast<const bench_vector *>(on->x), on->extents, on->indices,
        static_cast<bench_vector *>(on->out));
    return fetch_total(on);
}

/* A thread loads ITEMS particles before it deposits one. */
template <int ITEMS>
__global__ void deposit_kernel(int n, double charge, const double *__restrict__ x, const double *__restrict__ y,
                               double *__restrict__ mesh)
{
    __shared__ double copy[BENCH_CELLS];
    for (int cell = threadIdx.x; cell < BENCH_CELLS; cell += blockDim.x) {
        copy[cell] = 0;
    }
    __syncthreads();
    const int stride = gridDim.x * blockDim.x;
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    for (; p + (ITEMS - 1) * stride < n; p += ITEMS * stride) {
        int cells[ITEMS];
        for (int k = 0; k < ITEMS; k++) {
            cells[k] = bench_cell(x[p + k * stride], y[p + k * stride]);
        }
        for (int k = 0; k < ITEMS; k++) {
            atomicAdd(&copy[cells[k]], charge);
        }
    }
    for (; p < n; p += stride) {
        atomicAdd(&copy[bench_cell(x[p], y[p])], charge);
    }
    __syncthreads();
    for (int cell = threadIdx.x; cell < BENCH_CELLS; cell += blockDim.x) {
        atomicAdd(&mesh[cell], copy[cell]);
    }
}

template <int ITEMS, int THREADS, int BLOCKS_PER_MULTIPROCESSOR>
const char *deposit(bench_operands *on)
{
    CUDA_TRY(cudaMemsetAsync(on->out, 0, BENCH_CELLS * sizeof(double), stream_of(on)));
    deposit_kernel<ITEMS><<<BLOCKS_PER_MULTIPROCESSOR * multiprocessors, THREADS, 0, stream_of(on)>>>(
        int(on->size), on->scalar, static_cast<const double *>(on->x), static_cast<const double *>(on->y),
        static_cast<double *>(on->out));
    return launch_failure();
}

/* ---- Matrices ---- */

template <int UNROLL>
__global__ void csr_kernel(int rows, const int32_t *__restrict__ starts, const int32_t *__restrict__ columns,
                           const double *__restrict__ values, const double *__restrict__ x, double *__restrict__ out)
{
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) {
        return;
    }
    double sum = 0;
#pragma unroll UNROLL
    for (int k = starts[row] + threadIdx.x; k < starts[row + 1]; k += 32) {
        sum += values[k] * x[columns[k]];
    }
    sum = sum_over_warp(sum);
    if (threadIdx.x == 0) {
        out[row] = sum;
    }
}

template <int WARPS, int UNROLL>
const char *csr(bench_operands *on)
{
    csr_kernel<UNROLL><<<blocks_for(on->size, WARPS), dim3(32, WARPS), 0, stream_of(on)>>>(
        int(on->size), on->extents, on->indices, static_cast<const double *>(on->x), static_cast<const double *>(on->y),
        static_cast<double *>(on->out));
    return launch_failure();
}

template <int BLOCKS_PER_MULTIPROCESSOR>
__global__ void __launch_bounds__(BENCH_TILE_THREADS, BLOCKS_PER_MULTIPROCESSOR)
    sgemm_kernel(int n, int depth, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c)
{
    __shared__ bench_slices slices;
    const int top = blockIdx.y * BENCH_TILE, left = blockIdx.x * BENCH_TILE;
    bench_patch patch = {};
    for (int k = 0; k < depth; k += BENCH_SLICE) {
        bench_load_slices(threadIdx.x, &a[top * depth + k], depth, &b[k * n + left], n, &slices);
        __syncthreads();
        bench_multiply_slices(threadIdx.x, &slices, &patch);
        __syncthreads();
    }
    bench_store_patch(threadIdx.x, &patch, &c[top * n + left], n);
}

template <int BLOCKS_PER_MULTIPROCESSOR>
const char *sgemm(bench_operands *on)
{
    const unsigned tiles = blocks_for(on->size, BENCH_TILE);
    sgemm_kernel<BLOCKS_PER_MULTIPROCESSOR><<<dim3(tiles, tiles), BENCH_TILE_THREADS, 0, stream_of(on)>>>(
        int(on->size), on->width, static_cast<const float *>(on->x), static_cast<const float *>(on->y),
        static_cast<float *>(on->out));
    return launch_failure();
}

template <int ORDER>
__global__ void elements_kernel(int n, const double *__restrict__ d, const double *__restrict__ u,
                                double *__restrict__ v)
{
    const int element = blockIdx.x * blockDim.x + threadIdx.x;
    if (element < n) {
        double half[ORDER * ORDER];
        bench_small_product(ORDER, d, &u[element * ORDER * ORDER], half);
        bench_small_product(ORDER, half, d, &v[element * ORDER * ORDER]);
    }
}

/* The order is 4 or 8. */
template <int THREADS>
const char *elements(bench_operands *on)
{
    const auto kernel = on->width == 4 ? elements_kernel<4> : elements_kernel<8>;
    kernel<<<blocks_for(on->size, THREADS), THREADS, 0, stream_of(on)>>>(
        int(on->size), static_cast<const double *>(on->x), static_cast<const double *>(on->y),
        static_cast<double *>(on->out));
    return launch_failure();
}

/* ---- Functions ---- */

template <int THREADS>
__global__ void __launch_bounds__(THREADS)
    search_kernel(int n, const double *__restrict__ keys, const int32_t *__restrict__ counts,
                  const double *__restrict__ tables, int32_t length)
{
    const int i = blockIdx.x * THREADS + threadIdx.x;
    add_to_total<THREADS>(i < n ? bench_look_up(keys[i], tables, counts[i], length) : 0);
}

template <int THREADS>
const char *search(bench_operands *on)
{
    search_kernel<THREADS><<<blocks_for(on->size, THREADS), THREADS, 0, stream_of(on)>>>(
        int(on->size), static_cast<const double *>(on->x), on->extents, static_cast<const double *>(on->y), on->width);
    return fetch_total(on);
}

template <bool IS_SINE, int ITEMS>
const char *function_of_each(bench_operands *on)
{
    const auto *x = static_cast<const double *>(on->x);
    const double scale = on->scalar;
    tabulate<ITEMS>(on, on->size, on->out,
                    [=] __device__(int i) { return IS_SINE ? sin(scale * x[i]) : exp(scale * x[i]); });
    return launch_failure();
}

const bench_baseline baselines[] = {
    {"docking", "1 probe a thread", dock<1, 256>},
    {"docking", "2 probes a thread", dock<2, 128>},
    {"docking", "4 probes a thread", dock<4, 64>},
    {"lennard-jones", "128 threads", find_forces<128>},
    {"lennard-jones", "256 threads", find_forces<256>},
    {"lennard-jones", "512 threads", find_forces<512>},
    {"deposit", "512 threads", deposit<1, 512, 4>},
    {"deposit", "1024 threads", deposit<1, 1024, 2>},
    {"deposit", "512 threads, 4 items at a time", deposit<4, 512, 4>},
    {"deposit", "1024 threads, 4 items at a time", deposit<4, 1024, 2>},
    {"csr", "4 rows a block", csr<4, 1>},
    {"csr", "8 rows a block", csr<8, 1>},
    {"csr", "16 rows a block", csr<16, 1>},
    {"csr", "4 rows a block, unrolled", csr<4, 4>},
    {"csr", "8 rows a block, unrolled", csr<8, 4>},
    {"sgemm", "1 block a multiprocessor", sgemm<1>},
    {"sgemm", "2 blocks a multiprocessor", sgemm<2>},
    {"elements", "64 threads", elements<64>},
    {"elements", "128 threads", elements<128>},
    {"elements", "256 threads", elements<256>},
    {"search", "128 threads", search<128>},
    {"search", "256 threads", search<256>},
    {"exp", "1 item a thread", function_of_each<false, 1>},
    {"exp", "2 items a thread", function_of_each<false, 2>},
    {"exp", "4 items a thread", function_of_each<false, 4>},
    {"sin", "1 item a thread", function_of_each<true, 1>},
    {"sin", "2 items a thread", function_of_each<true, 2>},
    {"sin", "4 items a thread", function_of_each<true, 4>},
    {},
};

} // namespace

const char *bench_load_baselines(int32_t device, const bench_baseline **out)
{
    CUDA_TRY(cudaSetDevice(device));
    CUDA_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    CUDA_TRY(cudaMallocHost(&pinned, sizeof *pinned));
    *out = baselines;
    return nullptr;
}
