/* The shim's modules and launches. */
#include "shim.h"

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    if (strcmp(image, SHIM_MAGIC) != 0) {
        return shim_result(hipErrorNoBinaryForGpu);
    }
    return FORWARD(vendor_load_module((const shim_image_header *)image + 1, (vendor_module **)module));
}

/* What the compiler of ROCm 5 gives recursion. */
#define ASSUMED_STACK 16384

static vendor_result assume_stack(size_t own_frame)
{
    size_t limit = 0;
    VENDOR_TRY(vendor_stack_limit(&limit));
    return limit < own_frame + ASSUMED_STACK && own_frame < ASSUMED_STACK
               ? vendor_set_stack_limit(own_frame + ASSUMED_STACK)
               : 0;
}

/* An AMD kernel has all of its shared memory without asking, and on ROCm 5 its stack. */
static vendor_result find_function(hipFunction_t *function, hipModule_t module, const char *name)
{
    vendor_kernel_info info;
    VENDOR_TRY(vendor_find_kernel((vendor_module *)module, name, &info));
    *function = (hipFunction_t)info.handle;
    if (shim_major == 5) {
        VENDOR_TRY(assume_stack((size_t)info.stack_size));
    }
    return vendor_allow_shared_memory(info.handle, SHIM_SHARED_MEMORY - info.static_shared_memory);
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname)
{
    return FORWARD(find_function(function, module, kname));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attrib, hipFunction_t hfunc)
{
    return FORWARD(driver.cuFuncGetAttribute(value, (CUfunction_attribute)attrib, (CUfunction)hfunc));
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, hipFunction_t f, int blockSize,
                                                              size_t dynSharedMemPerBlk)
{
    return FORWARD(
        driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, (CUfunction)f, blockSize, dynSharedMemPerBlk));
}

hipError_t hipModuleLaunchKernel(hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                 unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                                 hipStream_t stream, void **kernelParams, void **extra)
{
    if ((uint64_t)gridDimX * blockDimX > UINT32_MAX) {
        return shim_result(hipErrorInvalidConfiguration);
    }
    return FORWARD(driver.cuLaunchKernel((CUfunction)f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ,
                                         sharedMemBytes, (CUstream)stream, kernelParams, extra));
}
