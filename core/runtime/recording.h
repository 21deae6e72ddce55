/* The commands that a queue was given between rq_graph_begin and rq_graph_end. */
#ifndef RUNQ_CORE_RECORDING_H
#define RUNQ_CORE_RECORDING_H

#include "command.h"
#include "graph_memory.h"

/* A command, with its own copy of what it pointed to. */
struct recorded_command {
    struct command command;
    size_t number; /* From 1 among the user's commands, and 0 for one that runq added. */
    struct recorded_command *next;
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char payload[];
};

struct recording {
    struct recorded_command *first, *last;
    struct graph_memory memory;
    rq_status refusal; /* Of the first command that failed ... */
    rq_error reason;   /* ... and why. */
};

/* Appends a copy of a command, or refuses one that waits. */
rq_status recording_add(struct recording *recording, const struct command *command, rq_error *error);

/* Makes a recording that has all its commands ready to replay. Call it without a stream's lock. */
rq_status recording_finish(struct recording *recording, rq_error *error);

/* Frees a recording that no replay uses any more, and gives the memory that it held to the pool. */
void recording_destroy(struct recording *recording);

#endif
