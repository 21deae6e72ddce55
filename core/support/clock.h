/* The host's clock. */
#ifndef RUNQ_CORE_CLOCK_H
#define RUNQ_CORE_CLOCK_H

#include <stdint.h>
#include <time.h>

/* A time that never goes back, from an origin that the processes of a node share. */
static inline int64_t clock_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
