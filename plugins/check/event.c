/* An event is the marker that it was last recorded as. */
#include "schedule.h"
#include "tables.h"

struct rq_stream_event {
    marker *point;
};

rq_status event_create(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    (void)device, (void)timed;
    *out = calloc(1, sizeof **out);
    return *out ? RQ_OK : rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for an event");
}

static rq_status record_event(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    return schedule_record(&event->point, stream, error);
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    double seconds;
    return schedule_reach(&event->point, &seconds, error);
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    return schedule_await(&event->point, stream, error);
}

static rq_status query_event(rq_stream_event *event, bool *reached, rq_error *error)
{
    return schedule_poll(&event->point, reached, error);
}

static rq_status time_between_events(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    double from, to;
    RQ_TRY(schedule_reach(&start->point, &from, error));
    RQ_TRY(schedule_reach(&end->point, &to, error));
    *seconds = to - from;
    return RQ_OK;
}

static void destroy_event(rq_stream_event *event)
{
    schedule_release(event->point);
    free(event);
}

const IRunQueueEvent event_table = {
    .size = sizeof event_table,
    .record = record_event,
    .wait = wait_on_host,
    .make_stream_wait = make_stream_wait,
    .query = query_event,
    .elapsed = time_between_events,
    .destroy = destroy_event,
};
