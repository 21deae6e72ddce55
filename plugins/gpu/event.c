/*
 * Events. HIP reads an event's stream whenever it is asked about the event, even a stream that has been destroyed. So
 * an event holds on to its stream, and one whose borrowed stream has been given back is not asked about.
 */
#include "gpu.h"

struct rq_stream_event {
    rq_device *device;
    vendor_event *handle;
    pthread_mutex_t lock; /* Of `stream`. */
    rq_stream *stream;    /* Where it was last recorded, or NULL. */
};

rq_status gpu_create_event(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    rq_stream_event *event = malloc(sizeof *event);
    if (!event) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "create an event");
    }
    *event = (rq_stream_event){.device = device, .lock = PTHREAD_MUTEX_INITIALIZER};
    const vendor_result result = ON_DEVICE(device, vendor_create_event(timed, &event->handle));
    if (result != 0) {
        free(event);
        return gpu_fail(result, error, "create an event");
    }
    *out = event;
    return RQ_OK;
}

/* Holds another stream, or none. */
static void move_to(rq_stream_event *event, rq_stream *stream)
{
    if (stream) {
        stream->holders++;
    }
    pthread_mutex_lock(&event->lock);
    rq_stream *previous = event->stream;
    event->stream = stream;
    pthread_mutex_unlock(&event->lock);
    if (previous) {
        gpu_release_stream(previous);
    }
}

/* Whether the event was reached on a stream that its owner may have destroyed since. */
static bool is_orphan(rq_stream_event *event)
{
    pthread_mutex_lock(&event->lock);
    const bool answer = event->stream && event->stream->borrowed && event->stream->has_ended;
    pthread_mutex_unlock(&event->lock);
    return answer;
}

static rq_status record_event(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    RQ_TRY(gpu_check(ON_DEVICE_QUICKLY(event->device, vendor_record_event(event->handle, stream->handle)),
                     "record an event", error));
    move_to(event, stream);
    return RQ_OK;
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    const vendor_result result = ON_DEVICE(event->device, is_orphan(event) ? 0 : vendor_wait_for_event(event->handle));
    return gpu_check(gpu_is(result, VENDOR_SHUT_DOWN) ? 0 : result, "wait for an event", error);
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    const vendor_result result =
        ON_DEVICE(stream->device, is_orphan(event) ? 0 : vendor_make_stream_wait(event->handle, stream->handle));
    return gpu_check(result, "make a queue wait for an event", error);
}

static rq_status query_event(rq_stream_event *event, bool *reached, rq_error *error)
{
    const vendor_result result = ON_DEVICE(event->device, is_orphan(event) ? 0 : vendor_query_event(event->handle));
    if (!gpu_is(result, VENDOR_NOT_READY)) {
        RQ_TRY(gpu_check(result, "query an event", error));
    }
    *reached = result == 0;
    return RQ_OK;
}

static rq_status time_events(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    if (start->device->vendor.events_read_streams && (is_orphan(start) || is_orphan(end))) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "cannot time an event of a wrapped stream whose queue was destroyed, since the driver would "
                       "read that stream: call rq_event_elapsed before rq_queue_destroy");
    }
    float milliseconds = 0;
    RQ_TRY(gpu_check(ON_DEVICE(start->device, vendor_elapsed(start->handle, end->handle, &milliseconds)),
                     "time two events", error));
    *seconds = milliseconds * 1e-3;
    return RQ_OK;
}

static void destroy_event(rq_stream_event *event)
{
    (void)ON_DEVICE(event->device, vendor_destroy_event(event->handle));
    move_to(event, NULL);
    free(event);
}

const IRunQueueEvent gpu_event_table = {
    .size = sizeof(IRunQueueEvent),
    .record = record_event,
    .wait = wait_on_host,
    .make_stream_wait = make_stream_wait,
    .query = query_event,
    .elapsed = time_events,
    .destroy = destroy_event,
};
