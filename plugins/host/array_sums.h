/* The private copies of a launch's array sums: one set for each share of the launch, added up at its end. */
#ifndef RUNQ_HOST_PLUGIN_ARRAY_SUMS_H
#define RUNQ_HOST_PLUGIN_ARRAY_SUMS_H

#include "host.h"

/* It starts zeroed, and then atomics do all the sums. */
typedef struct array_copies {
    const rq_launch *launch;
    int32_t shares;
    rq_index longest;      /* An array with more items has no copies. */
    unsigned char *memory; /* For each share: whether it has begun, its own arguments, and its copies. */
    size_t pitch;
} array_copies;

/* Decides which of the launch's arrays are worth copies, and makes room for them if it can. */
array_copies array_copies_plan(rq_stream *stream, const rq_launch *launch, int32_t shares);

/* The arguments for one share, which its own thread asks for. The first call clears its copies. */
const void *array_copies_arguments(const array_copies *copies, int32_t share);

/* After the last chunk: adds the copies to their arrays. */
void array_copies_deliver(const array_copies *copies);

#endif
