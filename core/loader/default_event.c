#include "defaults.h"
#include "support/clock.h"
#include "support/errors.h"

#include <stdatomic.h>

struct rq_stream_event {
    const IRunQueueStream *streams;
    _Atomic int64_t reached_at; /* Nanoseconds. */
};

static rq_status default_event_record(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    RQ_TRY(event->streams->barrier(stream, error));
    event->reached_at = clock_nanoseconds();
    return RQ_OK;
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    (void)event, (void)error;
    return RQ_OK;
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    (void)stream;
    return wait_on_host(event, error);
}

static rq_status default_event_query(rq_stream_event *event, bool *reached, rq_error *error)
{
    *reached = true;
    return wait_on_host(event, error);
}

static rq_status default_event_elapsed(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    (void)error;
    *seconds = (double)(end->reached_at - start->reached_at) * 1e-9;
    return RQ_OK;
}

static void default_event_destroy(rq_stream_event *event)
{
    free(event);
}

const IRunQueueEvent default_event = {sizeof default_event, default_event_record, wait_on_host,
                                      make_stream_wait,     default_event_query,  default_event_elapsed,
                                      default_event_destroy};

rq_status default_event_create(const IRunQueueStream *streams, rq_stream_event **out, rq_error *error)
{
    rq_stream_event *event = calloc(1, sizeof *event);
    if (!event) {
        return out_of_memory(error, "an event");
    }
    event->streams = streams;
    *out = event;
    return RQ_OK;
}
