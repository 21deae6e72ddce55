/* Events. */
#include "gpu.h"

struct rq_stream_event {
    rq_device *device;
    vendor_event *handle;
};

rq_status gpu_create_event(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    rq_stream_event *event = malloc(sizeof *event);
    if (!event) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "create an event");
    }
    event->device = device;
    const vendor_result result = ON_DEVICE(device, vendor_create_event(timed, &event->handle));
    if (result != 0) {
        free(event);
        return gpu_fail(result, error, "create an event");
    }
    *out = event;
    return RQ_OK;
}

static rq_status record(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    return gpu_check(ON_DEVICE(event->device, vendor_record_event(event->handle, stream->handle)), "record an event",
                     error);
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    const vendor_result result = ON_DEVICE(event->device, vendor_wait_for_event(event->handle));
    return gpu_check(gpu_is(result, VENDOR_SHUT_DOWN) ? 0 : result, "wait for an event", error);
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    return gpu_check(ON_DEVICE(stream->device, vendor_make_stream_wait(event->handle, stream->handle)),
                     "make a queue wait for an event", error);
}

static rq_status query(rq_stream_event *event, bool *reached, rq_error *error)
{
    const vendor_result result = ON_DEVICE(event->device, vendor_query_event(event->handle));
    RQ_TRY(gpu_check(gpu_is(result, VENDOR_NOT_READY) ? 0 : result, "query an event", error));
    *reached = result == 0;
    return RQ_OK;
}

static rq_status elapsed(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    float milliseconds = 0;
    RQ_TRY(gpu_check(ON_DEVICE(start->device, vendor_elapsed(start->handle, end->handle, &milliseconds)),
                     "time two events", error));
    *seconds = milliseconds * 1e-3;
    return RQ_OK;
}

static void destroy(rq_stream_event *event)
{
    (void)ON_DEVICE(event->device, vendor_destroy_event(event->handle));
    free(event);
}

const IRunQueueEvent gpu_event_table = {
    .size = sizeof(IRunQueueEvent),
    .record = record,
    .wait = wait_on_host,
    .make_stream_wait = make_stream_wait,
    .query = query,
    .elapsed = elapsed,
    .destroy = destroy,
};
