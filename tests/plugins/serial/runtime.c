/*
 * The `serial` backend: a device with one worker and a compiler of its own. It never runs a module's host code.
 * Memory and copies are those of the example plugin.
 */
#include "compile.h"
#include "launch.h"

#include <runq/host_plugin.h>
#include <runq/host_stop.h>

#include <dlfcn.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The example's factory, as it is named in this plugin. */
const IRunnerRuntime *example_plugin_create(const rq_core_services *core);

static const IRunnerRuntime *example;

struct rq_device_kernel {
    rq_serial_entry *entry;
    rq_host_kernel guarded; /* Only its `run`, and only for a guard. */
};

static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    RQ_TRY(example->describe_device(index, info, error));
    snprintf(info->target, sizeof info->target, SERIAL_TARGET);
    return RQ_OK;
}

static int32_t rank_image(rq_device *device, const rq_image *image)
{
    (void)device;
    return strcmp(image->backend, "serial") == 0 && image->layout_version <= RQ_SERIAL_LAYOUT_VERSION;
}

/* The descriptor stays open: dlopen would take a later image with the same path for this one. */
static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    const int file = memfd_create("runq-serial", MFD_CLOEXEC);
    if (file < 0) {
        return rq_fail(error, RQ_ERROR_DEVICE, "cannot make a file for an image: %s", strerror(errno));
    }
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    *out = write(file, image->data, image->size) == (ssize_t)image->size ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!*out) {
        close(file);
        return rq_fail(error, RQ_ERROR_DEVICE, "cannot load an image: %s", dlerror());
    }
    return RQ_OK;
}

static rq_status find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    rq_text symbol;
    snprintf(symbol.text, sizeof symbol.text, "serial_entry_%s", info->name);
    const rq_device_kernel kernel = {(rq_serial_entry *)dlsym(module, symbol.text),
                                     {.run = (void (*)(const rq_host_chunk *))dlsym(module, "serial_take_guard")}};
    if (!kernel.entry) {
        return rq_fail(error, RQ_ERROR_DEVICE, "the image has no %s", symbol.text);
    }
    *out = malloc(sizeof kernel);
    if (!*out) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for kernel %s", info->name);
    }
    **out = kernel;
    return RQ_OK;
}

static rq_grid plan_launch(const rq_launch *launch)
{
    return (rq_grid){
        .blocks = 1, .threads_per_block = launch->info->rank ? 1 : launch->threads_per_block, .workers = 1};
}

typedef struct entry_call {
    rq_serial_entry *entry;
    rq_serial_launch launch;
} entry_call;

static void *call_entry(void *data)
{
    const entry_call *call = data;
    const rq_host_float_mode callers_mode = rq_host_enter_float_mode();
    call->entry(&call->launch);
    rq_host_leave_float_mode(callers_mode);
    return NULL;
}

/* An example stream begins with its blocks' shared memory. */
static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    entry_call call = {
        launch->kernel->entry,
        {launch->arguments, launch->count, launch->begin, launch->extent, launch->threads_per_block, (char *)stream}};
    return rq_host_call_guarded(&launch->kernel->guarded, launch->info, call_entry, &call, error);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime runtime;
    static IRunQueueStream stream;
    example = example_plugin_create(core);
    stream = *example->stream;
    stream.launch = launch_kernel;

    runtime = *example;
    runtime.name = "serial";
    runtime.flags |= RQ_RUNTIME_SPECIALIZES;
    runtime.stream = &stream;
    runtime.describe_device = describe_device;
    runtime.compile = serial_compile;
    runtime.compiler_identity = serial_compiler_identity;
    runtime.rank_image = rank_image;
    runtime.load_module = load_module;
    runtime.find_kernel = find_kernel;
    runtime.plan_launch = plan_launch;
    return &runtime;
}
