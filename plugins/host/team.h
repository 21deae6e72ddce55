/*
 * The process's one team of threads. A job has a fixed number of shares, and share k goes to thread k, the caller
 * being thread 0, so that a loop finds its data in the same cache and on the same NUMA node each time.
 */
#ifndef RUNQ_HOST_TEAM_H
#define RUNQ_HOST_TEAM_H

#include "cpus.h"
#include "waiter.h"

/* The first member of a struct that holds the job's data. */
typedef struct team_job {
    void (*run)(struct team_job *job, int32_t share);
    int32_t shares;    /* From 1 to team_threads(). */
    size_t stack_need; /* Of each share. The caller has that much room itself. */
} team_job;

/* Sizes the team. Its threads start with the first job that needs them, and again in a forked child. */
rq_status team_open(const rq_core_services *core, const cpu_share *share, rq_error *error);

/*
 * Makes the calling thread a client until it ends. The team's threads end with the last client, so they never keep a
 * process alive. Whoever shares a job out becomes one anyway.
 */
void team_enrol(void);

/* How many threads it has, with the caller. */
int32_t team_threads(void);

/* Runs every share, or none if the team is busy with another job. The caller takes over those of late threads. */
bool team_try_run(team_job *job);

/* The same, but the caller runs the job as one share if the team is busy. */
void team_run(team_job *job);

/*
 * Runs every share at the same time, on a thread of its own. Waits for the team if it is busy. Returns 0, or the errno
 * value for which there are too few threads, and then nothing has run.
 */
int team_run_together(team_job *job);

/* Where the shares of one job may wait for each other. */
waiter *team_waiter(void);

/* Where a share of `count` items begins. Share `shares` begins at the end. */
static inline size_t team_boundary(size_t count, int32_t share, int32_t shares)
{
    const size_t each = count / (size_t)shares, extra = count % (size_t)shares;
    return each * (size_t)share + ((size_t)share < extra ? (size_t)share : extra);
}

#endif
