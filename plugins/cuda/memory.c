/* CUDA's allocations and copies. With unified addressing, a CUdeviceptr is an ordinary address. */
#include "symbols.h"

#include <string.h>

static CUdeviceptr address_of(const void *pointer)
{
    return (CUdeviceptr)(uintptr_t)pointer;
}

vendor_result vendor_allocate(rq_memory_kind kind, size_t bytes, bool device_cached, void **out)
{
    (void)device_cached; /* NVIDIA's atomics hold across the device in any memory. */
    if (kind == RQ_MEMORY_PINNED) {
        return (vendor_result)driver.cuMemHostAlloc(out, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    }
    /* Not from the driver's pool, whose memory GPU-aware MPI cannot share. */
    CUdeviceptr address = 0;
    if (kind == RQ_MEMORY_DEVICE) {
        VENDOR_TRY(driver.cuMemAlloc(&address, bytes));
    } else {
        VENDOR_TRY(driver.cuMemAllocManaged(&address, bytes, CU_MEM_ATTACH_GLOBAL));
    }
    memcpy(out, &address, sizeof *out);
    return 0;
}

vendor_result vendor_deallocate(rq_memory_kind kind, void *pointer)
{
    return (vendor_result)(kind == RQ_MEMORY_PINNED ? driver.cuMemFreeHost(pointer)
                                                    : driver.cuMemFree(address_of(pointer)));
}

vendor_result vendor_pointer_kind(const void *pointer, rq_memory_kind *out)
{
    unsigned type = 0, managed = 0;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    void *values[] = {&type, &managed};
    VENDOR_TRY(driver.cuPointerGetAttributes(COUNT_OF(names), names, values, address_of(pointer)));
    *out = managed                        ? RQ_MEMORY_UNIFIED
           : type == CU_MEMORYTYPE_DEVICE ? RQ_MEMORY_DEVICE
           : type == CU_MEMORYTYPE_HOST   ? RQ_MEMORY_PINNED
                                          : RQ_MEMORY_ORDINARY;
    return 0;
}

vendor_result vendor_free_memory(size_t *bytes)
{
    size_t total = 0;
    return (vendor_result)driver.cuMemGetInfo(bytes, &total);
}

static CUresult device_at(int32_t place, CUdevice *out)
{
    *out = CU_DEVICE_CPU;
    return place == RQ_HOST ? CUDA_SUCCESS : driver.cuDeviceGet(out, place);
}

vendor_result vendor_advise(const void *pointer, size_t bytes, rq_advice advice, int32_t place, bool give)
{
    static const CUmem_advise codes[][2] = {
        [RQ_ADVICE_MOSTLY_READ] = {CU_MEM_ADVISE_UNSET_READ_MOSTLY, CU_MEM_ADVISE_SET_READ_MOSTLY},
        [RQ_ADVICE_PREFERRED_PLACE] = {CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION, CU_MEM_ADVISE_SET_PREFERRED_LOCATION},
        [RQ_ADVICE_ACCESSED_BY] = {CU_MEM_ADVISE_UNSET_ACCESSED_BY, CU_MEM_ADVISE_SET_ACCESSED_BY},
    };
    CUdevice device = 0;
    VENDOR_TRY(device_at(place, &device));
    return (vendor_result)driver.advise(address_of(pointer), bytes, codes[advice][give], device);
}

vendor_result vendor_prefetch(vendor_stream *stream, const void *pointer, size_t bytes, int32_t place)
{
    CUdevice device = 0;
    VENDOR_TRY(device_at(place, &device));
    return (vendor_result)driver.prefetch(address_of(pointer), bytes, device, (CUstream)stream);
}

vendor_result vendor_copy(vendor_stream *stream, void *to, const void *from, size_t bytes)
{
    return (vendor_result)driver.cuMemcpyAsync(address_of(to), address_of(from), bytes, (CUstream)stream);
}

vendor_result vendor_copy_rows(vendor_stream *stream, const rq_memory_copy *copy, bool to_host, bool from_host)
{
    (void)to_host, (void)from_host;
    const CUDA_MEMCPY2D rows = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = address_of(copy->from),
        .srcPitch = copy->from_pitch,
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = address_of(copy->to),
        .dstPitch = copy->to_pitch,
        .WidthInBytes = copy->row_bytes,
        .Height = copy->rows,
    };
    return (vendor_result)driver.cuMemcpy2DAsync(&rows, (CUstream)stream);
}

vendor_result vendor_fill(vendor_stream *stream, void *to, uint8_t byte, size_t bytes)
{
    return (vendor_result)driver.cuMemsetD8Async(address_of(to), byte, bytes, (CUstream)stream);
}
