/* An event is the marker that was last recorded for it. The core may record it while other threads wait for it. */
#include "opencl.h"

/* A point in a stream, and the launches before it that can stop. */
typedef struct mark {
    cl_event marker;
    stop_watch watch;
} mark;

struct rq_stream_event {
    pthread_mutex_t lock;
    mark last;
};

static void drop_mark(mark *dropped)
{
    HOLD_DRIVER();
    if (dropped->marker && !driver_is_gone()) {
        cl.clReleaseEvent(dropped->marker);
    }
    stops_forget(&dropped->watch);
}

/* The caller drops the copy, on failure too. */
static rq_status copy_mark(rq_stream_event *event, mark *out, rq_error *error)
{
    pthread_mutex_lock(&event->lock);
    out->marker = event->last.marker;
    cl.clRetainEvent(out->marker);
    const rq_status status = stops_share(&event->last.watch, &out->watch, error);
    pthread_mutex_unlock(&event->lock);
    return status;
}

rq_status event_create(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    (void)device, (void)timed;
    USE_DRIVER(error);
    rq_stream_event *event = malloc(sizeof *event);
    RQ_TRY(driver_check(event ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "create an event", error));
    *event = (rq_stream_event){.lock = PTHREAD_MUTEX_INITIALIZER};
    *out = event;
    return RQ_OK;
}

static rq_status record(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    USE_DRIVER(error);
    mark made = {0};
    const cl_int result = cl.clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &made.marker);
    rq_status status =
        driver_check(result == CL_SUCCESS ? cl.clFlush(stream->queue) : result, "record an event", error);
    status = status == RQ_OK ? stops_share(&stream->watch, &made.watch, error) : status;
    if (status == RQ_OK) {
        pthread_mutex_lock(&event->lock);
        const mark earlier = event->last;
        event->last = made;
        made = earlier;
        pthread_mutex_unlock(&event->lock);
    }
    drop_mark(&made);
    return status;
}

static rq_status wait_for(rq_stream_event *event, rq_error *error)
{
    USE_DRIVER(error);
    mark awaited = {0};
    rq_status status = copy_mark(event, &awaited, error);
    status =
        status == RQ_OK ? driver_check(cl.clWaitForEvents(1, &awaited.marker), "wait for an event", error) : status;
    status = status == RQ_OK ? stops_peek(&awaited.watch, error) : status;
    drop_mark(&awaited);
    return status;
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    USE_DRIVER(error);
    mark awaited = {0};
    rq_status status = copy_mark(event, &awaited, error);
    status = status == RQ_OK ? driver_check(cl.clEnqueueBarrierWithWaitList(stream->queue, 1, &awaited.marker, NULL),
                                            "make a queue wait", error)
                             : status;
    status = status == RQ_OK ? stops_share(&awaited.watch, &stream->watch, error) : status;
    drop_mark(&awaited);
    return status;
}

static rq_status query_mark(const mark *asked, bool *reached, rq_error *error)
{
    cl_int state = CL_COMPLETE;
    const cl_int result =
        cl.clGetEventInfo(asked->marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    RQ_TRY(driver_check(state < 0 ? state : result, "query an event", error));
    *reached = state == CL_COMPLETE;
    return *reached ? stops_peek(&asked->watch, error) : RQ_OK;
}

static rq_status query(rq_stream_event *event, bool *reached, rq_error *error)
{
    USE_DRIVER(error);
    mark asked = {0};
    rq_status status = copy_mark(event, &asked, error);
    status = status == RQ_OK ? query_mark(&asked, reached, error) : status;
    drop_mark(&asked);
    return status;
}

static rq_status time_of(rq_stream_event *event, cl_ulong *nanoseconds, rq_error *error)
{
    USE_DRIVER(error);
    pthread_mutex_lock(&event->lock);
    const cl_int result = cl.clGetEventProfilingInfo(event->last.marker, CL_PROFILING_COMMAND_END, sizeof *nanoseconds,
                                                     nanoseconds, NULL);
    pthread_mutex_unlock(&event->lock);
    if (result == CL_PROFILING_INFO_NOT_AVAILABLE) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "the event has no time: a wrapped queue needs CL_QUEUE_PROFILING_ENABLE");
    }
    return driver_check(result, "time an event", error);
}

static rq_status elapsed(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    cl_ulong first = 0, last = 0;
    RQ_TRY(time_of(start, &first, error));
    RQ_TRY(time_of(end, &last, error));
    *seconds = 1e-9 * (double)(int64_t)(last - first);
    return RQ_OK;
}

static void destroy(rq_stream_event *event)
{
    drop_mark(&event->last);
    free(event);
}

const IRunQueueEvent event_table = {sizeof event_table, record, wait_for, make_stream_wait, query, elapsed, destroy};
