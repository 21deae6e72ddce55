#include "device.h"

#include "defaults.h"
#include "ranks.h"
#include "support/errors.h"
#include "support/text.h"

static rq_status describe_and_open(struct device *device, int32_t index, rq_error *error)
{
    rq_device_info *info = &device->info;
    RQ_TRY(device->runtime->describe_device(index, info, error));
    info->index = index;
    info->name[sizeof info->name - 1] = '\0';
    info->uuid[sizeof info->uuid - 1] = '\0';
    info->target[sizeof info->target - 1] = '\0';
    return device->runtime->open_device(index, &device->handle, error);
}

static rq_status find_or_open(const struct choice *choice, int32_t index, const struct device **out, rq_error *error)
{
    struct plugin *plugin = choice->plugin;
    for (const struct device *open = plugin->devices; open; open = open->next) {
        if (open->info.index == index) {
            *out = open;
            return RQ_OK;
        }
    }
    struct device *device = malloc(sizeof *device);
    if (!device) {
        return out_of_memory(error, "a device");
    }
    const IRunnerRuntime *runtime = plugin->backend.runtime;
    *device = (struct device){.backend = plugin->backend.name,
                              .runtime = runtime,
                              .event = runtime->event ? runtime->event : &default_event,
                              .reduce_memory = runtime->reduce_memory ? runtime->reduce_memory : &default_reduce_memory,
                              .sibling_count = choice->device_count,
                              .next = plugin->devices};
    const rq_status status = describe_and_open(device, index, error);
    if (status != RQ_OK) {
        free(device);
        return status;
    }
    plugin->devices = device;
    *out = device;
    return RQ_OK;
}

static rq_status open_first_free(struct choice *choice, const struct device **out, rq_error *error)
{
    const rq_status status = find_or_open(choice, choice->device, out, error);
    if (status != RQ_ERROR_UNAVAILABLE || choice->names_device) {
        return status;
    }
    for (int32_t step = 1; step < choice->device_count; step++) {
        const int32_t index = (choice->device + step) % choice->device_count;
        const rq_status next = find_or_open(choice, index, out, error);
        if (next == RQ_OK) {
            text_append(choice->reason.text, sizeof choice->reason.text, "; device %d is taken, and %d is free",
                        choice->device, index);
            choice->device = index;
        }
        if (next != RQ_ERROR_UNAVAILABLE) {
            return next;
        }
    }
    if (choice->device_count > 1) {
        error_prefix(error, "all %d devices are taken", choice->device_count);
    }
    return status;
}

rq_status device_open(struct choice *choice, const struct device **out, rq_error *error)
{
    call_lock_acquire(&choice->plugin->device_lock);
    const rq_status status = open_first_free(choice, out, error);
    call_lock_release(&choice->plugin->device_lock);
    return status;
}

int32_t device_sharing_ranks(const struct device *device)
{
    return (ranks_on_node() - 1) / device->sibling_count + 1;
}

rq_status device_create_event(const struct device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    const IRunnerRuntime *runtime = device->runtime;
    return runtime->create_event ? runtime->create_event(device->handle, timed, out, error)
                                 : default_event_create(runtime->stream, out, error);
}

rq_status device_create_reduce_memory(const struct device *device, rq_stream *stream, rq_reduce_memory **out,
                                      rq_error *error)
{
    const IRunnerRuntime *runtime = device->runtime;
    return runtime->create_reduce_memory ? runtime->create_reduce_memory(stream, out, error)
                                         : default_reduce_memory_create(runtime, device->handle, stream, out, error);
}

rq_status device_occupancy(const struct device *device, rq_device_kernel *kernel, int32_t threads_per_block,
                           int32_t shared_memory_size, rq_occupancy *out, rq_error *error)
{
    *out = (rq_occupancy){0};
    if (device->runtime->occupancy) {
        return device->runtime->occupancy(kernel, threads_per_block, shared_memory_size, out, error);
    }
    const rq_device_info *info = &device->info;
    out->max_threads_per_block = info->max_threads_per_block;
    out->max_shared_memory = info->max_shared_memory;
    if (threads_per_block <= info->max_threads_per_block && shared_memory_size <= info->max_shared_memory) {
        out->blocks_per_multiprocessor = 1;
        out->max_cooperative_blocks = info->cooperative ? info->multiprocessors : 0;
    }
    return RQ_OK;
}

rq_memory_kind device_pointer_kind(const struct device *device, const void *pointer)
{
    const IRunnerRuntime *runtime = device->runtime;
    return runtime->pointer_kind && pointer ? runtime->pointer_kind(device->handle, pointer) : RQ_MEMORY_ORDINARY;
}

rq_status device_check_place(const struct device *device, int place, rq_error *error)
{
    if (place < RQ_HOST || place >= device->sibling_count) {
        return invalid_argument(error, "no device %d: use RQ_HOST, or a device from 0 to %d", place,
                                device->sibling_count - 1);
    }
    return RQ_OK;
}
