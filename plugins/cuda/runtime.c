/* The CUDA driver: its start, its results, its devices and their primary contexts. */
#include "symbols.h"

#include <string.h>

enum {
    OLDEST_DRIVER = 12000
};

const char vendor_name[] = "cuda";
const char *const vendor_other_names[] = {NULL};
const char *const vendor_masks[] = {"CUDA_VISIBLE_DEVICES", NULL};

/* The driver comes with the system. What a toolkit has under this name is a stub. */
const library_search vendor_driver_search = {.sonames = (const char *const[]){"libcuda.so.1", NULL}};

driver_table driver;
atomic_int started_version;
static int driver_version;

vendor_failure vendor_classify(vendor_result result)
{
    switch (result) {
    case CUDA_ERROR_NOT_READY:
        return VENDOR_NOT_READY;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
        return VENDOR_NO_DEVICE;
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
        return VENDOR_DEVICE_TAKEN;
    case CUDA_ERROR_INVALID_VALUE:
        return VENDOR_INVALID_VALUE;
    case CUDA_ERROR_OUT_OF_MEMORY:
        return VENDOR_OUT_OF_MEMORY;
    case CUDA_ERROR_NOT_SUPPORTED:
    case CUDA_ERROR_INVALID_IMAGE:
    case CUDA_ERROR_INVALID_SOURCE:
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
    case CUDA_ERROR_INVALID_PTX:
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_JIT_COMPILER_NOT_FOUND:
    case CUDA_ERROR_JIT_COMPILATION_DISABLED:
    case CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED:
    case CUDA_ERROR_STREAM_CAPTURE_INVALIDATED:
    case CUDA_ERROR_STREAM_CAPTURE_IMPLICIT:
        return VENDOR_UNSUPPORTED;
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
        return VENDOR_FAULT;
    case CUDA_ERROR_DEINITIALIZED:
        return VENDOR_SHUT_DOWN;
    default:
        return VENDOR_OTHER;
    }
}

rq_text vendor_explain(vendor_result result)
{
    const char *name = NULL, *words = NULL;
    rq_text text = {""};
    if (driver.cuGetErrorName((CUresult)result, &name) == CUDA_SUCCESS &&
        driver.cuGetErrorString((CUresult)result, &words) == CUDA_SUCCESS && name && words) {
        text_append(&text, "%s (%s)", words, name);
    } else {
        text_append(&text, "CUDA error %d", result);
    }
    return text;
}

/* The driver's library comes with its kernel module, and makes the device files itself. */
bool vendor_may_have_devices(void)
{
    return true;
}

rq_text vendor_explain_absence(vendor_result result)
{
    if (result == CUDA_ERROR_STUB_LIBRARY) {
        return (rq_text){"; that file is the toolkit's stub and no real driver, so take its folder out of "
                         "LD_LIBRARY_PATH"};
    }
    return (rq_text){""};
}

rq_status vendor_bind_driver(const library *opened, rq_text *version, rq_error *error)
{
    driver_table *table = &driver;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(DRIVER_SYMBOLS)};
    RQ_TRY(library_bind(opened, symbols, COUNT_OF(symbols), error));

    if (driver.cuDriverGetVersion(&driver_version) != CUDA_SUCCESS || driver_version == 0) {
        driver_version = 0; /* A stub, or a broken driver: cuInit tells which. */
        return RQ_OK;
    }
    text_append(version, "CUDA %d.%d", driver_version / 1000, driver_version % 1000 / 10);
    if (driver_version < OLDEST_DRIVER && driver.cuInit(0) == CUDA_SUCCESS) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the driver (%s) is for %s: install one for CUDA 12 or later",
                       opened->path, version->text);
    }
    return RQ_OK;
}

vendor_result vendor_start(int32_t *count)
{
    VENDOR_TRY(driver.cuInit(0));
    VENDOR_TRY(driver.cuDeviceGetCount(count));
    started_version = driver_version / 1000;
    return 0;
}

bool captures_overlap(void)
{
    return driver_version >= 12030;
}

/* As nvidia-smi spells it, and CUDA_VISIBLE_DEVICES takes it. */
static void spell_uuid(const CUuuid *uuid, rq_device_info *info)
{
    rq_text text = {"GPU"};
    for (size_t k = 0; k < sizeof uuid->bytes; k++) {
        const bool starts_group = k == 0 || (k >= 4 && k <= 10 && k % 2 == 0);
        text_append(&text, "%s%02x", starts_group ? "-" : "", (unsigned char)uuid->bytes[k]);
    }
    memcpy(info->uuid, text.text, sizeof info->uuid - 1);
}

vendor_result vendor_describe_device(int32_t index, rq_device_info *info)
{
    CUdevice device = 0;
    CUuuid uuid = {{0}};
    size_t total = 0;
    VENDOR_TRY(driver.cuDeviceGet(&device, index));
    VENDOR_TRY(driver.cuDeviceGetName(info->name, sizeof info->name - 1, device));
    VENDOR_TRY(driver.cuDeviceGetUuid_v2(&uuid, device));
    VENDOR_TRY(driver.cuDeviceTotalMem(&total, device));

    int major = 0, minor = 0, cooperative = 0;
    const struct {
        CUdevice_attribute name;
        int *value;
    } attributes[] = {
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &info->multiprocessors},
        {CU_DEVICE_ATTRIBUTE_WARP_SIZE, &info->wave_size},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &info->max_threads_per_block},
        {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, &info->max_shared_memory},
        {CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, &cooperative},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
    };
    for (size_t k = 0; k < COUNT_OF(attributes); k++) {
        VENDOR_TRY(driver.cuDeviceGetAttribute(attributes[k].value, attributes[k].name, device));
    }
    info->cooperative = cooperative != 0;
    info->total_memory = total;
    spell_uuid(&uuid, info);
    snprintf(info->target, sizeof info->target, "sm_%d%d", major, minor);
    return 0;
}

vendor_result vendor_open_device(int32_t index, vendor_device *out)
{
    CUdevice device = 0;
    CUcontext context = NULL;
    int max_pitch = 0, concurrent = 0;
    VENDOR_TRY(driver.cuDeviceGet(&device, index));
    VENDOR_TRY(driver.cuDeviceGetAttribute(&max_pitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH, device));
    VENDOR_TRY(driver.cuDeviceGetAttribute(&concurrent, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, device));
    VENDOR_TRY(driver.cuDevicePrimaryCtxRetain(&context, device));
    *out = (vendor_device){
        .index = index,
        .context = (vendor_context *)context,
        .max_grid_threads = UINT64_MAX,
        .max_pitch = (size_t)max_pitch,
        .concurrent_unified = concurrent != 0,
        .calls_host = true,
        .captures = true,
        .captures_cooperative = true,
    };
    return 0;
}

/* The scope is whether a context was pushed. */
vendor_result vendor_enter(const vendor_device *device, vendor_scope *scope)
{
    CUcontext current = NULL;
    VENDOR_TRY(driver.cuCtxGetCurrent(&current));
    *scope = current != (CUcontext)device->context;
    return *scope ? (vendor_result)driver.cuCtxPushCurrent((CUcontext)device->context) : 0;
}

void vendor_leave(vendor_scope scope)
{
    if (scope) {
        CUcontext popped = NULL;
        (void)driver.cuCtxPopCurrent(&popped);
    }
}

int vendor_allow_beside_captures(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    (void)driver.cuThreadExchangeStreamCaptureMode(&mode);
    return (int)mode;
}

void vendor_restore_capture_mode(int mode)
{
    (void)driver.cuThreadExchangeStreamCaptureMode(&(CUstreamCaptureMode){(CUstreamCaptureMode)mode});
}
