/* Streams, and the graphs that are captured from them. */
#include "gpu.h"

struct rq_stream_graph {
    rq_device *device;
    vendor_graph *handle;
    bool may_stop;
};

static rq_stream *new_stream(rq_device *device)
{
    rq_stream *stream = calloc(1, sizeof *stream);
    if (stream) {
        stream->device = device;
        stream->holders = 1;
    }
    return stream;
}

rq_status gpu_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    rq_stream *stream = new_stream(device);
    const vendor_result result =
        stream ? ON_DEVICE(device, vendor_create_stream(priority, &stream->handle)) : GPU_NO_HOST_MEMORY;
    if (result != 0) {
        free(stream);
        return gpu_fail(result, error, "create a stream");
    }
    *out = stream;
    return RQ_OK;
}

rq_status gpu_wrap_stream(rq_device *device, void *native_stream, rq_stream **out, rq_error *error)
{
    bool is_ours = false;
    RQ_TRY(gpu_check(ON_DEVICE(device, vendor_stream_is_on(native_stream, &device->vendor, &is_ours)),
                     "borrow the stream", error));
    if (!is_ours) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT,
                       "cannot borrow the stream: it is not on the runner's device (%d) and its primary context",
                       device->info.index);
    }
    rq_stream *stream = new_stream(device);
    if (!stream) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "borrow the stream");
    }
    stream->handle = native_stream;
    stream->borrowed = true;
    *out = stream;
    return RQ_OK;
}

void gpu_release_stream(rq_stream *stream)
{
    if (--stream->holders > 0) {
        return;
    }
    if (!stream->borrowed) {
        (void)ON_DEVICE(stream->device, vendor_destroy_stream(stream->handle));
    }
    free(stream);
}

static void destroy_stream(rq_stream *stream)
{
    stream->has_ended = true;
    gpu_release_stream(stream);
}

static void *native_handle(rq_stream *stream)
{
    return stream->handle;
}

static rq_status notify_begin_launch(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    (void)stream, (void)error;
    vendor_push_range(launch->info->name);
    return RQ_OK;
}

static void notify_end_launch(rq_stream *stream, const rq_launch *launch)
{
    (void)stream, (void)launch;
    vendor_pop_range();
}

rq_status gpu_check_barrier(rq_stream *stream, uint64_t awaited, vendor_result result, rq_error *error)
{
    RQ_TRY(gpu_take_stop(stream, awaited, result, error));
    if (gpu_is(result, VENDOR_SHUT_DOWN)) {
        return RQ_OK; /* An exit handler may run after the driver's own, when no work is left to wait for. */
    }
    return gpu_check(result, "finish the queue's work", error);
}

static rq_status wait_for_stream(rq_stream *stream, rq_error *error)
{
    const uint64_t awaited = stream->watch.begun;
    return gpu_check_barrier(stream, awaited, ON_DEVICE(stream->device, vendor_wait_for_stream(stream->handle)), error);
}

vendor_result gpu_take_turn(rq_stream *stream)
{
    VENDOR_TRY(gpu_check_not_captured(stream));
    return vendor_wait_for_stream(stream->handle);
}

static rq_status call_host_function(rq_stream *stream, rq_host_function function, void *data, rq_error *error)
{
    const char *action = "call a host function";
    if (stream->device->vendor.calls_host) {
        return gpu_check(ON_DEVICE(stream->device, vendor_call(stream->handle, function, data)), action, error);
    }
    RQ_TRY(gpu_check(ON_DEVICE(stream->device, gpu_take_turn(stream)), action, error));
    function(data);
    return RQ_OK;
}

static vendor_result begin_capture(rq_stream *stream)
{
    /* The graph runs on other streams, which would not wait for this one to zero its reduce memory. */
    VENDOR_TRY(vendor_wait_for_stream(stream->handle));
    return vendor_begin_capture(stream->handle);
}

static rq_status begin_graph(rq_stream *stream, rq_error *error)
{
    if (!stream->device->vendor.captures) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the driver (%s) is too old for native graphs",
                       gpu_vendor_library());
    }
    return gpu_check(ON_DEVICE(stream->device, begin_capture(stream)), "begin a graph", error);
}

static vendor_result end_capture(const rq_stream *stream, rq_stream_graph **out)
{
    vendor_graph *handle = NULL;
    VENDOR_TRY(vendor_end_capture(stream->handle, &handle));
    rq_stream_graph *graph = malloc(sizeof *graph);
    if (!graph) {
        (void)vendor_destroy_graph(handle);
        return GPU_NO_HOST_MEMORY;
    }
    *graph = (rq_stream_graph){stream->device, handle, gpu_is_watching(stream)};
    *out = graph;
    return 0;
}

static rq_status end_graph(rq_stream *stream, rq_stream_graph **out, rq_error *error)
{
    return gpu_check(ON_DEVICE(stream->device, end_capture(stream, out)), "build a graph", error);
}

static vendor_result issue_graph(rq_stream *stream, const rq_stream_graph *graph)
{
    if (!graph->may_stop) {
        return vendor_launch_graph(stream->handle, graph->handle);
    }
    const uint64_t past_stops = gpu_count_past_stops(stream);
    VENDOR_TRY(vendor_launch_graph(stream->handle, graph->handle));
    gpu_watch_for_stops(stream, past_stops, false);
    return 0;
}

static rq_status launch_graph(rq_stream *stream, rq_stream_graph *graph, rq_error *error)
{
    return gpu_check(ON_DEVICE_QUICKLY(stream->device, issue_graph(stream, graph)), "launch a graph", error);
}

static void destroy_graph(rq_stream_graph *graph)
{
    (void)ON_DEVICE(graph->device, vendor_destroy_graph(graph->handle));
    free(graph);
}

const IRunQueueStream gpu_stream_table = {
    .size = sizeof(IRunQueueStream),
    .notify_begin_launch = notify_begin_launch,
    .launch = gpu_launch,
    .notify_end_launch = notify_end_launch,
    .barrier = wait_for_stream,
    .copy_memory = gpu_copy_memory,
    .fill_memory = gpu_fill_memory,
    .prefetch_memory = gpu_prefetch_memory,
    .call = call_host_function,
    .native = native_handle,
    .begin_graph = begin_graph,
    .end_graph = end_graph,
    .launch_graph = launch_graph,
    .destroy_graph = destroy_graph,
    .destroy = destroy_stream,
    .find_capture = gpu_find_capture,
    .call_after_capture = gpu_call_after_capture,
    .barrier_beside_capture = gpu_barrier_beside_capture,
};
