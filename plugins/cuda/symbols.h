/* The functions of the CUDA driver and of NVRTC that the plugin calls, for CUDA 12 and 13. See library.h. */
#ifndef RUNQ_CUDA_SYMBOLS_H
#define RUNQ_CUDA_SYMBOLS_H

#include "vendor.h"

#include <cuda.h>
#include <nvrtc.h>

#include <stdatomic.h>

/* The first four SPELLED are the forms that CUDA 12.0 has, which later drivers keep. The last three came with 12.4. */
#define DRIVER_SYMBOLS(DECLARED, SPELLED)                                                                      \
    DECLARED(cuInit)                                                                                           \
    DECLARED(cuDriverGetVersion)                                                                               \
    DECLARED(cuGetErrorName)                                                                                   \
    DECLARED(cuGetErrorString)                                                                                 \
    DECLARED(cuDeviceGetCount)                                                                                 \
    DECLARED(cuDeviceGet)                                                                                      \
    DECLARED(cuDeviceGetName)                                                                                  \
    DECLARED(cuDeviceGetUuid_v2)                                                                               \
    DECLARED(cuDeviceTotalMem)                                                                                 \
    DECLARED(cuDeviceGetAttribute)                                                                             \
    DECLARED(cuDevicePrimaryCtxRetain)                                                                         \
    DECLARED(cuCtxGetCurrent)                                                                                  \
    DECLARED(cuCtxPushCurrent)                                                                                 \
    DECLARED(cuCtxGetLimit)                                                                                    \
    DECLARED(cuCtxSetLimit)                                                                                    \
    DECLARED(cuCtxPopCurrent)                                                                                  \
    DECLARED(cuMemAlloc)                                                                                       \
    DECLARED(cuMemHostAlloc)                                                                                   \
    DECLARED(cuMemAllocManaged)                                                                                \
    DECLARED(cuMemFree)                                                                                        \
    DECLARED(cuMemFreeHost)                                                                                    \
    DECLARED(cuMemGetInfo)                                                                                     \
    DECLARED(cuPointerGetAttributes)                                                                           \
    DECLARED(cuMemcpyAsync)                                                                                    \
    DECLARED(cuMemcpy2DAsync)                                                                                  \
    DECLARED(cuMemsetD8Async)                                                                                  \
    DECLARED(cuStreamCreateWithPriority)                                                                       \
    DECLARED(cuStreamDestroy)                                                                                  \
    DECLARED(cuStreamGetCtx)                                                                                   \
    DECLARED(cuStreamSynchronize)                                                                              \
    DECLARED(cuStreamQuery)                                                                                    \
    DECLARED(cuStreamWaitEvent)                                                                                \
    DECLARED(cuLaunchHostFunc)                                                                                 \
    DECLARED(cuStreamBeginCapture)                                                                             \
    DECLARED(cuStreamIsCapturing)                                                                              \
    DECLARED(cuStreamEndCapture)                                                                               \
    DECLARED(cuThreadExchangeStreamCaptureMode)                                                                \
    DECLARED(cuUserObjectCreate)                                                                               \
    DECLARED(cuGraphRetainUserObject)                                                                          \
    DECLARED(cuGraphInstantiateWithFlags)                                                                      \
    DECLARED(cuGraphLaunch)                                                                                    \
    DECLARED(cuGraphDestroy)                                                                                   \
    DECLARED(cuGraphExecDestroy)                                                                               \
    DECLARED(cuEventCreate)                                                                                    \
    DECLARED(cuEventRecord)                                                                                    \
    DECLARED(cuEventSynchronize)                                                                               \
    DECLARED(cuEventQuery)                                                                                     \
    DECLARED(cuEventDestroy)                                                                                   \
    DECLARED(cuModuleLoadData)                                                                                 \
    DECLARED(cuModuleGetFunction)                                                                              \
    DECLARED(cuFuncGetAttribute)                                                                               \
    DECLARED(cuFuncSetAttribute)                                                                               \
    DECLARED(cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                      \
    DECLARED(cuLaunchKernel)                                                                                   \
    DECLARED(cuLaunchKernelEx)                                                                                 \
    DECLARED(cuLaunchCooperativeKernel)                                                                        \
    SPELLED(advise, "cuMemAdvise", true, CUresult, (CUdeviceptr, size_t, CUmem_advise, CUdevice))              \
    SPELLED(prefetch, "cuMemPrefetchAsync", true, CUresult, (CUdeviceptr, size_t, CUdevice, CUstream))         \
    SPELLED(elapsed, "cuEventElapsedTime", true, CUresult, (float *, CUevent, CUevent))                        \
    SPELLED(describe_capture, "cuStreamGetCaptureInfo_v2", true, CUresult,                                     \
            (CUstream, CUstreamCaptureStatus *, cuuint64_t *, CUgraph *, const CUgraphNode **, size_t *))      \
    SPELLED(module_of, "cuFuncGetModule", false, CUresult, (CUmodule *, CUfunction))                           \
    SPELLED(count_functions, "cuModuleGetFunctionCount", false, CUresult, (unsigned *, CUmodule))              \
    SPELLED(list_functions, "cuModuleEnumerateFunctions", false, CUresult, (CUfunction *, unsigned, CUmodule)) \
    SPELLED(load_function, "cuFuncLoad", false, CUresult, (CUfunction))

#define COMPILER_SYMBOLS(DECLARED, SPELLED) \
    DECLARED(nvrtcVersion)                  \
    DECLARED(nvrtcGetErrorString)           \
    DECLARED(nvrtcGetNumSupportedArchs)     \
    DECLARED(nvrtcGetSupportedArchs)        \
    DECLARED(nvrtcCreateProgram)            \
    DECLARED(nvrtcDestroyProgram)           \
    DECLARED(nvrtcCompileProgram)           \
    DECLARED(nvrtcGetProgramLogSize)        \
    DECLARED(nvrtcGetProgramLog)            \
    DECLARED(nvrtcGetCUBINSize)             \
    DECLARED(nvrtcGetCUBIN)                 \
    DECLARED(nvrtcGetPTXSize)               \
    DECLARED(nvrtcGetPTX)

typedef struct driver_table {
    LIBRARY_MEMBERS(DRIVER_SYMBOLS)
} driver_table;

typedef struct compiler_table {
    LIBRARY_MEMBERS(COMPILER_SYMBOLS)
} compiler_table;

/* Filled by vendor_bind_driver. */
extern driver_table driver;

/* The driver's major CUDA version once it has started, and 0 until then. */
extern atomic_int started_version;

/* Whether the driver keeps the overlap of two kernels in a graph. An older one refuses to capture it. */
bool captures_overlap(void);

/* Loads all of a module's kernels, where the driver can list them. */
void load_kernels_early(CUmodule module);

/* A target's name, taken apart: "sm_90a" or "compute_75". */
typedef struct target_parts {
    bool is_ptx;
    int architecture; /* Ten times the major version, plus the minor one. */
    char suffix;      /* 'a' for this architecture alone, 'f' for its family, or 0. */
} target_parts;

/* False if the name has another form. */
bool parse_target(const char *name, target_parts *out);

#endif
