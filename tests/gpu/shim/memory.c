/* The shim's memory. */
#include "shim.h"

/* For the tests: how many pinned and unified allocations were made coarse-grained. */
__attribute__((visibility("default"))) atomic_int shim_coarse_allocations;

hipError_t hipMalloc(void **ptr, size_t size)
{
    return FORWARD(driver.cuMemAlloc((CUdeviceptr *)ptr, size));
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags)
{
    if (!(flags & (hipHostMallocCoherent | hipHostMallocNonCoherent))) { /* A variable would then choose. */
        return shim_result(hipErrorNotSupported);
    }
    shim_coarse_allocations += (flags & hipHostMallocNonCoherent) != 0;
    return FORWARD(driver.cuMemHostAlloc(ptr, size, flags & (hipHostMallocPortable | hipHostMallocMapped)));
}

hipError_t hipMallocManaged(void **dev_ptr, size_t size, unsigned flags)
{
    return FORWARD(driver.cuMemAllocManaged((CUdeviceptr *)dev_ptr, size, flags));
}

hipError_t hipFree(void *ptr)
{
    return FORWARD(driver.cuMemFree((CUdeviceptr)ptr));
}

hipError_t hipHostFree(void *ptr)
{
    return FORWARD(driver.cuMemFreeHost(ptr));
}

hipError_t hipMemGetInfo(size_t *free, size_t *total)
{
    return FORWARD(driver.cuMemGetInfo(free, total));
}

hipError_t hipMemAdvise(const void *dev_ptr, size_t count, hipMemoryAdvise advice, int device)
{
    if (advice == hipMemAdviseSetCoarseGrain) {
        shim_coarse_allocations++;
        return shim_result(hipSuccess);
    }
    return FORWARD(driver.advise((CUdeviceptr)dev_ptr, count, (CUmem_advise)advice, device));
}

hipError_t hipMemPrefetchAsync(const void *dev_ptr, size_t count, int device, hipStream_t stream)
{
    return FORWARD(driver.prefetch((CUdeviceptr)dev_ptr, count, device, (CUstream)stream));
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind, hipStream_t stream)
{
    if (kind != hipMemcpyDefault) {
        return shim_result(hipErrorNotSupported);
    }
    return FORWARD(driver.cuMemcpyAsync((CUdeviceptr)dst, (CUdeviceptr)src, sizeBytes, (CUstream)stream));
}

static vendor_result is_on_device(const void *pointer, bool *out)
{
    unsigned type = 0, managed = 0;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    VENDOR_TRY(driver.cuPointerGetAttributes(2, names, (void *[]){&type, &managed}, (CUdeviceptr)pointer));
    *out = managed || type == CU_MEMORYTYPE_DEVICE;
    return 0;
}

static vendor_result find_direction(const void *to, const void *from, hipMemcpyKind *out)
{
    bool to_device = false, from_device = false;
    VENDOR_TRY(is_on_device(to, &to_device));
    VENDOR_TRY(is_on_device(from, &from_device));
    if (from_device) {
        *out = to_device ? hipMemcpyDeviceToDevice : hipMemcpyDeviceToHost;
    } else {
        *out = to_device ? hipMemcpyHostToDevice : hipMemcpyHostToHost;
    }
    return 0;
}

hipError_t hipMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream)
{
    CUDA_MEMCPY2D copy = {.srcPitch = spitch, .dstPitch = dpitch, .WidthInBytes = width, .Height = height};
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    copy.srcDevice = (CUdeviceptr)src;
    copy.dstDevice = (CUdeviceptr)dst;
    hipMemcpyKind direction = hipMemcpyDefault;
    const hipError_t result = FORWARD(find_direction(dst, src, &direction));
    if (result != hipSuccess) {
        return result;
    }
    if (kind != direction) { /* Some runtimes get hipMemcpyDefault wrong here. */
        return shim_result(hipErrorNotSupported);
    }
    return FORWARD(driver.cuMemcpy2DAsync(&copy, (CUstream)stream));
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    return FORWARD(driver.cuMemsetD8Async((CUdeviceptr)dst, (unsigned char)value, sizeBytes, (CUstream)stream));
}
