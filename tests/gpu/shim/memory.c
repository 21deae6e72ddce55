/* The shim's memory. */
#include "shim.h"

hipError_t hipMalloc(void **ptr, size_t size)
{
    return FORWARD(driver.cuMemAlloc((CUdeviceptr *)ptr, size));
}

hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags)
{
    if (!(flags & hipHostMallocCoherent)) { /* On an AMD device, the host could then poll it for ever. */
        return shim_result(hipErrorNotSupported);
    }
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

hipError_t hipMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width, size_t height,
                            hipMemcpyKind kind, hipStream_t stream)
{
    CUDA_MEMCPY2D copy = {.srcPitch = spitch, .dstPitch = dpitch, .WidthInBytes = width, .Height = height};
    copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    copy.srcDevice = (CUdeviceptr)src;
    copy.dstDevice = (CUdeviceptr)dst;
    if (kind != hipMemcpyDefault) {
        return shim_result(hipErrorNotSupported);
    }
    return FORWARD(driver.cuMemcpy2DAsync(&copy, (CUstream)stream));
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    return FORWARD(driver.cuMemsetD8Async((CUdeviceptr)dst, (unsigned char)value, sizeBytes, (CUstream)stream));
}
