/*
 * The process's one pool of threads. A job has a fixed number of shares, and share k goes to thread k, the caller
 * being thread 0, so that a loop finds its data in the same cache and on the same NUMA node each time.
 */
#ifndef RUNQ_HOST_POOL_H
#define RUNQ_HOST_POOL_H

#include "cpus.h"
#include "waiter.h"

/* The first member of a struct that holds the job's data. */
typedef struct pool_job {
    void (*run)(struct pool_job *job, int32_t share);
    int32_t shares; /* From 1 to pool_threads(). */
} pool_job;

/* Sizes the pool. Its threads start with the first job that needs them, and again in a forked child. */
rq_status pool_open(const rq_core_services *core, const cpu_share *share, rq_error *error);

/* How many threads it has, with the caller. */
int32_t pool_threads(void);

/* Runs every share. The caller takes over those of threads that are late, and all if the pool is busy with another job.
 */
void pool_run(pool_job *job);

/* Runs every share at the same time, on a thread of its own. Waits for the pool if it is busy. */
rq_status pool_run_together(pool_job *job, rq_error *error);

/* Where the shares of one job may wait for each other. */
waiter *pool_waiter(void);

/* Where a share of `count` items begins. Share `shares` begins at the end. */
static inline size_t pool_boundary(size_t count, int32_t share, int32_t shares)
{
    const size_t each = count / (size_t)shares, extra = count % (size_t)shares;
    return each * (size_t)share + ((size_t)share < extra ? (size_t)share : extra);
}

#endif
