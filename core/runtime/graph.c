/* Graphs: a recording, replayed by the plugin as one native graph where it can, and otherwise command by command. */
#include "joining.h"
#include "queue.h"
#include "support/log.h"

struct rq_graph {
    rq_runner *runner;
    struct recording *recording;

    bool has_stream, is_native;
    struct stream stream; /* The one that it was captured on, which owns its reduction buffers. */
    rq_stream_graph *native;

    struct call_lock lock;       /* Held for a replay, and taken before a stream's. It guards the rest. */
    uint64_t last_strand;        /* Where it last replayed, or 0. */
    rq_stream_event *replay_end; /* What a replay on another strand waits for ... */
    bool is_end_recorded;        /* ... if it follows the last replay. */
};

rq_status rq_graph_begin(rq_queue *queue)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    RQ_TRY(runner_report(queue->runner, queue_lock_outside_graph(queue, "begin a recording", &error), &error));
    struct recording *recording = calloc(1, sizeof *recording);
    if (recording) {
        recording->memory = (struct graph_memory){.pool = &queue->runner->pool, .strand = queue->strand.number};
        graph_memory_recordings++;
        queue->recording = recording;
    }
    call_lock_release(&queue->strand.stream.lock);
    return recording ? RQ_OK : runner_report(queue->runner, out_of_memory(&error, "a graph"), &error);
}

/* The defaults for missing entries wait, which a capture cannot. A profile needs an event around each kernel. */
static bool can_be_native(const rq_graph *graph)
{
    const IRunnerRuntime *runtime = graph->runner->device->runtime;
    bool has_work = false;
    for (const struct recorded_command *recorded = graph->recording->first; recorded; recorded = recorded->next) {
        const enum command_kind kind = recorded->command.kind;
        if ((kind == COMMAND_FILL && !runtime->stream->fill_memory) ||
            (kind == COMMAND_CALL && !runtime->stream->call)) {
            return false;
        }
        has_work = has_work || kind != COMMAND_PREFETCH;
    }
    return has_work && runtime->stream->begin_graph && !graph->runner->profiled;
}

/* Grows a stream's buffers to what all the commands need. Needs its lock. */
static rq_status reserve_buffers(const rq_graph *graph, struct stream *stream, rq_error *error)
{
    for (struct recorded_command *recorded = graph->recording->first; recorded; recorded = recorded->next) {
        RQ_TRY(command_reserve(stream, &recorded->command, error));
    }
    return RQ_OK;
}

/* The stream is the graph's alone, so it needs no lock. */
static rq_status capture_natively(rq_graph *graph, rq_error *error)
{
    struct stream *stream = &graph->stream;
    RQ_TRY(stream_create(stream, graph->runner->device, RQ_PRIORITY_DEFAULT, error));
    graph->has_stream = true;
    RQ_TRY(reserve_buffers(graph, stream, error));
    RQ_TRY(stream->table->barrier(stream->handle, error)); /* The buffers may be zeroed in stream order. */

    RQ_TRY(stream->table->begin_graph(stream->handle, error));
    rq_status status = RQ_OK;
    struct recorded_command *first = graph->recording->first;
    for (struct recorded_command *recorded = first; recorded && status == RQ_OK; recorded = recorded->next) {
        if (recorded->command.kind != COMMAND_PREFETCH) {
            status = command_issue(stream, &recorded->command, error);
        }
    }
    rq_error later;
    const rq_status ended = stream->table->end_graph(stream->handle, &graph->native, status == RQ_OK ? error : &later);
    graph->is_native = ended == RQ_OK;
    return status == RQ_OK ? ended : status;
}

static void drop_native(rq_graph *graph)
{
    struct stream *stream = &graph->stream;
    if (graph->is_native) {
        stream->table->destroy_graph(graph->native);
    }
    if (graph->has_stream) {
        stream->table->barrier(stream->handle, NULL);
        stream_destroy(stream);
    }
    graph->is_native = graph->has_stream = false;
}

static void destroy_graph(rq_graph *graph)
{
    rq_runner *runner = graph->runner;
    drop_native(graph);
    if (graph->replay_end) {
        runner->device->event->destroy(graph->replay_end);
    }
    recording_destroy(graph->recording);
    free(graph);
    runner_release(runner);
}

static rq_status build_graph(rq_graph *graph, rq_error *error)
{
    RQ_TRY(recording_finish(graph->recording, error));
    RQ_TRY(join_launches(graph->runner, graph->recording, error));
    if (!can_be_native(graph)) {
        return RQ_OK;
    }
    rq_status status = capture_natively(graph, error);
    if (pool_makes_room(&graph->runner->pool, status)) {
        drop_native(graph);
        status = capture_natively(graph, error);
    }
    if (status != RQ_ERROR_UNSUPPORTED) {
        return status;
    }
    log_message(RQ_LOG_INFO, "%s: a graph will replay command by command: %s", graph->runner->device->backend,
                error->message);
    drop_native(graph);
    return RQ_OK;
}

static rq_status end_recording(rq_queue *queue, rq_graph **out, rq_error *error)
{
    call_lock_acquire(&queue->strand.stream.lock);
    struct recording *recording = atomic_exchange(&queue->recording, NULL);
    call_lock_release(&queue->strand.stream.lock);
    if (!recording) {
        return invalid_argument(error, "the queue is not recording a graph: call rq_graph_begin first");
    }
    graph_memory_recordings--;
    rq_graph *graph = out ? calloc(1, sizeof *graph) : NULL;
    if (!graph) {
        recording_destroy(recording);
        return out ? out_of_memory(error, "a graph") : invalid_argument(error, "rq_graph_end: `out` is NULL");
    }
    graph->runner = runner_retain(queue->runner);
    graph->recording = recording;
    const rq_status status = build_graph(graph, error);
    if (status != RQ_OK) {
        destroy_graph(graph);
        return status;
    }
    *out = graph;
    return RQ_OK;
}

rq_status rq_graph_end(rq_queue *queue, rq_graph **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    return runner_report(queue->runner, end_recording(queue, out, &error), &error);
}

/* Needs the stream's lock. */
static rq_status record_replay_end(rq_graph *graph, const struct stream *stream, rq_error *error)
{
    if (!graph->replay_end) {
        rq_stream_event *event = NULL;
        RQ_TRY(device_create_event(stream->device, false, &event, error));
        graph->replay_end = event;
    }
    RQ_TRY(stream->device->event->record(graph->replay_end, stream->handle, error));
    graph->is_end_recorded = true;
    return RQ_OK;
}

/* Needs the queue's lock. `issued` counts the commands that are under way. */
static rq_status issue_commands(const rq_graph *graph, rq_queue *queue, size_t *issued, rq_error *error)
{
    if (graph->is_native) {
        const struct stream *stream = &queue->strand.stream;
        const rq_status status = stream->table->launch_graph(stream->handle, graph->native, error);
        if (status != RQ_ERROR_UNSUPPORTED) {
            return status;
        }
    }
    for (struct recorded_command *recorded = graph->recording->first; recorded; recorded = recorded->next) {
        const rq_status status = queue_issue(queue, &recorded->command, error);
        if (status != RQ_OK) {
            error_prefix(error, "the graph's replay stopped at command %zu (%s)", recorded->number,
                         recorded->command.name);
            return status;
        }
        ++*issued;
    }
    return RQ_OK;
}

/* Needs the queue's lock. A queue's buffers grow before its first replay, so that want of them never halves one. */
static rq_status issue_replay(rq_graph *graph, rq_queue *queue, bool follows_other, size_t *issued, rq_error *error)
{
    struct stream *stream = &queue->strand.stream;
    if (!graph->is_native && graph->last_strand != queue->strand.number) {
        RQ_TRY(reserve_buffers(graph, stream, error));
    }
    if (follows_other) {
        RQ_TRY(stream->device->event->make_stream_wait(graph->replay_end, stream->handle, error));
    }
    graph->last_strand = queue->strand.number;
    graph->is_end_recorded = false;
    graph_memory_note_other_work();
    const rq_status status = issue_commands(graph, queue, issued, error);

    /* A plugin's own event costs a replay nothing that shows, but the default one waits. */
    if (stream->device->runtime->event) {
        rq_error ignored; /* It is tried again when it is needed. */
        record_replay_end(graph, stream, &ignored);
    }
    return status;
}

/* Needs the graph's lock. */
static rq_status replay_in_order(rq_graph *graph, rq_queue *queue, size_t *issued, rq_error *error)
{
    struct strands *strands = &graph->runner->strands;
    struct strand *last = NULL;
    if (graph->last_strand != queue->strand.number) {
        last = strands_borrow(strands, graph->last_strand);
    }
    if (last) {
        rq_status status = RQ_OK;
        if (!graph->is_end_recorded) {
            call_lock_acquire(&last->stream.lock);
            status = record_replay_end(graph, &last->stream, error);
            call_lock_release(&last->stream.lock);
        }
        strands_give_back(strands, last);
        RQ_TRY(status);
    }
    RQ_TRY(queue_lock_outside_graph(queue, "launch a graph", error));
    const rq_status status = issue_replay(graph, queue, last != NULL, issued, error);
    call_lock_release(&queue->strand.stream.lock);
    return status;
}

static rq_status launch_graph(rq_graph *graph, rq_queue *queue, rq_error *error)
{
    if (graph->runner != queue->runner) {
        return invalid_argument(error, "the graph was recorded on another runner than the queue's");
    }
    size_t issued = 0;
    call_lock_acquire(&graph->lock);
    rq_status status = replay_in_order(graph, queue, &issued, error);
    if (issued == 0 && pool_makes_room(&graph->runner->pool, status)) {
        status = replay_in_order(graph, queue, &issued, error);
    }
    call_lock_release(&graph->lock);
    return status == RQ_OK ? queue_synchronize(queue, error) : status;
}

rq_status rq_graph_launch(rq_graph *graph, rq_queue *queue)
{
    rq_error error;
    RQ_TRY(API_ENTER(graph, &error));
    RQ_TRY(API_REQUIRE(queue));
    return queue_report(queue, launch_graph(graph, queue, &error), &error);
}

void rq_graph_destroy(rq_graph *graph)
{
    rq_error error;
    if (!graph || !api_proceeds(API_ENTER(graph, &error)) || runner_is_interrupted(graph->runner)) {
        return;
    }
    struct strands *strands = &graph->runner->strands;
    struct strand *last = strands_borrow(strands, graph->last_strand);
    if (last) {
        strand_settle(strands, last);
        strands_give_back(strands, last);
    }
    destroy_graph(graph);
}
