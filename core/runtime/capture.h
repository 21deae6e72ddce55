/*
 * A user's capture of a queue's native stream, into a graph of the vendor's that runq never sees.
 *
 * That graph may replay on any stream, and outlive the queue and the runner. So what its commands need belongs to the
 * capture, until the plugin says that the graph is gone. The process lock guards the list of captures.
 */
#ifndef RUNQ_CORE_CAPTURE_H
#define RUNQ_CORE_CAPTURE_H

#include "command.h"
#include "graph_memory.h"

/* Issues a command on a strand that is in the capture of that number, or refuses it. Needs the stream's lock. */
rq_status capture_issue(struct pool *pool, struct strand *strand, uint64_t number, struct command *command,
                        rq_error *error);

/* The memory of that capture. Needs the stream's lock. */
rq_status capture_find_memory(struct pool *pool, struct strand *strand, uint64_t number, struct graph_memory **out,
                              rq_error *error);

/* Frees what belonged to graphs that are gone, of this pool's runner or of one that is gone too. Does not wait. */
void captures_collect(const struct pool *pool);

/* Parts the captures from a pool that is about to be destroyed. */
void captures_leave_pool(const struct pool *pool);

#endif
