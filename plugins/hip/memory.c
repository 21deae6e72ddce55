/* HIP's allocations and copies. */
#include "symbols.h"

_Static_assert(sizeof(pointer_attributes) == sizeof(hipPointerAttribute_t), "hipPointerAttribute_t has changed");
_Static_assert(hipCpuDeviceId == RQ_HOST, "a place is passed on as it is");

/* The plugin gets past an invalid value in its own way. ROCm 7 would keep it for the user's next hipGetLastError. */
static hipError_t forget_invalid_value(hipError_t result)
{
    if (vendor_classify((vendor_result)result) == VENDOR_INVALID_VALUE) {
        (void)driver.hipGetLastError();
    }
    return result;
}

vendor_result vendor_allocate(rq_memory_kind kind, size_t bytes, void **out)
{
    void *pointer = NULL;
    const hipError_t result =
        kind == RQ_MEMORY_DEVICE ? driver.hipMalloc(&pointer, bytes)
        : kind == RQ_MEMORY_UNIFIED
            ? driver.hipMallocManaged(&pointer, bytes, hipMemAttachGlobal)
            : driver.hipHostMalloc(&pointer, bytes,
                                   hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent);
    VENDOR_TRY(forget_invalid_value(result));
    if (!pointer) {
        return hipErrorOutOfMemory;
    }
    *out = pointer;
    return 0;
}

vendor_result vendor_deallocate(rq_memory_kind kind, void *pointer)
{
    return (vendor_result)(kind == RQ_MEMORY_PINNED ? driver.hipHostFree(pointer) : driver.hipFree(pointer));
}

static rq_memory_kind kind_of_type(int type)
{
    static const rq_memory_kind rocm_5[] = {RQ_MEMORY_PINNED, RQ_MEMORY_DEVICE, RQ_MEMORY_DEVICE, RQ_MEMORY_UNIFIED};
    static const rq_memory_kind rocm_6[] = {RQ_MEMORY_ORDINARY, RQ_MEMORY_PINNED, RQ_MEMORY_DEVICE, RQ_MEMORY_UNIFIED};
    if ((unsigned)type >= COUNT_OF(rocm_6)) {
        return RQ_MEMORY_DEVICE; /* Whatever it is, the host must leave it to the runtime. */
    }
    return started_version < 600 ? rocm_5[type] : rocm_6[type];
}

vendor_result vendor_pointer_kind(const void *pointer, rq_memory_kind *out)
{
    pointer_attributes attributes = {0};
    const hipError_t result = forget_invalid_value(driver.describe_pointer(&attributes, pointer));
    if (result == hipErrorInvalidValue) { /* ROCm 5's answer for ordinary memory. */
        *out = RQ_MEMORY_ORDINARY;
        return 0;
    }
    VENDOR_TRY(result);
    *out = attributes.is_managed ? RQ_MEMORY_UNIFIED : kind_of_type(attributes.type);
    return 0;
}

vendor_result vendor_free_memory(size_t *bytes)
{
    size_t total = 0;
    return (vendor_result)driver.hipMemGetInfo(bytes, &total);
}

vendor_result vendor_advise(const void *pointer, size_t bytes, rq_advice advice, int32_t place, bool give)
{
    static const hipMemoryAdvise codes[][2] = {
        [RQ_ADVICE_MOSTLY_READ] = {hipMemAdviseUnsetReadMostly, hipMemAdviseSetReadMostly},
        [RQ_ADVICE_PREFERRED_PLACE] = {hipMemAdviseUnsetPreferredLocation, hipMemAdviseSetPreferredLocation},
        [RQ_ADVICE_ACCESSED_BY] = {hipMemAdviseUnsetAccessedBy, hipMemAdviseSetAccessedBy},
    };
    return (vendor_result)driver.hipMemAdvise(pointer, bytes, codes[advice][give], place);
}

vendor_result vendor_prefetch(vendor_stream *stream, const void *pointer, size_t bytes, int32_t place)
{
    return (vendor_result)driver.hipMemPrefetchAsync(pointer, bytes, place, (hipStream_t)stream);
}

vendor_result vendor_copy(vendor_stream *stream, void *to, const void *from, size_t bytes)
{
    return (vendor_result)driver.hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, (hipStream_t)stream);
}

vendor_result vendor_copy_rows(vendor_stream *stream, const rq_memory_copy *copy)
{
    const hipError_t result =
        driver.hipMemcpy2DAsync(copy->to, copy->to_pitch, copy->from, copy->from_pitch, copy->row_bytes, copy->rows,
                                hipMemcpyDefault, (hipStream_t)stream);
    return (vendor_result)forget_invalid_value(result);
}

vendor_result vendor_fill(vendor_stream *stream, void *to, uint8_t byte, size_t bytes)
{
    return (vendor_result)driver.hipMemsetAsync(to, byte, bytes, (hipStream_t)stream);
}
