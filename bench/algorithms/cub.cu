/* CUB, called directly. Its scratch is made once. No row has 2^31 items, so a scan or select may count in 32 bits. */
#include "baselines/cuda_support.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace
{

void *scratch;
size_t scratch_bytes;

/* Runs call(scratch, bytes), after a query and an allocation only if the size is new. */
template <typename Call>
const char *with_scratch(const bench_operands *on, Call call)
{
    static int64_t sized_for = -1;
    if (sized_for != on->size) {
        size_t needed = 0;
        CUDA_TRY(call(nullptr, needed));
        if (needed > scratch_bytes) {
            CUDA_TRY(cudaFree(scratch));
            CUDA_TRY(cudaMalloc(&scratch, needed));
            scratch_bytes = needed;
        }
        sized_for = on->size;
    }
    size_t bytes = scratch_bytes;
    CUDA_TRY(call(scratch, bytes));
    return nullptr;
}

template <typename T>
const char *scan(bench_operands *on)
{
    return with_scratch(on, [on](void *memory, size_t &bytes) {
        return cub::DeviceScan::InclusiveSum(memory, bytes, static_cast<const T *>(on->x), static_cast<T *>(on->out),
                                             int(on->size), stream_of(on));
    });
}

const char *select_flagged(bench_operands *on)
{
    return with_scratch(on, [on](void *memory, size_t &bytes) {
        return cub::DeviceSelect::Flagged(memory, bytes, static_cast<const double *>(on->x),
                                          static_cast<const uint8_t *>(on->y), static_cast<double *>(on->out),
                                          static_cast<int64_t *>(on->out) + on->size, int(on->size), stream_of(on));
    });
}

/* With a count of 64 bits, as on runq's route: CUB sorts faster that way. */
const char *sort(bench_operands *on)
{
    return with_scratch(on, [on](void *memory, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(memory, bytes, static_cast<const uint32_t *>(on->x),
                                              static_cast<uint32_t *>(on->out), on->size, 0, 32, stream_of(on));
    });
}

const bench_baseline baselines[] = {
    {"scan-i64", "", scan<int64_t>},
    {"scan-f64", "", scan<double>},
    {"select-f64", "", select_flagged},
    {"sort-u32", "", sort},
    {},
};

} // namespace

const char *bench_load_baselines(int32_t device, const bench_baseline **out)
{
    CUDA_TRY(cudaSetDevice(device));
    *out = baselines;
    return nullptr;
}
