/* The HIP runtime: its start, its results and its devices. */
#include "symbols.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

const char vendor_name[] = "hip";
const char *const vendor_other_names[] = {"rocm", NULL};
const char *const vendor_masks[] = {"HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES", NULL};
const char *const rocm_variables[] = {"ROCM_PATH", NULL};

const library_search vendor_driver_search = {
    .sonames = (const char *const[]){"libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5", NULL},
    .variables = rocm_variables,
    .usual_root = ROCM_USUAL_ROOT,
};

driver_table driver;
library driver_library;
atomic_int started_version;
static int driver_version;
static atomic_bool is_shut_down;

vendor_failure vendor_classify(vendor_result result)
{
    switch (result) {
    case hipErrorNotReady:
        return VENDOR_NOT_READY;
    case hipErrorNoDevice:
        return VENDOR_NO_DEVICE;
    case hipErrorInvalidValue:
    case hipErrorInvalidPitchValue:
        return VENDOR_INVALID_VALUE;
    case hipErrorOutOfMemory:
        return VENDOR_OUT_OF_MEMORY;
    case hipErrorNotSupported:
    case hipErrorInvalidImage:
    case hipErrorInvalidKernelFile:
    case hipErrorNoBinaryForGpu:
    case hipErrorSharedObjectInitFailed:
    case hipErrorStreamCaptureUnsupported:
    case hipErrorStreamCaptureInvalidated:
    case hipErrorStreamCaptureImplicit:
        return VENDOR_UNSUPPORTED;
    case hipErrorIllegalAddress:
    case hipErrorLaunchTimeOut:
    case hipErrorAssert:
    case hipErrorLaunchFailure:
        return VENDOR_FAULT;
    case hipErrorDeinitialized:
        return VENDOR_SHUT_DOWN;
    default:
        return VENDOR_OTHER;
    }
}

rq_text vendor_explain(vendor_result result)
{
    (void)driver.hipGetLastError(); /* It is reported here, and must not meet the user's next check of their own. */
    const char *name = driver.hipGetErrorName((hipError_t)result);
    const char *words = driver.hipGetErrorString((hipError_t)result);
    rq_text text = {""};
    if (name && words && strcmp(name, words) != 0) {
        text_append(&text, "%s (%s)", words, name);
    } else {
        text_append(&text, "%s (%d)", name ? name : "HIP error", result);
    }
    return text;
}

/* ROCm is also installed just for its compiler. The second file is the device under WSL. */
bool vendor_may_have_devices(void)
{
    return access("/dev/kfd", F_OK) == 0 || access("/dev/dxg", F_OK) == 0;
}

rq_text vendor_explain_absence(vendor_result result)
{
    (void)result;
    rq_text text = {""};
    if (access("/dev/kfd", R_OK | W_OK) != 0) {
        const int cause = errno;
        text_append(&text, "; /dev/kfd: %s%s", strerror(cause),
                    cause == EACCES ? ", so join the group that owns it" : "");
    }
    return text;
}

rq_status vendor_bind_driver(const library *opened, rq_text *version, rq_error *error)
{
    driver_table *table = &driver;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(DRIVER_SYMBOLS)};
    RQ_TRY(library_bind(opened, symbols, COUNT_OF(symbols), error));
    if (!driver.properties_5 && !driver.properties_6) {
        return rq_fail(error, RQ_ERROR_DEVICE, "%s lacks hipGetDeviceProperties, so it is damaged", opened->path);
    }
    driver_library = *opened;

    const int major = library_major_version(opened);
    int full = 0; /* With no device, some runtimes do not tell. */
    if (driver.hipRuntimeGetVersion(&full) == hipSuccess && full / 10000000 == major) {
        driver_version = full / 100000;
        text_append(version, "HIP %d.%d", major, driver_version % 100);
    } else {
        driver_version = major * 100;
        text_append(version, "HIP %d", major);
    }
    return RQ_OK;
}

static void note_shutdown(void)
{
    is_shut_down = true;
}

vendor_result vendor_start(int32_t *count)
{
    const hipError_t result = driver.hipInit(0);
    if (result == hipErrorInvalidDevice) { /* Its word for it up to ROCm 6.1. */
        return hipErrorNoDevice;
    }
    VENDOR_TRY(result);
    VENDOR_TRY(driver.hipGetDeviceCount(count));

    /* This runs just before HIP's own destructors, after which an earlier exit handler's call into HIP could crash. */
    if (atexit(note_shutdown) != 0) {
        return hipErrorOutOfMemory;
    }
    started_version = *count > 0 ? driver_version : 0;
    return 0;
}

static vendor_result describe_target(int32_t index, rq_device_info *info)
{
    device_properties properties = {.room = {0}};
    VENDOR_TRY((driver.properties_6 ? driver.properties_6 : driver.properties_5)(&properties, index));
    memcpy(info->target, driver.properties_6 ? properties.rocm_6.target : properties.rocm_5.target,
           sizeof info->target - 1);
    return 0;
}

/* As ROCR_VISIBLE_DEVICES takes it. HIP gives the digits as text, and other bytes for a device that has none. */
static void spell_uuid(const hipUUID *uuid, rq_device_info *info)
{
    for (size_t k = 0; k < sizeof uuid->bytes; k++) {
        if (!isxdigit((unsigned char)uuid->bytes[k])) {
            return;
        }
    }
    snprintf(info->uuid, sizeof info->uuid, "GPU-%.*s", (int)sizeof uuid->bytes, uuid->bytes);
}

vendor_result vendor_describe_device(int32_t index, rq_device_info *info)
{
    hipUUID uuid = {{0}};
    size_t total = 0;
    int cooperative = 0;
    VENDOR_TRY(describe_target(index, info));
    VENDOR_TRY(driver.hipDeviceGetName(info->name, sizeof info->name - 1, index));
    VENDOR_TRY(driver.hipDeviceGetUuid(&uuid, index));
    VENDOR_TRY(driver.hipDeviceTotalMem(&total, index));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&info->multiprocessors, hipDeviceAttributeMultiprocessorCount, index));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&info->wave_size, hipDeviceAttributeWarpSize, index));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&info->max_threads_per_block, hipDeviceAttributeMaxThreadsPerBlock, index));
    VENDOR_TRY(
        driver.hipDeviceGetAttribute(&info->max_shared_memory, hipDeviceAttributeMaxSharedMemoryPerBlock, index));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&cooperative, hipDeviceAttributeCooperativeLaunch, index));

    info->cooperative = cooperative && driver.launch_cooperative;
    info->total_memory = total;
    spell_uuid(&uuid, info);
    if (!info->name[0]) { /* The name comes from a list that may be older than the device. */
        memcpy(info->name, info->target, sizeof info->target);
    }
    return 0;
}

/* An older runtime cannot tell, which counts as no. */
static vendor_result find_host_atomics(int32_t index, int *out)
{
    const hipError_t result = driver.hipDeviceGetAttribute(out, hipDeviceAttributeHostNativeAtomicSupported, index);
    if (result == hipErrorInvalidValue) {
        (void)driver.hipGetLastError();
        *out = 0;
        return 0;
    }
    return (vendor_result)result;
}

/*
 * HIP's occupancy leaves out the 16 scalar registers that the trap handler takes from each wave, and the rounding of
 * shared memory. On gfx9 a SIMD has 800 such registers, so six of the largest waves fit on each of the four.
 */
static void correct_occupancy(const char *target, vendor_device *device)
{
    const bool is_gfx9 = strncmp(target, "gfx9", strlen("gfx9")) == 0;
    device->max_cooperative_waves = is_gfx9 ? 24 : 0;
    if (strncmp(target, "gfx95", strlen("gfx95")) == 0) {
        device->shared_memory_granule = 1280;
    } else {
        device->shared_memory_granule = is_gfx9 ? 512 : 1024;
    }
}

vendor_result vendor_open_device(int32_t index, vendor_device *out)
{
    int max_pitch = 0, concurrent = 0, host_atomics = 0;
    rq_device_info info = {0};
    VENDOR_TRY(describe_target(index, &info));
    VENDOR_TRY(find_host_atomics(index, &host_atomics));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&max_pitch, hipDeviceAttributeMaxPitch, index));
    VENDOR_TRY(driver.hipDeviceGetAttribute(&concurrent, hipDeviceAttributeConcurrentManagedAccess, index));
    *out = (vendor_device){
        .index = index,
        .max_grid_threads = UINT32_MAX,
        .max_pitch = max_pitch > 0 ? (size_t)max_pitch : INT32_MAX, /* Some versions cut a larger size to an int. */
        .concurrent_unified = concurrent != 0,
        .lacks_host_atomics = !host_atomics,
        .events_read_streams = true,
        .calls_host = driver.call_host != NULL,
        /* A runtime that cannot capture a call runs it at once, with no error, so these err on the safe side. */
        .captures = driver_version >= 600,
        .captures_cooperative = false,
    };
    correct_occupancy(info.target, out);
    return 0;
}

/* The scope is the device that was current, or -1 if it is this one. */
vendor_result vendor_enter(const vendor_device *device, vendor_scope *scope)
{
    int current = 0;
    if (atomic_load_explicit(&is_shut_down, memory_order_relaxed)) {
        return hipErrorDeinitialized;
    }
    VENDOR_TRY(driver.hipGetDevice(&current));
    *scope = current == device->index ? -1 : current;
    return *scope < 0 ? 0 : (vendor_result)driver.hipSetDevice(device->index);
}

void vendor_leave(vendor_scope scope)
{
    if (scope >= 0) {
        (void)driver.hipSetDevice(scope);
    }
}

int vendor_allow_beside_captures(void)
{
    hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
    (void)driver.hipThreadExchangeStreamCaptureMode(&mode);
    return (int)mode;
}

void vendor_restore_capture_mode(int mode)
{
    (void)driver.hipThreadExchangeStreamCaptureMode(&(hipStreamCaptureMode){(hipStreamCaptureMode)mode});
}
