/* What differs between the runtimes of ROCm 5.2, 6 and 7. Compiled once for each, with ROCM_MAJOR. */
#include "shim.h"

const int shim_major = ROCM_MAJOR;

hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = ROCM_MAJOR * 10000000 + 2 * 100000;
    return shim_result(hipSuccess);
}

/* Fills a hipDeviceProp_t of that size with junk, but for its gcnArchName. */
static hipError_t fill_properties(char *properties, size_t size, size_t name_offset, int device)
{
    memset(properties, '?', size);
    memset(properties + name_offset, 0, 256);
    return shim_name_target(properties + name_offset, device);
}

hipError_t old_properties(char *properties, int device) EXPORTED_AS("hipGetDeviceProperties");
hipError_t old_properties(char *properties, int device)
{
    return fill_properties(properties, 792, 396, device);
}

#if HIP_VERSION_MAJOR == 5
_Static_assert(sizeof(hipDeviceProp_t) == 792 && offsetof(hipDeviceProp_t, gcnArchName) == 396, "ROCm 5's layout");
#else
_Static_assert(sizeof(hipDeviceProp_t) == 1472 && offsetof(hipDeviceProp_t, gcnArchName) == 1160, "ROCm 6's layout");
#endif

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *ptr)
{
    unsigned type = 0, managed = 0;
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    const hipError_t result =
        FORWARD(driver.cuPointerGetAttributes(2, names, (void *[]){&type, &managed}, (CUdeviceptr)ptr));
    if (result != hipSuccess) {
        return result;
    }
    if (ROCM_MAJOR == 5 && type == 0) {
        return shim_result(hipErrorInvalidValue);
    }
    /* From ROCm 6 on, host and device have CUDA's numbers. */
    const unsigned hip_type = ROCM_MAJOR == 5 ? type == CU_MEMORYTYPE_DEVICE : managed ? 3 : type;
    *attributes = (hipPointerAttribute_t){.isManaged = managed != 0};
    memcpy(attributes, &hip_type, sizeof hip_type);
    return hipSuccess;
}

#if ROCM_MAJOR >= 6
hipError_t new_properties(char *properties, int device) EXPORTED_AS("hipGetDevicePropertiesR0600");
hipError_t new_properties(char *properties, int device)
{
    return fill_properties(properties, 1472, 1160, device);
}

hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t fn, void *userData)
{
    return FORWARD(driver.cuLaunchHostFunc((CUstream)stream, fn, userData));
}

hipError_t get_limit(size_t *value, CUlimit limit) EXPORTED_AS("hipDeviceGetLimit");
hipError_t get_limit(size_t *value, CUlimit limit)
{
    return FORWARD(driver.cuCtxGetLimit(value, limit));
}

hipError_t set_limit(CUlimit limit, size_t value) EXPORTED_AS("hipDeviceSetLimit");
hipError_t set_limit(CUlimit limit, size_t value)
{
    return FORWARD(driver.cuCtxSetLimit(limit, value));
}

hipError_t create_token(CUuserObject *token, void *data, CUhostFn function, unsigned references, unsigned flags)
    EXPORTED_AS("hipUserObjectCreate");
hipError_t create_token(CUuserObject *token, void *data, CUhostFn function, unsigned references, unsigned flags)
{
    return FORWARD(driver.cuUserObjectCreate(token, data, function, references, flags));
}

hipError_t retain_token(CUgraph graph, CUuserObject token, unsigned count, unsigned flags)
    EXPORTED_AS("hipGraphRetainUserObject");
hipError_t retain_token(CUgraph graph, CUuserObject token, unsigned count, unsigned flags)
{
    return FORWARD(driver.cuGraphRetainUserObject(graph, token, count, flags));
}

hipError_t launch_cooperative(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                              unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared,
                              CUstream stream, void **parameters) EXPORTED_AS("hipModuleLaunchCooperativeKernel");
hipError_t launch_cooperative(CUfunction function, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z,
                              unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared,
                              CUstream stream, void **parameters)
{
    return FORWARD(driver.cuLaunchCooperativeKernel(function, blocks_x, blocks_y, blocks_z, threads_x, threads_y,
                                                    threads_z, shared, stream, parameters));
}
#endif
