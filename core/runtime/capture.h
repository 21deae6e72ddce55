/*
 * A user's capture of a queue's native stream, into a graph of the vendor's that runq never sees.
 *
 * That graph may replay on any stream, and outlive the queue and the runner. So what its commands need belongs to the
 * capture, until the plugin says that the graph is gone. The process lock guards the list of captures.
 */
#ifndef RUNQ_CORE_CAPTURE_H
#define RUNQ_CORE_CAPTURE_H

#include "queue.h"

/* Issues a command on a queue that is in the capture of that number, or refuses it. Needs the stream's lock. */
rq_status capture_issue(rq_queue *queue, uint64_t number, struct command *command, rq_error *error);

/* The memory of that capture, which then keeps the runner alive. Needs the stream's lock. */
rq_status capture_find_memory(rq_queue *queue, uint64_t number, struct graph_memory **out, rq_error *error);

/* How many captures' graphs are gone, and not yet collected. */
extern atomic_size_t captures_over;

/* Frees what belonged to those. */
void captures_collect_over(void);

/* The same, for next to nothing if there are none. */
static inline void captures_collect(void)
{
    if (atomic_load_explicit(&captures_over, memory_order_relaxed) > 0) {
        captures_collect_over();
    }
}

#endif
