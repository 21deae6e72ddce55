/* The host's clock, for plugins, which include nothing of the core's but its public headers. */
#ifndef RUNQ_COMMON_CLOCK_H
#define RUNQ_COMMON_CLOCK_H

#include <stdint.h>
#include <time.h>

/* A time that never goes back. */
static inline int64_t clock_nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

#endif
