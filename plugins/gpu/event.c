/*
 * Events. HIP reads an event's stream whenever it is asked about the event, even a stream that has been destroyed. So
 * an event holds on to its stream, and one whose borrowed stream has been given back is not asked about. Nor is one
 * whose stream is being captured, since that would spoil the capture.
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

/* What has become of the stream on which an event was recorded. */
typedef enum event_home {
    HOME_USABLE,
    HOME_GIVEN_BACK, /* So the event was reached, and its owner may have destroyed it. */
    HOME_CAPTURED    /* Only where the driver would read it. */
} event_home;

/* The device must be current. */
static vendor_result find_home(rq_stream_event *event, event_home *home)
{
    vendor_result result = 0;
    *home = HOME_USABLE;
    pthread_mutex_lock(&event->lock);
    const rq_stream *stream = event->stream;
    if (stream && stream->borrowed && stream->has_ended) {
        *home = HOME_GIVEN_BACK;
    } else if (stream && event->device->vendor.events_read_streams) {
        result = gpu_check_not_captured(stream);
    }
    pthread_mutex_unlock(&event->lock);
    if (result == GPU_NOT_CAPTURABLE) {
        *home = HOME_CAPTURED;
        return 0;
    }
    return result;
}

/* Makes a stream wait, or the host if that is NULL. */
static vendor_result wait_for_event(rq_stream_event *event, const rq_stream *waiting)
{
    event_home home;
    VENDOR_TRY(find_home(event, &home));
    if (home == HOME_GIVEN_BACK) {
        return 0;
    }
    if (home == HOME_CAPTURED) {
        return gpu_wait_by_freeing();
    }
    return waiting ? vendor_make_stream_wait(event->handle, waiting->handle) : vendor_wait_for_event(event->handle);
}

static vendor_result ask_about_event(rq_stream_event *event, bool *reached)
{
    event_home home;
    VENDOR_TRY(find_home(event, &home));
    if (home != HOME_USABLE) {
        *reached = home == HOME_GIVEN_BACK;
        return 0;
    }
    const vendor_result result = vendor_query_event(event->handle);
    *reached = result == 0;
    return gpu_is(result, VENDOR_NOT_READY) ? 0 : result;
}

static vendor_result measure_between(rq_stream_event *start, rq_stream_event *end, float *milliseconds)
{
    event_home start_home, end_home;
    VENDOR_TRY(find_home(start, &start_home));
    VENDOR_TRY(find_home(end, &end_home));
    if (start->device->vendor.events_read_streams && (start_home != HOME_USABLE || end_home != HOME_USABLE)) {
        return GPU_STREAM_UNREADABLE;
    }
    return vendor_elapsed(start->handle, end->handle, milliseconds);
}

/* A stop stays with the event's stream, whose next barrier reports it too. */
static rq_status check_for_stop(rq_stream_event *event, rq_error *error)
{
    rq_status status = RQ_OK;
    pthread_mutex_lock(&event->lock);
    if (event->stream) {
        status = gpu_peek_at_stop(event->stream, error);
    }
    pthread_mutex_unlock(&event->lock);
    return status;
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
    const vendor_result result = ON_DEVICE(event->device, wait_for_event(event, NULL));
    if (gpu_is(result, VENDOR_SHUT_DOWN)) {
        return RQ_OK;
    }
    RQ_TRY(gpu_check(result, "wait for an event", error));
    return check_for_stop(event, error);
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    RQ_TRY(
        gpu_check(ON_DEVICE(stream->device, wait_for_event(event, stream)), "make a queue wait for an event", error));
    pthread_mutex_lock(&event->lock);
    if (event->stream) {
        gpu_share_watch(event->stream, stream);
    }
    pthread_mutex_unlock(&event->lock);
    return RQ_OK;
}

static rq_status query_event(rq_stream_event *event, bool *reached, rq_error *error)
{
    bool answer = false;
    RQ_TRY(gpu_check(ON_DEVICE(event->device, ask_about_event(event, &answer)), "query an event", error));
    if (answer) {
        RQ_TRY(check_for_stop(event, error));
    }
    *reached = answer;
    return RQ_OK;
}

static rq_status time_events(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    float milliseconds = 0;
    RQ_TRY(gpu_check(ON_DEVICE(start->device, measure_between(start, end, &milliseconds)), "time two events", error));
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
