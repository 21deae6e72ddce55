/*
 * A plugin as it was written against release 0.1, whose headers are beside it. Neither is ever edited.
 *
 * It fills all four tables. It runs a launch of baseline host code as one chunk, inside the call.
 */
#include <runq/plugin.h>

#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"

/* Stands for any object that has no state. */
static char token;

static rq_status count_devices(int32_t *count, rq_error *error)
{
    *count = 1;
    return RQ_OK;
}

static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    *info = (rq_device_info){index, 3, 1, 64, 1024, false, 1 << 30, "Release 0.1", "", "baseline", {0}};
    return RQ_OK;
}

static rq_status open_device(int32_t index, rq_device **out, rq_error *error)
{
    *out = (rq_device *)&token;
    return RQ_OK;
}

static rq_status allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    return posix_memalign(out, 256, bytes) ? rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "frozen is full") : RQ_OK;
}

static void deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    free(pointer);
}

static int32_t rank_image(rq_device *device, const rq_image *image)
{
    return strcmp(image->target, "baseline") == 0 && image->layout_version == RQ_HOST_LAYOUT_VERSION;
}

static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    *out = (rq_device_module *)image->data;
    return RQ_OK;
}

static rq_status find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    *out = (rq_device_kernel *)&((rq_host_kernel *)module)[info->index];
    return RQ_OK;
}

static rq_grid plan_launch(const rq_launch *launch)
{
    return launch->info->rank ? (rq_grid){1, RQ_HOST_LANES, RQ_HOST_LANES} : (rq_grid){1, launch->threads_per_block, 1};
}

/* ---- IRunQueueStream ---- */

static rq_status create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    *out = (rq_stream *)&token;
    return RQ_OK;
}

static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    const rq_host_kernel *code = (const rq_host_kernel *)launch->kernel;
    char *values = launch->grid_memory.partials;
    _Alignas(RQ_MAX_ALIGNMENT) char shared_memory[1024];
    code->run(&(rq_host_chunk){launch->arguments, 0, launch->count, 0, values, launch->begin, launch->extent, 0,
                               (int32_t)launch->count, launch->threads_per_block, shared_memory, NULL});
    code->finish(values);
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        const rq_parameter_info *reducer = &launch->info->parameters[k];
        if (reducer->kind == RQ_PARAMETER_REDUCER) {
            void *const *result = (void *const *)((const char *)launch->arguments + reducer->offset);
            memcpy(*result, values + reducer->value_offset, reducer->item_size);
        }
    }
    return RQ_OK;
}

static rq_status barrier(rq_stream *stream, rq_error *error)
{
    return RQ_OK;
}

static rq_status copy_one_row(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    if (copy->rows != 1) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "%zu rows are too many", copy->rows);
    }
    memcpy(copy->to, copy->from, copy->row_bytes);
    return RQ_OK;
}

static void destroy_stream(rq_stream *stream)
{
}

/* ---- IRunQueueEvent: its clock ticks once for each record ---- */

struct rq_stream_event {
    double time;
};

static rq_status create_event(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    return allocate(device, RQ_MEMORY_PINNED, sizeof **out, (void **)out, error);
}

static rq_status record(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    static int ticks;
    event->time = ++ticks;
    return RQ_OK;
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    return RQ_OK;
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    return RQ_OK;
}

static rq_status query(rq_stream_event *event, bool *reached, rq_error *error)
{
    *reached = true;
    return RQ_OK;
}

static rq_status elapsed(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    *seconds = end->time - start->time;
    return RQ_OK;
}

static void destroy_event(rq_stream_event *event)
{
    free(event);
}

/* ---- IReduceMemory ---- */

struct rq_reduce_memory {
    char partial[256], slot[256];
    uint32_t ticket[RQ_TICKET_WORDS];
};

static rq_status create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    return allocate(NULL, RQ_MEMORY_PINNED, sizeof **out, (void **)out, error);
}

static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    return value_size <= sizeof memory->slot ? RQ_OK : rq_fail(error, RQ_ERROR_UNSUPPORTED, "too many results");
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t grid_size, rq_error *error)
{
    return RQ_OK;
}

static int32_t one_block(const rq_reduce_memory *memory)
{
    return 1;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    rq_reduce_memory *places = (rq_reduce_memory *)memory;
    return (rq_grid_memory_info){places->partial, places->ticket, places->slot, places->slot};
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    return RQ_OK;
}

static void release(rq_reduce_memory *memory)
{
    free(memory);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static const IRunQueueStream stream = {sizeof stream, .launch = launch_kernel, .barrier = barrier,
                                           .copy_memory = copy_one_row, .destroy = destroy_stream};
    static const IRunQueueEvent event = {sizeof event, record,  wait_on_host, make_stream_wait,
                                         query,        elapsed, destroy_event};
    static const IReduceMemory reduce_memory = {
        sizeof reduce_memory,   allocate_data, set_grid_size_and_allocate, one_block, grid_memory_info,
        copy_value_from_device, release};
    static const IRunnerRuntime runtime = {RQ_PLUGIN_ABI_VERSION,
                                           sizeof runtime,
                                           "frozen",
                                           0,
                                           0,
                                           &stream,
                                           &event,
                                           &reduce_memory,
                                           count_devices,
                                           describe_device,
                                           open_device,
                                           .allocate = allocate,
                                           deallocate,
                                           .rank_image = rank_image,
                                           load_module,
                                           find_kernel,
                                           .plan_launch = plan_launch,
                                           create_stream,
                                           .create_event = create_event,
                                           create_reduce_memory};
    core->log(RQ_LOG_DEBUG, "frozen: one of %d ranks", core->local_rank_count());
    return core->abi_version == RQ_PLUGIN_ABI_VERSION && core->size >= sizeof *core ? &runtime : NULL;
}
