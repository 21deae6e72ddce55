/* A GPU plugin's IAlgorithms. It opens the companion on first use, and declines every call if that fails. */
#include "companion.h"
#include "gpu.h"

#include <dlfcn.h>
#include <string.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static const gpu_companion *companion;
static char library_name[64];

/* Opens NAME-algorithms.so in the plugin's own folder. Returns NULL, or why it failed. */
static const char *load_companion(void)
{
    Dl_info plugin;
    const char *slash = dladdr(&once, &plugin) ? strrchr(plugin.dli_fname, '/') : NULL;
    if (!slash) {
        return "the plugin's folder is unknown";
    }
    char path[PATH_MAX];
    const int folder_length = (int)(slash - plugin.dli_fname);
    if (snprintf(path, sizeof path, "%.*s/%s-algorithms.so", folder_length, plugin.dli_fname, vendor_name) >=
        PATH_MAX) {
        return "its path is too long";
    }
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    companion = handle ? dlsym(handle, "rq_gpu_companion") : NULL;
    return companion ? NULL : dlerror();
}

static void open_companion(void)
{
    const char *obstacle = companion_obstacle();
    if (!obstacle) {
        obstacle = load_companion();
    }
    if (!companion) {
        gpu_core->log(RQ_LOG_INFO, "%s: the vendor's algorithms are not used: %s", vendor_name, obstacle);
        return;
    }
    const int version = companion->version;
    snprintf(library_name, sizeof library_name, "%s %d.%d.%d", companion->library, version / 100000,
             version / 100 % 1000, version % 100);
}

/* Whether the companion runs on the device. If there is a call, also sets its scratch_bytes. */
static bool is_usable(rq_device *device, rq_algorithm_call *call)
{
    if (gpu_forked || pthread_once(&once, open_companion) != 0 || !companion) {
        return false;
    }
    const char *failure = NULL;
    if (ON_DEVICE(device, (failure = companion->probe(), 0)) != 0) {
        return false;
    }
    if (call && !failure && ON_DEVICE(device, (failure = companion->issue(call, NULL), 0)) != 0) {
        return false;
    }
    if (failure) {
        gpu_core->log(RQ_LOG_DEBUG, "%s: %s is not used on %s: %s", vendor_name, library_name, device->info.target,
                      failure);
    }
    return !failure;
}

void gpu_load_algorithms_ahead(rq_device *device)
{
    void *caller = device->has_all_algorithms ? NULL : dlopen("librunq-algorithms.so.0", RTLD_LAZY | RTLD_NOLOAD);
    if (!caller) {
        return;
    }
    dlclose(caller);
    if (is_usable(device, NULL) && companion->any_kernel) {
        (void)ON_DEVICE(device, (companion_load_all_kernels(companion->any_kernel()), 0));
    }
    device->has_all_algorithms = true;
}

static const char *name_library(rq_device *device)
{
    return is_usable(device, NULL) ? library_name : NULL;
}

static bool plan_algorithm(rq_device *device, const rq_algorithm_call *call, size_t *scratch_bytes)
{
    rq_algorithm_call query = *call;
    query.scratch = NULL;
    if (!is_usable(device, &query) || call->count > companion->max_count) {
        return false;
    }
    /* With no scratch at all, the call itself would be taken for another query. */
    *scratch_bytes = query.scratch_bytes ? query.scratch_bytes : 1;
    return true;
}

static rq_status run_algorithm(rq_stream *stream, const rq_algorithm_call *call, rq_error *error)
{
    rq_algorithm_call issued = *call;
    const char *failure = NULL;
    const vendor_result entered = ON_DEVICE(stream->device, (failure = companion->issue(&issued, stream->handle), 0));
    RQ_TRY(gpu_check(entered, "run the vendor's algorithm", error));
    if (failure) {
        return rq_fail(error, RQ_ERROR_DEVICE, "%s failed: %s", library_name, failure);
    }
    return RQ_OK;
}

const IAlgorithms gpu_algorithms = {
    .size = sizeof(IAlgorithms), .library = name_library, .plan = plan_algorithm, .run = run_algorithm};
