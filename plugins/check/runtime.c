/* The `check` backend: the CPU, as strict as a GPU. This file has its one device. */
#include "compile.h"
#include "cooperative.h"
#include "fault.h"
#include "memory.h"
#include "module.h"
#include "schedule.h"
#include "tables.h"

#include <runq/host_plugin.h>

#define MULTIPROCESSORS 4

/* An H100's: a kernel that needs more runs on no GPU. */
#define MAX_SHARED_MEMORY (227 * 1024)

struct rq_device {
    const char *target;
};

const rq_core_services *check_core;

static rq_status count_devices(int32_t *count, rq_error *error)
{
    (void)error;
    *count = 1;
    return RQ_OK;
}

static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    const char *target = NULL;
    RQ_TRY(rq_host_choose_target(check_core, &target, error));
    info->index = index;
    info->multiprocessors = MULTIPROCESSORS;
    info->wave_size = 1;
    info->max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK;
    info->max_shared_memory = MAX_SHARED_MEMORY;
    info->cooperative = true;
    info->total_memory = memory_capacity();
    snprintf(info->name, sizeof info->name, "CPU, as strict as a GPU");
    snprintf(info->target, sizeof info->target, "%s", target);
    return RQ_OK;
}

static rq_status open_device(int32_t index, rq_device **out, rq_error *error)
{
    static rq_device device;
    static bool schedule_has_started; /* The core tries again after a failure, and fork handlers cannot be removed. */
    (void)index;
    RQ_TRY(rq_host_choose_target(check_core, &device.target, error));
    if (!schedule_has_started) {
        RQ_TRY(schedule_start(error));
        schedule_has_started = true;
    }
    RQ_TRY(memory_start(check_core, error));
    *out = &device;
    return RQ_OK;
}

static rq_status watch_and_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    fault_watch();
    return memory_allocate(device, kind, bytes, out, error);
}

static int32_t rank_image(rq_device *device, const rq_image *image)
{
    return rq_host_rank_image(device->target, image);
}

static rq_status check_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                                 rq_occupancy *out, rq_error *error)
{
    (void)kernel, (void)error;
    const bool fits = threads_per_block <= RQ_MAX_THREADS_PER_BLOCK && shared_memory_size <= MAX_SHARED_MEMORY;
    *out = (rq_occupancy){
        .max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK,
        .max_shared_memory = MAX_SHARED_MEMORY,
        .blocks_per_multiprocessor = fits ? COOPERATIVE_MOST_BLOCKS / MULTIPROCESSORS : 0,
        .max_cooperative_blocks = fits ? COOPERATIVE_MOST_BLOCKS : 0,
    };
    return RQ_OK;
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static const IRunnerRuntime runtime = {
        .abi_version = RQ_PLUGIN_ABI_VERSION,
        .size = sizeof runtime,
        .name = "check",
        .score = 0,
        .flags = RQ_RUNTIME_EXACT_SIZES | RQ_RUNTIME_PREFERS_SOURCE,
        .stream = &stream_table,
        .event = &event_table,
        .reduce_memory = &reduce_memory_table,
        .count_devices = count_devices,
        .describe_device = describe_device,
        .open_device = open_device,
        .allocate = watch_and_allocate,
        .deallocate = memory_deallocate,
        .limit_memory = stream_limit_memory,
        .pointer_kind = memory_pointer_kind,
        .free_memory = memory_free_bytes,
        .compile = compile_watched,
        .compiler_identity = compile_identity,
        .rank_image = rank_image,
        .load_module = module_load,
        .find_kernel = module_find_kernel,
        .occupancy = check_occupancy,
        .plan_launch = rq_host_plan_launch,
        .create_stream = schedule_create_stream,
        .create_event = event_create,
        .create_reduce_memory = reduce_memory_create,
        .features = RQ_ALL_FEATURES,
    };
    check_core = core;
    return &runtime;
}
