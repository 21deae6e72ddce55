/* The shim's start, errors and devices. HIP numbers its errors as CUDA does. */
#include "shim.h"

#include <pthread.h>

enum {
    MAX_DEVICES = 16
};

static pthread_once_t once = PTHREAD_ONCE_INIT;
static vendor_result start_result = CUDA_ERROR_NO_DEVICE;
static int32_t device_count;

static pthread_mutex_t devices_lock = PTHREAD_MUTEX_INITIALIZER;
static vendor_device devices[MAX_DEVICES];

static _Thread_local int current_device;
static _Thread_local hipError_t last_error;

static void start_once(void)
{
    library opened;
    rq_text version = {""};
    if (library_open(&vendor_driver_search, "driver", &opened, NULL) == RQ_OK &&
        vendor_bind_driver(&opened, &version, NULL) == RQ_OK) {
        start_result = vendor_start(&device_count);
    }
    if (vendor_classify(start_result) == VENDOR_NO_DEVICE) {
        start_result = shim_major == 5 ? hipErrorInvalidDevice : hipErrorNoDevice;
    }
}

static vendor_result start(void)
{
    pthread_once(&once, start_once);
    return start_result;
}

static vendor_result check_device(int device)
{
    VENDOR_TRY(start());
    return device >= 0 && device < device_count && device < MAX_DEVICES ? hipSuccess : hipErrorInvalidDevice;
}

vendor_result shim_enter(vendor_scope *scope)
{
    VENDOR_TRY(start());
    vendor_device *device = &devices[current_device];
    pthread_mutex_lock(&devices_lock);
    const vendor_result result = device->context ? 0 : vendor_open_device(current_device, device);
    pthread_mutex_unlock(&devices_lock);
    return result ? result : vendor_enter(device, scope);
}

hipError_t shim_result(int result)
{
    if (result > hipErrorHostMemoryNotRegistered && result < hipErrorLaunchFailure) {
        result = hipErrorLaunchFailure; /* Faults that HIP has no name for. */
    }
    /* The last error is that of the last call up to ROCm 6, and of the last failure from 7 on. */
    if (result != hipErrorNotReady && (result != hipSuccess || shim_major < 7)) {
        last_error = (hipError_t)result;
    }
    return (hipError_t)result;
}

hipError_t hipGetLastError(void)
{
    const hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t hip_error)
{
    const char *name = NULL;
    return driver.cuGetErrorName && driver.cuGetErrorName((CUresult)hip_error, &name) == 0 ? name : "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t hipError)
{
    const char *words = NULL;
    return driver.cuGetErrorString && driver.cuGetErrorString((CUresult)hipError, &words) == 0 ? words
                                                                                               : "unknown error";
}

hipError_t hipInit(unsigned flags)
{
    return shim_result(flags == 0 ? start() : hipErrorInvalidValue);
}

hipError_t hipGetDeviceCount(int *count)
{
    const vendor_result result = start();
    *count = device_count;
    return shim_result(result);
}

hipError_t hipGetDevice(int *deviceId)
{
    *deviceId = current_device;
    return shim_result(start());
}

hipError_t hipSetDevice(int deviceId)
{
    const vendor_result result = check_device(deviceId);
    current_device = result == 0 ? deviceId : current_device;
    return shim_result(result);
}

/* Makes a call of CUDA's about a device, whose CUdevice is its index. */
#define ASK(device, call) shim_result(check_device(device) ? check_device(device) : (int)(call))

hipError_t hipDeviceGetName(char *name, int len, hipDevice_t device)
{
    return ASK(device, driver.cuDeviceGetName(name, len, device));
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device)
{
    CUuuid bytes = {{0}};
    const hipError_t result = ASK(device, driver.cuDeviceGetUuid_v2(&bytes, device));
    for (size_t k = 0; k < sizeof uuid->bytes; k++) {
        uuid->bytes[k] = "0123456789abcdef"[bytes.bytes[k] & 15];
    }
    return result;
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device)
{
    return ASK(device, driver.cuDeviceTotalMem(bytes, device));
}

hipError_t hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId)
{
    static const struct {
        hipDeviceAttribute_t hip;
        CUdevice_attribute cuda;
    } pairs[] = {
        {hipDeviceAttributeMultiprocessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {hipDeviceAttributeWarpSize, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
        {hipDeviceAttributeMaxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {hipDeviceAttributeCooperativeLaunch, CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH},
        {hipDeviceAttributeMaxPitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH},
        {hipDeviceAttributeConcurrentManagedAccess, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS},
        {hipDeviceAttributeComputeCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
        {hipDeviceAttributeComputeCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
    };
    if (attr == hipDeviceAttributeMaxSharedMemoryPerBlock) {
        *pi = SHIM_SHARED_MEMORY;
        return ASK(deviceId, 0);
    }
    if (attr == hipDeviceAttributeHostNativeAtomicSupported && shim_major >= 6) {
        *pi = !getenv("SHIM_LACKS_HOST_ATOMICS");
        return ASK(deviceId, 0);
    }
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        if (pairs[k].hip == attr) {
            return ASK(deviceId, driver.cuDeviceGetAttribute(pi, pairs[k].cuda, deviceId));
        }
    }
    return shim_result(hipErrorInvalidValue);
}

hipError_t shim_name_target(char name[256], int device)
{
    int major = 0, minor = 0;
    hipError_t result = hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, device);
    result = result ? result : hipDeviceGetAttribute(&minor, hipDeviceAttributeComputeCapabilityMinor, device);
    snprintf(name, 256, "gfx0%03d:sramecc+:xnack-", 10 * major + minor);
    if (getenv("SHIM_TARGET")) {
        snprintf(name, 256, "%s", getenv("SHIM_TARGET"));
    }
    return result;
}

int hipGetStreamDeviceId(hipStream_t stream)
{
    CUcontext context = NULL;
    int index = -1;
    if (FORWARD(driver.cuStreamGetCtx((CUstream)stream, &context)) == hipSuccess) {
        pthread_mutex_lock(&devices_lock);
        for (int k = 0; k < MAX_DEVICES; k++) {
            index = devices[k].context == (vendor_context *)context ? k : index;
        }
        pthread_mutex_unlock(&devices_lock);
    }
    return index;
}
