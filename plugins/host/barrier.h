/* Where the blocks of a cooperative launch meet, each on a thread of the team. */
#ifndef RUNQ_HOST_BARRIER_H
#define RUNQ_HOST_BARRIER_H

#include "waiter.h"

#include <runq/module.h>

typedef struct grid_barrier {
    rq_host_barrier base;
    int32_t blocks;
    atomic_int arrived;
    char apart[CACHE_LINE]; /* So that arrivals do not disturb those who watch the round. */
    _Atomic uint64_t round;
} grid_barrier;

/* The `wait` of its base. */
void grid_barrier_wait(rq_host_barrier *base);

/* For a block that will never arrive: from now on nobody waits. */
void grid_barrier_break(grid_barrier *barrier);

#endif
