/* The functions of HIP, hipRTC, comgr and ROCTX that the plugin calls, for ROCm 5, 6 and 7. See library.h. */
#ifndef RUNQ_HIP_SYMBOLS_H
#define RUNQ_HIP_SYMBOLS_H

#include "vendor.h"

#define __HIP_PLATFORM_AMD__ 1
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#include <stdatomic.h>

/* hipDeviceProp_t, which ROCm 6 laid out anew under another symbol. Only its gcnArchName is needed. */
typedef union device_properties {
    struct {
        char before[396];
        char target[256];
    } rocm_5;
    struct {
        char before[1160];
        char target[256];
    } rocm_6;
    int64_t room[512];
} device_properties;

/* hipPointerAttribute_t, whose first member changed its name and its values in ROCm 6. */
typedef struct pointer_attributes {
    int type;
    int device;
    void *device_pointer, *host_pointer;
    int is_managed;
    unsigned flags;
} pointer_attributes;

/* Newer headers may turn hipMemAdvise into another function. The optional ones came between ROCm 5.3 and 6.0. */
#define DRIVER_SYMBOLS(DECLARED, SPELLED)                                                                          \
    DECLARED(hipInit)                                                                                              \
    DECLARED(hipRuntimeGetVersion)                                                                                 \
    DECLARED(hipGetErrorName)                                                                                      \
    DECLARED(hipGetErrorString)                                                                                    \
    DECLARED(hipGetLastError)                                                                                      \
    DECLARED(hipGetDeviceCount)                                                                                    \
    DECLARED(hipGetDevice)                                                                                         \
    DECLARED(hipSetDevice)                                                                                         \
    DECLARED(hipDeviceGetName)                                                                                     \
    DECLARED(hipDeviceGetUuid)                                                                                     \
    DECLARED(hipDeviceTotalMem)                                                                                    \
    DECLARED(hipDeviceGetAttribute)                                                                                \
    DECLARED(hipMalloc)                                                                                            \
    DECLARED(hipHostMalloc)                                                                                        \
    DECLARED(hipMallocManaged)                                                                                     \
    DECLARED(hipFree)                                                                                              \
    DECLARED(hipHostFree)                                                                                          \
    DECLARED(hipMemGetInfo)                                                                                        \
    DECLARED(hipMemPrefetchAsync)                                                                                  \
    DECLARED(hipMemcpyAsync)                                                                                       \
    DECLARED(hipMemcpy2DAsync)                                                                                     \
    DECLARED(hipMemsetAsync)                                                                                       \
    DECLARED(hipStreamCreateWithPriority)                                                                          \
    DECLARED(hipStreamDestroy)                                                                                     \
    DECLARED(hipGetStreamDeviceId)                                                                                 \
    DECLARED(hipStreamSynchronize)                                                                                 \
    DECLARED(hipStreamQuery)                                                                                       \
    DECLARED(hipStreamWaitEvent)                                                                                   \
    DECLARED(hipStreamBeginCapture)                                                                                \
    DECLARED(hipStreamEndCapture)                                                                                  \
    DECLARED(hipThreadExchangeStreamCaptureMode)                                                                   \
    DECLARED(hipStreamGetCaptureInfo_v2)                                                                           \
    DECLARED(hipGraphInstantiate)                                                                                  \
    DECLARED(hipGraphLaunch)                                                                                       \
    DECLARED(hipGraphDestroy)                                                                                      \
    DECLARED(hipGraphExecDestroy)                                                                                  \
    DECLARED(hipEventCreateWithFlags)                                                                              \
    DECLARED(hipEventRecord)                                                                                       \
    DECLARED(hipEventSynchronize)                                                                                  \
    DECLARED(hipEventQuery)                                                                                        \
    DECLARED(hipEventElapsedTime)                                                                                  \
    DECLARED(hipEventDestroy)                                                                                      \
    DECLARED(hipModuleLoadData)                                                                                    \
    DECLARED(hipModuleGetFunction)                                                                                 \
    DECLARED(hipFuncGetAttribute)                                                                                  \
    DECLARED(hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)                                                   \
    DECLARED(hipModuleLaunchKernel)                                                                                \
    SPELLED(describe_pointer, "hipPointerGetAttributes", true, hipError_t, (pointer_attributes *, const void *))   \
    SPELLED(advise, "hipMemAdvise", true, hipError_t, (const void *, size_t, hipMemoryAdvise, int))                \
    SPELLED(properties_5, "hipGetDeviceProperties", false, hipError_t, (device_properties *, int))                 \
    SPELLED(properties_6, "hipGetDevicePropertiesR0600", false, hipError_t, (device_properties *, int))            \
    SPELLED(create_token, "hipUserObjectCreate", false, hipError_t,                                                \
            (void **, void *, rq_host_function, unsigned, unsigned))                                               \
    SPELLED(retain_token, "hipGraphRetainUserObject", false, hipError_t, (hipGraph_t, void *, unsigned, unsigned)) \
    SPELLED(get_limit, "hipDeviceGetLimit", false, hipError_t, (size_t *, int))                                    \
    SPELLED(set_limit, "hipDeviceSetLimit", false, hipError_t, (int, size_t))                                      \
    SPELLED(call_host, "hipLaunchHostFunc", false, hipError_t, (hipStream_t, rq_host_function, void *))            \
    SPELLED(                                                                                                       \
        launch_cooperative, "hipModuleLaunchCooperativeKernel", false, hipError_t,                                 \
        (hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, hipStream_t, void **))

#define COMPILER_SYMBOLS(DECLARED, SPELLED)                                                       \
    DECLARED(hiprtcGetErrorString)                                                                \
    DECLARED(hiprtcCreateProgram)                                                                 \
    DECLARED(hiprtcDestroyProgram)                                                                \
    DECLARED(hiprtcCompileProgram)                                                                \
    DECLARED(hiprtcGetProgramLogSize)                                                             \
    DECLARED(hiprtcGetProgramLog)                                                                 \
    DECLARED(hiprtcGetCodeSize)                                                                   \
    DECLARED(hiprtcGetCode)                                                                       \
    SPELLED(measure_code, "hiprtcGetBitcodeSize", false, hiprtcResult, (hiprtcProgram, size_t *)) \
    SPELLED(read_code, "hiprtcGetBitcode", false, hiprtcResult, (hiprtcProgram, char *))

/* comgr, the library behind hipRTC, whose header is packaged apart and under two names. 0 is success. */
typedef struct comgr_metadata {
    uint64_t handle;
} comgr_metadata;

#define COMGR_SYMBOLS(DECLARED, SPELLED)                                                                \
    SPELLED(count_targets, "amd_comgr_get_isa_count", true, int, (size_t *))                            \
    SPELLED(name_target, "amd_comgr_get_isa_name", true, int, (size_t, const char **))                  \
    SPELLED(describe_target, "amd_comgr_get_isa_metadata", true, int, (const char *, comgr_metadata *)) \
    SPELLED(destroy_metadata, "amd_comgr_destroy_metadata", true, int, (comgr_metadata))

#define PROFILER_SYMBOLS(DECLARED, SPELLED)                     \
    SPELLED(push, "roctxRangePushA", true, int, (const char *)) \
    SPELLED(pop, "roctxRangePop", true, int, (void))

typedef struct driver_table {
    LIBRARY_MEMBERS(DRIVER_SYMBOLS)
} driver_table;

typedef struct compiler_table {
    LIBRARY_MEMBERS(COMPILER_SYMBOLS)
    LIBRARY_MEMBERS(COMGR_SYMBOLS)
} compiler_table;

typedef struct profiler_table {
    LIBRARY_MEMBERS(PROFILER_SYMBOLS)
} profiler_table;

/* Filled by vendor_bind_driver. */
extern driver_table driver;
extern library driver_library;

/* Filled by vendor_open_compiler. */
extern compiler_table compiler;
extern library compiler_library;

/* The runtime's version once it has started, such as 603 for 6.3, and 0 until then. */
extern atomic_int started_version;

/* The variables that name an installation of ROCm, then NULL; and the usual one. */
extern const char *const rocm_variables[];
#define ROCM_USUAL_ROOT "/opt/rocm"

/* A target's name, taken apart: "gfx90a:sramecc+:xnack-". */
typedef struct target_parts {
    char processor[32];
    char sramecc, xnack; /* '+', '-', or 0 for either. */
} target_parts;

/* False if the name has another form. */
bool parse_target(const char *name, target_parts *out);

#endif
