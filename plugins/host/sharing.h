/*
 * Sharing a job's chunks among the team. The chunks are given, so only the time depends on who runs them: a short job
 * stays on the calling thread, a longer one is cut into equal runs of chunks, and in a long one a thread that is done
 * takes chunks from those that are not.
 */
#ifndef RUNQ_HOST_SHARING_H
#define RUNQ_HOST_SHARING_H

#include "host.h"
#include "team.h"

/* The first member of a struct that holds the job's data. */
typedef struct chunk_job {
    team_job team; /* Only `stack_need` and `shares` are given: the most threads, and no more than the chunks. */

    /* Runs the chunks from `first` up to `last`. Calls for one share never overlap, and share 0 is the caller's. */
    void (*run)(struct chunk_job *job, int32_t share, int32_t first, int32_t last);
    int32_t chunks;
    float chunk_items; /* The work in a chunk, in the unit of `history`. */
    job_history *history;
    bool may_vary; /* An item's cost may depend on the item, or on the arguments. */

    /* The rest starts zeroed, and is sharing.c's. */
    int32_t done;              /* The chunks before this one were run before the team came. */
    int32_t grain;             /* How many are taken at a time ... */
    struct run_tally *tallies; /* ... unless this is NULL, and each share just has its run. */
    int64_t start, own_time;   /* Of share 0. */
} chunk_job;

/* Runs each chunk once. */
void sharing_run(rq_stream *stream, chunk_job *job);

#endif
