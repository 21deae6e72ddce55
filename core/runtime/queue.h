/* A queue: where a validated command is recorded, captured, or issued and waited for. */
#ifndef RUNQ_CORE_QUEUE_H
#define RUNQ_CORE_QUEUE_H

#include "recording.h"
#include "runner.h"

struct rq_queue {
    rq_runner *runner;
    atomic_bool synchronous;
    _Atomic(struct recording *) recording; /* Changed, and followed, only under the stream's lock. */
    _Atomic(struct timer *) timer;         /* NULL unless the runner is profiled. */
    struct strand strand;
};

/* False if the queue's commands go into no graph. Needs no lock. */
static inline bool queue_may_feed_graph(const rq_queue *queue)
{
    return queue->recording || !stream_is_outside_capture(&queue->strand.stream);
}

/* Records a command, or issues it and does whatever waiting it asks for. */
rq_status queue_run(rq_queue *queue, struct command *command, rq_error *error);

/* Takes the stream's lock for what cannot go into a graph, or fails without it during a recording or a capture. */
rq_status queue_lock_outside_graph(rq_queue *queue, const char *action, rq_error *error);

/* Issues a command, and times it if the queue is profiled. Needs the stream's lock. */
rq_status queue_issue(rq_queue *queue, struct command *command, rq_error *error);

/* The barrier that follows a command on a synchronous queue. */
rq_status queue_synchronize(rq_queue *queue, rq_error *error);

/* Marks the recording, if there is one, as lacking a command. */
void queue_note_refusal(rq_queue *queue, rq_status status, const rq_error *error);

/* error_publish, for a command on this queue. */
static inline rq_status queue_report(rq_queue *queue, rq_status status, const rq_error *error)
{
    if (status != RQ_OK) {
        queue_note_refusal(queue, status, error);
    }
    return runner_report(queue->runner, status, error);
}

#endif
