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

static hipError_t allocate_unified(size_t bytes, bool device_cached, void **out)
{
    hipError_t result = driver.hipMallocManaged(out, bytes, hipMemAttachGlobal);
    if (result != hipSuccess || !*out || !device_cached) {
        return result;
    }
    int device = 0;
    result = driver.hipGetDevice(&device);
    if (result == hipSuccess) {
        result = driver.advise(*out, bytes, hipMemAdviseSetCoarseGrain, device);
    }
    if (result != hipSuccess) {
        (void)driver.hipFree(*out);
    }
    return result;
}

/* AMD calls memory that the device caches coarse-grained or non-coherent. Device memory is that anyway. */
vendor_result vendor_allocate(rq_memory_kind kind, size_t bytes, bool device_cached, void **out)
{
    void *pointer = NULL;
    hipError_t result = hipSuccess;
    if (kind == RQ_MEMORY_DEVICE) {
        result = driver.hipMalloc(&pointer, bytes);
    } else if (kind == RQ_MEMORY_UNIFIED) {
        result = allocate_unified(bytes, device_cached, &pointer);
    } else {
        const unsigned grain = device_cached ? hipHostMallocNonCoherent : hipHostMallocCoherent;
        result = driver.hipHostMalloc(&pointer, bytes, hipHostMallocPortable | hipHostMallocMapped | grain);
    }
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
    return (vendor_result)driver.advise(pointer, bytes, codes[advice][give], place);
}

vendor_result vendor_prefetch(vendor_stream *stream, const void *pointer, size_t bytes, int32_t place)
{
    return (vendor_result)driver.hipMemPrefetchAsync(pointer, bytes, place, (hipStream_t)stream);
}

vendor_result vendor_copy(vendor_stream *stream, void *to, const void *from, size_t bytes)
{
    return (vendor_result)driver.hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, (hipStream_t)stream);
}

/* Left to find the direction, ROCm 5.6 to 6.0 adds an inner pointer's offset twice in pinned and unified memory. */
vendor_result vendor_copy_rows(vendor_stream *stream, const rq_memory_copy *copy, bool to_host, bool from_host)
{
    static const hipMemcpyKind directions[2][2] = {{hipMemcpyDeviceToDevice, hipMemcpyDeviceToHost},
                                                   {hipMemcpyHostToDevice, hipMemcpyHostToHost}};
    const hipError_t result =
        driver.hipMemcpy2DAsync(copy->to, copy->to_pitch, copy->from, copy->from_pitch, copy->row_bytes, copy->rows,
                                directions[from_host][to_host], (hipStream_t)stream);
    return (vendor_result)forget_invalid_value(result);
}

vendor_result vendor_fill(vendor_stream *stream, void *to, uint8_t byte, size_t bytes)
{
    return (vendor_result)driver.hipMemsetAsync(to, byte, bytes, (hipStream_t)stream);
}
