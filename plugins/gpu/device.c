/* Starts the driver, once, and opens its devices. */
#include "gpu.h"

bool gpu_forked;

/* How the start went. A driver gives the same answer for the rest of the process, so it is asked once. */
static struct {
    pthread_once_t once;
    rq_status status;
    rq_error error;
    int32_t device_count;
    rq_text library; /* Its path and version, or nothing. */
} start = {.once = PTHREAD_ONCE_INIT};

static void note_fork(void)
{
    gpu_forked = true;
}

static rq_text describe_masks(void)
{
    rq_text masks = {""};
    for (const char *const *name = vendor_masks; *name; name++) {
        const char *value = getenv(*name);
        text_append(&masks, "%s%s%s%s", name == vendor_masks ? "" : ", ", *name, value ? "=" : " is not set",
                    value ? value : "");
    }
    return masks;
}

static rq_status open_driver(rq_error *error)
{
    library opened;
    RQ_TRY(library_open(&vendor_driver_search, "driver", &opened, error));

    rq_text version = {""};
    const rq_status status = vendor_bind_driver(&opened, &version, error);
    text_append(&start.library, "%s%s%s", opened.path, version.text[0] ? ", " : "", version.text);
    return status;
}

static rq_status start_driver(rq_error *error)
{
    const rq_status status = open_driver(error);
    if (status != RQ_OK) {
        return vendor_may_have_devices() ? status : RQ_ERROR_UNAVAILABLE;
    }

    const vendor_result result = vendor_start(&start.device_count);
    if (gpu_is(result, VENDOR_NO_DEVICE) || (result == 0 && start.device_count < 1)) {
        const rq_text masks = describe_masks(), hint = vendor_explain_absence(result);
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "no device: the driver (%s) sees none (%s)%s", start.library.text,
                       masks.text, hint.text);
    }
    if (result != 0) {
        const rq_text masks = describe_masks(), cause = vendor_explain(result);
        return rq_fail(error, RQ_ERROR_DEVICE,
                       "the driver (%s) is there but does not start: %s (%s). Have the node checked, or choose "
                       "another backend with RUNQ_BACKEND",
                       start.library.text, cause.text, masks.text);
    }
    return gpu_check(pthread_atfork(NULL, NULL, note_fork) == 0 ? 0 : GPU_NO_HOST_MEMORY, "start the driver", error);
}

static void start_once(void)
{
    start.status = start_driver(&start.error);
}

static rq_status require_driver(rq_error *error)
{
    pthread_once(&start.once, start_once);
    if (start.status != RQ_OK) {
        return rq_fail(error, start.status, "%s", start.error.message);
    }
    return gpu_check(gpu_forked ? GPU_FORKED : 0, "use the driver", error);
}

rq_status gpu_count_devices(int32_t *count, rq_error *error)
{
    RQ_TRY(require_driver(error));
    *count = start.device_count;
    return RQ_OK;
}

const char *gpu_vendor_library(void)
{
    return start.library.text[0] ? start.library.text : NULL;
}

rq_status gpu_describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    RQ_TRY(require_driver(error));
    const vendor_result result = vendor_describe_device(index, info);
    if (result != 0) {
        return gpu_fail(result, error, "describe device %d", index);
    }
    info->index = index;
    if (info->max_threads_per_block > RQ_MAX_THREADS_PER_BLOCK) {
        info->max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK;
    }
    return RQ_OK;
}

rq_status gpu_open_device(int32_t index, rq_device **out, rq_error *error)
{
    rq_device_info info = {0};
    RQ_TRY(gpu_describe_device(index, &info, error));

    rq_device *device = malloc(sizeof *device);
    if (device) {
        *device =
            (rq_device){.info = info, .spare_lock = PTHREAD_MUTEX_INITIALIZER, .stop_lock = PTHREAD_MUTEX_INITIALIZER};
    }
    const vendor_result result = device ? vendor_open_device(index, &device->vendor) : GPU_NO_HOST_MEMORY;
    if (result != 0) {
        free(device);
        return gpu_fail(result, error, "open device %d (%s)", index, info.name);
    }
    *out = device;
    return RQ_OK;
}
