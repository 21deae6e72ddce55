/* The example plugin of release 0.2, whose headers are beside it. Neither is ever edited. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* For <runq/host_stop.h>. */
#endif

#include <runq/host_plugin.h>
#include <runq/host_stop.h>
#include <runq/plugin.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ALLOCATION_ALIGNMENT 256
#define SHARED_MEMORY_BYTES (64 * 1024)

/* ---- Devices ---- */

struct rq_device {
    const char *target;
};

/* The place to dlopen a driver. With no driver or no device, fail with RQ_ERROR_UNAVAILABLE and say why. */
static rq_status count_devices(int32_t *count, rq_error *error)
{
    (void)error;
    *count = 1;
    return RQ_OK;
}

/* The core holds every launch to these limits, so `launch` never sees one that is past them. */
static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    (void)error;
    info->index = index;
    info->multiprocessors = 1;
    info->wave_size = 1;
    info->max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK;
    info->max_shared_memory = SHARED_MEMORY_BYTES;
    info->cooperative = false; /* Its blocks run one after another, so they could never meet at a barrier. */
    info->total_memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    snprintf(info->name, sizeof info->name, "One CPU thread");
    snprintf(info->target, sizeof info->target, "%s", rq_host_best_target());
    return RQ_OK;
}

/* A device is opened once, and lasts for the process. */
static rq_status open_device(int32_t index, rq_device **out, rq_error *error)
{
    static rq_device device;
    (void)index, (void)error;
    device.target = rq_host_best_target();
    *out = &device;
    return RQ_OK;
}

/* ---- Memory ---- */

/* A real device has an allocator for each kind. Here all three are the host's memory. */
static rq_status allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    (void)device, (void)kind;
    if (posix_memalign(out, ALLOCATION_ALIGNMENT, bytes) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes", bytes);
    }
    return RQ_OK;
}

static void deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)device, (void)kind, (void)bytes;
    free(pointer);
}

/* ---- Code ---- */

/* A device with a compiler of its own ranks the images that its `compile` entry made, and gives 0 to the rest. */
static int32_t rank_image(rq_device *device, const rq_image *image)
{
    return rq_host_rank_image(device->target, image);
}

struct rq_device_module {
    const rq_host_kernel *kernels;
};

struct rq_device_kernel {
    const rq_host_kernel *code;
};

/* A host image is in memory already. A real device uploads image->size bytes here. Modules last for the process ... */
static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    *out = malloc(sizeof **out);
    if (!*out) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a module");
    }
    (*out)->kernels = image->data;
    return RQ_OK;
}

/* ... and so do kernels. A real device looks info->name up in the module. */
static rq_status find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    *out = malloc(sizeof **out);
    if (!*out) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for kernel %s", info->name);
    }
    (*out)->code = &module->kernels[info->index];
    return RQ_OK;
}

/* ---- Streams ---- */

/* The core makes one call at a time on a stream, so its blocks can all use the same shared memory. */
struct rq_stream {
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char shared_memory[SHARED_MEMORY_BYTES];
    const rq_launch *running;
};

static rq_status create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    (void)device, (void)priority;
    *out = aligned_alloc(_Alignof(rq_stream), sizeof(rq_stream));
    return *out ? RQ_OK : rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a stream");
}

static void destroy_stream(rq_stream *stream)
{
    free(stream);
}

/* Each block of the grid is a chunk of host code, which leaves its reducers' values in launch->grid_memory.partials. */
static void *run_grid(void *data)
{
    rq_stream *stream = data;
    const rq_launch *launch = stream->running;
    const rq_host_kernel *code = launch->kernel->code;
    rq_host_chunk chunk = rq_host_chunk_of(launch);
    chunk.shared_memory = stream->shared_memory;

    const rq_host_float_mode callers_mode = rq_host_enter_float_mode();
    rq_host_run_chunks(code, launch, &chunk, 0, launch->grid.blocks);
    rq_host_deliver_results(code, launch);
    rq_host_leave_float_mode(callers_mode);
    return NULL;
}

/* A stream that runs the kernel later must keep a copy of `launch` and of its arguments. */
static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    stream->running = launch;
    return rq_host_call_guarded(launch->kernel->code, launch->info, run_grid, stream, error);
}

static rq_status copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    (void)stream, (void)error;
    for (size_t row = 0; row < copy->rows; row++) {
        memcpy((char *)copy->to + row * copy->to_pitch, (const char *)copy->from + row * copy->from_pitch,
               copy->row_bytes);
    }
    return RQ_OK;
}

/* Every command is done when its call returns. A real device waits here, and reports any fault. */
static rq_status wait_for_stream(rq_stream *stream, rq_error *error)
{
    (void)stream, (void)error;
    return RQ_OK;
}

/* ---- The tables ---- */

static const IRunQueueStream stream_table = {
    .size = sizeof stream_table,
    .launch = launch_kernel,
    .barrier = wait_for_stream,
    .copy_memory = copy_memory,
    .destroy = destroy_stream,
};

static const IRunnerRuntime runtime = {
    .abi_version = RQ_PLUGIN_ABI_VERSION,
    .size = sizeof runtime,
    .name = "kept",
    .score = 1, /* Below the host's 10, so `auto` prefers that. A GPU has 100. */
    .stream = &stream_table,
    .count_devices = count_devices,
    .describe_device = describe_device,
    .open_device = open_device,
    .allocate = allocate,
    .deallocate = deallocate,
    .rank_image = rank_image,
    .load_module = load_module,
    .find_kernel = find_kernel,
    .plan_launch = rq_host_plan_launch,
    .create_stream = create_stream,
    .features = RQ_ALL_FEATURES, /* Host code has them, and rq_host_call_guarded sees to stops. */
};

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    (void)core;
    return &runtime;
}
