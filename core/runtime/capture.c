#include "capture.h"

#include "support/errors.h"

struct capture {
    uint64_t number;
    struct stream stream; /* It runs no command of the user's, and owns the buffers and the host calls. */
    rq_runner *runner;    /* NULL until `memory` is used. */
    struct graph_memory memory;
    atomic_bool is_over; /* The graph is gone. */
    struct capture *next;
};

static struct capture *captures;
atomic_size_t captures_over;

/* The driver calls this, and must not be called back from it. */
static void note_graph_gone(void *data)
{
    struct capture *capture = data;
    captures_over++;
    capture->is_over = true;
}

static void destroy_capture(struct capture *capture)
{
    stream_barrier(&capture->stream, NULL);
    stream_destroy(&capture->stream);
    if (capture->runner) {
        graph_memory_release(&capture->memory);
        runner_release(capture->runner);
    }
    free(capture);
}

static struct capture *take_finished(void)
{
    process_lock();
    struct capture **link = &captures;
    while (*link && !(*link)->is_over) {
        link = &(*link)->next;
    }
    struct capture *capture = *link;
    if (capture) {
        *link = capture->next;
        captures_over--;
    }
    process_unlock();
    return capture;
}

void captures_collect_over(void)
{
    for (struct capture *capture = NULL; (capture = take_finished());) {
        destroy_capture(capture);
    }
}

static rq_status begin_capture(struct pool *pool, const struct strand *strand, uint64_t number, struct capture **out,
                               rq_error *error)
{
    captures_collect();
    struct capture *capture = calloc(1, sizeof *capture);
    if (!capture) {
        return out_of_memory(error, "a capture");
    }
    capture->number = number;
    capture->memory = (struct graph_memory){.pool = pool, .strand = strand->number};
    rq_status status = stream_create(&capture->stream, pool->device, RQ_PRIORITY_DEFAULT, error);
    if (status != RQ_OK) {
        free(capture);
        return status;
    }
    status = strand->stream.table->call_after_capture(strand->stream.handle, note_graph_gone, capture, error);
    if (status != RQ_OK) {
        destroy_capture(capture);
        return status;
    }
    process_lock();
    capture->next = captures;
    captures = capture;
    process_unlock();
    *out = capture;
    return RQ_OK;
}

/* Streams that branch within one capture run side by side, so each strand has a record of its own. */
static rq_status find_or_begin(struct pool *pool, const struct strand *strand, uint64_t number, struct capture **out,
                               rq_error *error)
{
    process_lock();
    struct capture *capture = captures;
    while (capture &&
           !(capture->number == number && capture->memory.pool == pool && capture->memory.strand == strand->number)) {
        capture = capture->next;
    }
    process_unlock();
    if (!capture) {
        return begin_capture(pool, strand, number, out, error);
    }
    *out = capture;
    return RQ_OK;
}

rq_status capture_issue(rq_queue *queue, uint64_t number, struct command *command, rq_error *error)
{
    struct strand *strand = &queue->strand;
    RQ_TRY(command_refuse_waiting(command, "issued while the queue's stream is being captured", "the capture", error));
    if (command->kind == COMMAND_PREFETCH) {
        return RQ_OK; /* It is only a hint, and drivers cannot capture it. */
    }
    if (command->kind != COMMAND_CALL && !command_needs_reduce_memory(command)) {
        return command_issue(&strand->stream, command, error);
    }
    struct capture *capture = NULL;
    RQ_TRY(find_or_begin(&queue->runner->pool, strand, number, &capture, error));
    RQ_TRY(command_reserve(&capture->stream, command, error));
    RQ_TRY(stream_barrier(&capture->stream, error)); /* The buffers may be zeroed in stream order. */
    return command_issue_on(strand->stream.handle, &capture->stream, command, error);
}

rq_status capture_find_memory(rq_queue *queue, uint64_t number, struct graph_memory **out, rq_error *error)
{
    struct capture *capture = NULL;
    RQ_TRY(find_or_begin(&queue->runner->pool, &queue->strand, number, &capture, error));
    if (!capture->runner) {
        capture->runner = runner_retain(queue->runner);
    }
    *out = &capture->memory;
    return RQ_OK;
}
