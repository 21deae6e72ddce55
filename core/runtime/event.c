/* Events. What they show of a queue's progress also tells the pool which memory is free to move between queues. */
#include "queue.h"

/* Where an event was last recorded. */
struct position {
    uint64_t recordings; /* So far. */
    struct mark mark;
};

struct rq_event {
    rq_runner *runner;
    rq_stream_event *handle;
    struct call_lock lock; /* Keeps `position` in step with the plugin's event. Taken after a stream's. */
    struct position position;
};

static const IRunQueueEvent *table_of(const rq_event *event)
{
    return event->runner->device->event;
}

static struct position position_of(rq_event *event)
{
    call_lock_acquire(&event->lock);
    const struct position position = event->position;
    call_lock_release(&event->lock);
    return position;
}

/* If the event has moved since `before`, it is not known which of its points was reached. */
static void note_reached(rq_event *event, struct position before)
{
    if (before.mark.tick > 0 && position_of(event).recordings == before.recordings) {
        strands_note_passed(&event->runner->strands, before.mark, NULL);
    }
}

rq_status rq_event_create(rq_runner *runner, rq_event **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    rq_event *event = calloc(1, sizeof *event);
    rq_status status =
        event ? device_create_event(runner->device, true, &event->handle, &error) : out_of_memory(&error, "an event");
    if (event && pool_makes_room(&runner->pool, status)) {
        status = device_create_event(runner->device, true, &event->handle, &error);
    }
    if (status != RQ_OK) {
        free(event);
        return runner_report(runner, status, &error);
    }
    event->runner = runner_retain(runner);
    *out = event;
    return RQ_OK;
}

void rq_event_destroy(rq_event *event)
{
    rq_error error;
    if (event && api_proceeds(API_ENTER(event, &error))) {
        table_of(event)->destroy(event->handle);
        runner_release(event->runner);
        free(event);
    }
}

static rq_status record_event(rq_event *event, rq_queue *queue, rq_error *error)
{
    if (event->runner != queue->runner) {
        return invalid_argument(error, "the event belongs to another runner than the queue: create it on the queue's");
    }
    RQ_TRY(queue_lock_outside_graph(queue, "record an event", error));
    call_lock_acquire(&event->lock);
    const struct mark mark = {queue->strand.number, queue->runner->strands.tick};
    const rq_status status = table_of(event)->record(event->handle, queue->strand.stream.handle, error);
    if (status == RQ_OK) {
        event->position = (struct position){event->position.recordings + 1, mark};
    }
    call_lock_release(&event->lock);
    call_lock_release(&queue->strand.stream.lock);
    return status;
}

rq_status rq_event_record(rq_event *event, rq_queue *queue)
{
    rq_error error;
    RQ_TRY(API_ENTER(event, &error));
    RQ_TRY(API_REQUIRE(queue));
    return queue_report(queue, record_event(event, queue, &error), &error);
}

static rq_status wait_on_host(rq_event *event, rq_error *error)
{
    const struct position position = position_of(event);
    if (position.recordings) {
        RQ_TRY(table_of(event)->wait(event->handle, error));
    }
    note_reached(event, position);
    return RQ_OK;
}

static rq_status wait_in_queue(rq_queue *queue, rq_event *event, rq_error *error)
{
    RQ_TRY(queue_lock_outside_graph(queue, "wait for an event", error));
    struct stream *stream = &queue->strand.stream;
    if (event->runner->device != stream->device) {
        call_lock_release(&stream->lock);
        return wait_on_host(event, error);
    }
    call_lock_acquire(&event->lock);
    const struct position position = event->position;
    rq_status status = RQ_OK;
    if (position.recordings) {
        status = table_of(event)->make_stream_wait(event->handle, stream->handle, error);
    }
    call_lock_release(&event->lock);
    call_lock_release(&stream->lock);
    RQ_TRY(status);
    if (position.mark.tick > 0 && event->runner == queue->runner) {
        strands_note_passed(&queue->runner->strands, position.mark, &queue->strand);
    }
    return queue_synchronize(queue, error);
}

rq_status rq_queue_wait(rq_queue *queue, rq_event *event)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    RQ_TRY(API_REQUIRE(event));
    return queue_report(queue, wait_in_queue(queue, event, &error), &error);
}

rq_status rq_event_wait(rq_event *event)
{
    rq_error error;
    RQ_TRY(API_ENTER(event, &error));
    return runner_report(event->runner, wait_on_host(event, &error), &error);
}

rq_status rq_event_query(rq_event *event, bool *reached)
{
    rq_error error;
    RQ_TRY(API_ENTER(event, &error));
    RQ_TRY(API_REQUIRE(reached));
    const struct position position = position_of(event);
    bool answer = true;
    if (position.recordings) {
        RQ_TRY(runner_report(event->runner, table_of(event)->query(event->handle, &answer, &error), &error));
    }
    if (answer) {
        note_reached(event, position);
    }
    *reached = answer;
    return RQ_OK;
}

static rq_status time_events(rq_event *start, rq_event *end, double *seconds, rq_error *error)
{
    if (start->runner != end->runner) {
        return invalid_argument(error, "the two events belong to different runners, whose clocks are not related");
    }
    if (!position_of(start).recordings || !position_of(end).recordings) {
        return invalid_argument(error,
                                "an event that was never recorded has no time: call rq_event_record on both first");
    }
    double measured = 0;
    RQ_TRY(wait_on_host(start, error));
    RQ_TRY(wait_on_host(end, error));
    RQ_TRY(table_of(start)->elapsed(start->handle, end->handle, &measured, error));
    *seconds = measured;
    return RQ_OK;
}

rq_status rq_event_elapsed(rq_event *start, rq_event *end, double *seconds)
{
    rq_error error;
    RQ_TRY(API_ENTER(start, &error));
    RQ_TRY(API_REQUIRE(end));
    RQ_TRY(API_REQUIRE(seconds));
    return runner_report(start->runner, time_events(start, end, seconds, &error), &error);
}
