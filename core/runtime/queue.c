#include "queue.h"

#include "capture.h"
#include "load_ahead.h"
#include "timer.h"

static rq_status start_timing(rq_queue *queue, rq_error *error)
{
    struct timer *timer = NULL;
    RQ_TRY(timer_open(&queue->strand.stream, &timer, error));
    queue->timer = timer;
    return RQ_OK;
}

/* Takes a queue whose stream has been opened with the outcome `status`. */
static rq_status finish_creating(rq_runner *runner, rq_queue *queue, rq_status status, rq_queue **out, rq_error *error)
{
    if (status != RQ_OK) {
        free(queue);
        return runner_report(runner, status, error);
    }
    queue->runner = runner_retain(runner);
    queue->synchronous = settings_say(&runner->settings, SETTING_SYNC, "on");
    strands_add(&runner->strands, &queue->strand);
    load_ahead_add_queue(runner);
    if (runner->profiled && !queue->strand.stream.may_be_captured) {
        status = start_timing(queue, error);
    }
    if (status != RQ_OK) {
        rq_queue_destroy(queue);
        return runner_report(runner, status, error);
    }
    *out = queue;
    return RQ_OK;
}

rq_status rq_queue_create(rq_runner *runner, int priority, rq_queue **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    rq_queue *queue = calloc(1, sizeof *queue);
    rq_status status = queue ? stream_create(&queue->strand.stream, runner->device, priority, &error)
                             : out_of_memory(&error, "a queue");
    if (queue && pool_makes_room(&runner->pool, status)) {
        status = stream_create(&queue->strand.stream, runner->device, priority, &error);
    }
    return finish_creating(runner, queue, status, out, &error);
}

rq_status rq_queue_wrap(rq_runner *runner, void *native_stream, rq_queue **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    rq_queue *queue = calloc(1, sizeof *queue);
    const rq_status status = queue ? stream_wrap(&queue->strand.stream, runner->device, native_stream, &error)
                                   : out_of_memory(&error, "a queue");
    return finish_creating(runner, queue, status, out, &error);
}

void rq_queue_destroy(rq_queue *queue)
{
    rq_error error;
    if (!queue || !api_proceeds(API_ENTER(queue, &error)) || runner_is_interrupted(queue->runner)) {
        return;
    }
    rq_runner *runner = queue->runner;
    if (queue->timer) {
        timer_close(queue->timer);
    }
    strands_remove(&runner->strands, &queue->strand);
    if (queue->recording) {
        recording_destroy(queue->recording);
        graph_memory_recordings--;
    }
    free(queue);
    load_ahead_remove_queue(runner);
    pool_shed_without_waiting(&runner->pool);
    runner_release(runner);
}

void *rq_queue_native(rq_queue *queue)
{
    rq_error error;
    return API_ENTER(queue, &error) == RQ_OK ? stream_share(&queue->strand.stream) : NULL;
}

rq_runner *rq_queue_runner(const rq_queue *queue)
{
    return API_REQUIRE(queue) == RQ_OK ? queue->runner : NULL;
}

void rq_queue_set_synchronous(rq_queue *queue, bool synchronous)
{
    if (api_proceeds(API_REQUIRE(queue))) {
        queue->synchronous = synchronous || settings_say(&queue->runner->settings, SETTING_SYNC, "on");
    }
}

static rq_status wait_for_queue(rq_queue *queue, rq_error *error)
{
    const rq_status status = strand_barrier(&queue->runner->strands, &queue->strand, error);
    if (queue->timer) {
        timer_catch_up(queue->timer);
    }
    pool_shed_without_waiting(&queue->runner->pool);
    return status;
}

rq_status queue_synchronize(rq_queue *queue, rq_error *error)
{
    return atomic_load_explicit(&queue->synchronous, memory_order_relaxed) ? wait_for_queue(queue, error) : RQ_OK;
}

rq_status queue_issue(rq_queue *queue, struct command *command, rq_error *error)
{
    if (!queue->runner->profiled) {
        return command_issue(&queue->strand.stream, command, error);
    }
    if (!queue->timer) { /* A wrapped stream may have been in a capture until now. */
        RQ_TRY(start_timing(queue, error));
    }
    return timer_issue(queue->timer, command, error);
}

/* Needs the stream's lock. `runs_now` stays false if the command goes into a graph. */
static rq_status route_command(rq_queue *queue, struct command *command, bool *runs_now, rq_error *error)
{
    struct recording *recording = atomic_load_explicit(&queue->recording, memory_order_relaxed);
    if (recording) {
        return recording_add(recording, command, error);
    }
    uint64_t capture = 0;
    RQ_TRY(stream_find_capture(&queue->strand.stream, &capture, error));
    if (capture) {
        return capture_issue(queue, capture, command, error);
    }
    graph_memory_note_other_work();
    *runs_now = true;
    return queue_issue(queue, command, error);
}

static rq_status lock_and_route(rq_queue *queue, struct command *command, bool *runs_now, rq_error *error)
{
    call_lock_acquire(&queue->strand.stream.lock);
    const rq_status status = route_command(queue, command, runs_now, error);
    call_lock_release(&queue->strand.stream.lock);
    return status;
}

rq_status queue_run(rq_queue *queue, struct command *command, rq_error *error)
{
    rq_runner *runner = queue->runner;
    const uint64_t tick = atomic_load_explicit(&runner->strands.tick, memory_order_acquire);
    bool runs_now = false;
    rq_status status = lock_and_route(queue, command, &runs_now, error);
    if (command->kind == COMMAND_LAUNCH && pool_makes_room(&runner->pool, status)) {
        status = lock_and_route(queue, command, &runs_now, error);
    }
    if (status != RQ_OK || !runs_now) {
        return status;
    }
    if (command_has_host_results(command)) {
        RQ_TRY(command_collect_results(&queue->strand.stream, &command->kernel, error));
        strand_note_done(&queue->strand, tick);
        if (queue->timer) {
            timer_catch_up(queue->timer);
        }
    }
    return command->waits ? wait_for_queue(queue, error) : queue_synchronize(queue, error);
}

/* Needs the stream's lock. */
static rq_status refuse_inside_graph(const rq_queue *queue, const char *action, rq_error *error)
{
    if (queue->recording) {
        return invalid_argument(error, "cannot %s while the queue is recording a graph: do it after rq_graph_end",
                                action);
    }
    uint64_t capture = 0;
    RQ_TRY(stream_find_capture(&queue->strand.stream, &capture, error));
    if (capture) {
        return invalid_argument(error, "cannot %s while the queue's stream is being captured: do it after the capture",
                                action);
    }
    return RQ_OK;
}

rq_status queue_lock_outside_graph(rq_queue *queue, const char *action, rq_error *error)
{
    call_lock_acquire(&queue->strand.stream.lock);
    const rq_status status = refuse_inside_graph(queue, action, error);
    if (status != RQ_OK) {
        call_lock_release(&queue->strand.stream.lock);
    }
    return status;
}

void queue_note_refusal(rq_queue *queue, rq_status status, const rq_error *error)
{
    if (!queue->recording) {
        return;
    }
    call_lock_acquire(&queue->strand.stream.lock);
    struct recording *recording = queue->recording;
    if (recording && recording->refusal == RQ_OK) {
        recording->refusal = status;
        recording->reason = *error;
    }
    call_lock_release(&queue->strand.stream.lock);
}

static rq_status refuse_barrier_inside_graph(rq_queue *queue, rq_error *error)
{
    if (queue_may_feed_graph(queue)) {
        RQ_TRY(queue_lock_outside_graph(queue, "wait at a barrier", error));
        call_lock_release(&queue->strand.stream.lock);
    }
    return RQ_OK;
}

rq_status rq_queue_barrier(rq_queue *queue)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    if (call_lock_is_held(&queue->strand.stream.lock)) {
        RQ_TRY(runner_refuse_if_interrupted(queue->runner));
    }
    RQ_TRY(queue_report(queue, refuse_barrier_inside_graph(queue, &error), &error));
    return runner_report(queue->runner, wait_for_queue(queue, &error), &error);
}

bool rq_queue_barrier_quiet(rq_queue *queue)
{
    if (!queue || in_host_function()) {
        return true;
    }
    if (call_lock_is_held(&queue->strand.stream.lock) && runner_is_interrupted(queue->runner)) {
        return true;
    }
    rq_error error;
    const rq_status refusal = refuse_barrier_inside_graph(queue, &error);
    if (refusal != RQ_OK) {
        queue_note_refusal(queue, refusal, &error);
        return true;
    }
    return wait_for_queue(queue, NULL) != RQ_OK;
}

rq_status rq_queue_call(rq_queue *queue, rq_host_function function, void *data)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    struct command command = {.kind = COMMAND_CALL, .name = "host function", .call = {function, data}};
    const rq_status status =
        function ? queue_run(queue, &command, &error) : invalid_argument(&error, "the host function is NULL");
    return queue_report(queue, status, &error);
}

rq_status rq_queue_submit(rq_queue *queue, const char *name, rq_stream_function function, const void *data, size_t size)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    struct command command = {.kind = COMMAND_SUBMITTED, .name = name, .submitted = {function, data, size}};
    const rq_status status = name && function && (data || size == 0)
                                 ? queue_run(queue, &command, &error)
                                 : invalid_argument(&error, "a submitted command's name, function or data is NULL");
    return queue_report(queue, status, &error);
}

void rq_queue_note_failure(rq_queue *queue)
{
    if (queue) {
        rq_error cause;
        rq_describe(&cause, "%s", rq_last_error());
        queue_note_refusal(queue, rq_last_status(), &cause);
    }
}
