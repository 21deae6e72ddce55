/* The cuda plugin's companion: CUB, on a private copy of the CUDA runtime that uses the current context. */
#include "dispatch.hpp"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>

namespace
{

/* Built for the same GPUs as the rest, so it tells whether they have code for this one. */
__global__ void probe_kernel()
{
}

struct library {
    using stream_type = cudaStream_t;

    /* Also clears the runtime's last error, which CUB would blame on its next launch. */
    static const char *describe(cudaError_t status)
    {
        if (status == cudaSuccess) {
            return nullptr;
        }
        cudaGetLastError();
        return cudaGetErrorString(status);
    }

    static const char *probe()
    {
        cudaFuncAttributes attributes;
        return describe(cudaFuncGetAttributes(&attributes, probe_kernel));
    }

    template <typename Item>
    static cudaError_t inclusive_sum(rq_algorithm_call &call, const Item *in, Item *out, cudaStream_t stream)
    {
        return cub::DeviceScan::InclusiveSum(call.scratch, call.scratch_bytes, in, out, call.count, stream);
    }

    template <typename Item>
    static cudaError_t exclusive_sum(rq_algorithm_call &call, const Item *in, Item *out, cudaStream_t stream)
    {
        return cub::DeviceScan::ExclusiveSum(call.scratch, call.scratch_bytes, in, out, call.count, stream);
    }

    template <typename Item>
    static cudaError_t select(rq_algorithm_call &call, const Item *in, Item *out, cudaStream_t stream)
    {
        /* CUB 3.0 counts its last tile's padding as selected, which overflows an int if nearly 2^31 items are. */
        if (call.count > INT32_MAX / 2) {
            return cudaErrorNotSupported;
        }
        return cub::DeviceSelect::Flagged(call.scratch, call.scratch_bytes, in, call.flags, out, call.selected,
                                          call.count, stream);
    }

    template <typename Item>
    static cudaError_t sort(rq_algorithm_call &call, const Item *in, Item *out, cudaStream_t stream)
    {
        return cub::DeviceRadixSort::SortKeys(call.scratch, call.scratch_bytes, in, out, call.count, 0,
                                              8 * sizeof(Item), stream);
    }

    template <typename Item>
    static cudaError_t sort_pairs(rq_algorithm_call &call, const Item *in, Item *out, cudaStream_t stream)
    {
        return cub::DeviceRadixSort::SortPairs(call.scratch, call.scratch_bytes, in, out, call.values_in,
                                               call.values_out, call.count, 0, 8 * sizeof(Item), stream);
    }
};

void *any_kernel()
{
    cudaFunction_t function = nullptr;
    return library::describe(cudaGetFuncBySymbol(&function, reinterpret_cast<const void *>(probe_kernel))) ? nullptr
                                                                                                           : function;
}

} // namespace

/* Older versions take some counts as an int, so there longer arrays are left to the portable kernels. */
gpu_companion rq_gpu_companion = {"CUB",          CUB_VERSION,        CUB_VERSION >= 300000 ? INT64_MAX : INT32_MAX / 2,
                                  library::probe, gpu_issue<library>, any_kernel};
