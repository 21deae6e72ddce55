/* The hip plugin's companion: rocPRIM. */
#include "dispatch.hpp"

#include <hip/hip_runtime.h>

#include <rocprim/rocprim.hpp>

namespace
{

struct library {
    using stream_type = hipStream_t;

    static const char *describe(hipError_t status)
    {
        return status == hipSuccess ? nullptr : hipGetErrorString(status);
    }

    /* The plugin has checked the targets before it opened the companion. */
    static const char *probe()
    {
        return nullptr;
    }

    template <typename Item>
    static hipError_t inclusive_sum(rq_algorithm_call &call, const Item *in, Item *out, hipStream_t stream)
    {
        return rocprim::inclusive_scan(call.scratch, call.scratch_bytes, in, out, size_t(call.count),
                                       rocprim::plus<Item>(), stream);
    }

    template <typename Item>
    static hipError_t exclusive_sum(rq_algorithm_call &call, const Item *in, Item *out, hipStream_t stream)
    {
        return rocprim::exclusive_scan(call.scratch, call.scratch_bytes, in, out, Item(0), size_t(call.count),
                                       rocprim::plus<Item>(), stream);
    }

    template <typename Item>
    static hipError_t select(rq_algorithm_call &call, const Item *in, Item *out, hipStream_t stream)
    {
        const auto flags = rocprim::make_transform_iterator(call.flags, is_set());
        return rocprim::select(call.scratch, call.scratch_bytes, in, flags, out, call.selected, size_t(call.count),
                               stream);
    }

    template <typename Item>
    static hipError_t sort(rq_algorithm_call &call, const Item *in, Item *out, hipStream_t stream)
    {
        return rocprim::radix_sort_keys(call.scratch, call.scratch_bytes, in, out, unsigned(call.count), 0,
                                        8 * sizeof(Item), stream);
    }

    template <typename Item>
    static hipError_t sort_pairs(rq_algorithm_call &call, const Item *in, Item *out, hipStream_t stream)
    {
        return rocprim::radix_sort_pairs(call.scratch, call.scratch_bytes, in, out, call.values_in, call.values_out,
                                         unsigned(call.count), 0, 8 * sizeof(Item), stream);
    }

    struct is_set {
        __host__ __device__ bool operator()(uint8_t flag) const
        {
            return flag != 0;
        }
    };
};

/* rocPRIM blames its launches for the thread's last error, which an earlier call of the shared runtime may have set. */
const char *issue(rq_algorithm_call *call, void *native_stream)
{
    static_cast<void>(hipGetLastError());
    return gpu_issue<library>(call, native_stream);
}

} // namespace

/* Some versions count in 32 bits, so longer arrays are left to the portable kernels. */
gpu_companion rq_gpu_companion = {"rocPRIM", ROCPRIM_VERSION, INT32_MAX / 2, library::probe, issue, nullptr};
