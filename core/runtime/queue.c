#include "queue.h"

#include "timer.h"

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
    status = runner->profiled ? timer_open(&queue->strand.stream, &queue->timer, error) : RQ_OK;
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
    if (!queue || !api_proceeds(API_ENTER(queue, &error))) {
        return;
    }
    rq_runner *runner = queue->runner;
    if (queue->timer) {
        timer_close(queue->timer);
    }
    strands_remove(&runner->strands, &queue->strand);
    if (queue->recording) {
        recording_destroy(queue->recording, &runner->pool);
    }
    free(queue);
    pool_shed(&runner->pool);
    runner_release(runner);
}

void *rq_queue_native(rq_queue *queue)
{
    rq_error error;
    if (API_ENTER(queue, &error) != RQ_OK || !queue->strand.stream.table->native) {
        return NULL;
    }
    struct stream *stream = &queue->strand.stream;
    call_lock_acquire(&stream->lock);
    void *native = stream->table->native(stream->handle);
    call_lock_release(&stream->lock);
    return native;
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

static rq_status barrier(rq_queue *queue, rq_error *error)
{
    const rq_status status = strand_barrier(&queue->runner->strands, &queue->strand, error);
    pool_shed(&queue->runner->pool);
    return status;
}

rq_status queue_synchronize(rq_queue *queue, rq_error *error)
{
    return atomic_load_explicit(&queue->synchronous, memory_order_relaxed) ? barrier(queue, error) : RQ_OK;
}

rq_status queue_issue(rq_queue *queue, struct command *command, rq_error *error)
{
    return queue->timer ? timer_issue(queue->timer, command, error)
                        : command_issue(&queue->strand.stream, command, error);
}

static rq_status record_or_issue(rq_queue *queue, struct command *command, bool *issued, rq_error *error)
{
    call_lock_acquire(&queue->strand.stream.lock);
    struct recording *recording = atomic_load_explicit(&queue->recording, memory_order_relaxed);
    const rq_status status = recording ? recording_add(recording, command, error) : queue_issue(queue, command, error);
    call_lock_release(&queue->strand.stream.lock);
    *issued = !recording;
    return status;
}

rq_status queue_run(rq_queue *queue, struct command *command, rq_error *error)
{
    rq_runner *runner = queue->runner;
    const uint64_t tick = atomic_load_explicit(&runner->strands.tick, memory_order_acquire);
    bool issued = false;
    rq_status status = record_or_issue(queue, command, &issued, error);
    if (command->kind == COMMAND_LAUNCH && pool_makes_room(&runner->pool, status)) {
        status = record_or_issue(queue, command, &issued, error);
    }
    if (status != RQ_OK || !issued) {
        return status;
    }
    if (command_has_host_results(command)) {
        RQ_TRY(command_collect_results(&queue->strand.stream, &command->kernel, error));
        strand_note_done(&queue->strand, tick);
    }
    return command->waits ? barrier(queue, error) : queue_synchronize(queue, error);
}

rq_status queue_lock_unless_recording(rq_queue *queue, const char *action, rq_error *error)
{
    call_lock_acquire(&queue->strand.stream.lock);
    if (queue->recording) {
        call_lock_release(&queue->strand.stream.lock);
        return invalid_argument(error, "cannot %s while the queue is recording a graph: do it after rq_graph_end",
                                action);
    }
    return RQ_OK;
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

static rq_status refuse_barrier_if_recording(rq_queue *queue, rq_error *error)
{
    if (queue->recording) {
        return invalid_argument(error,
                                "a barrier waits, so it cannot be recorded in a graph: move it after rq_graph_end");
    }
    return RQ_OK;
}

rq_status rq_queue_barrier(rq_queue *queue)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    RQ_TRY(queue_report(queue, refuse_barrier_if_recording(queue, &error), &error));
    return runner_report(queue->runner, barrier(queue, &error), &error);
}

bool rq_queue_barrier_quiet(rq_queue *queue)
{
    if (!queue || in_host_function) {
        return true;
    }
    rq_error error;
    const rq_status refusal = refuse_barrier_if_recording(queue, &error);
    if (refusal != RQ_OK) {
        queue_note_refusal(queue, refusal, &error);
        return true;
    }
    return barrier(queue, NULL) != RQ_OK;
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
