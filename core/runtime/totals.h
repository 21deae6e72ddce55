/* The calls and the time of each thing that is profiled, and the table of them. */
#ifndef RUNQ_CORE_TOTALS_H
#define RUNQ_CORE_TOTALS_H

#include <stdatomic.h>
#include <stdint.h>

enum activity {
    ACTIVITY_KERNEL,
    ACTIVITY_COMMAND, /* A copy, a fill, a prefetch or a host function. */
    ACTIVITY_REGION,
    ACTIVITY_COUNT
};

/* What the table and the timeline call each. */
extern const char *const activity_names[ACTIVITY_COUNT];

/* One thing that takes time. It has its own strings, and so outlives the library that held them. */
struct total {
    enum activity activity;
    const char *name;
    const char *place; /* The backend, and for a kernel its module. */
    _Atomic int64_t calls, nanoseconds;
};

/* Finds or makes a total, which lasts for the process. NULL if there is no memory. */
struct total *totals_find(enum activity activity, const char *name, const char *place);

/* Prints the table on stderr, after the job's rank unless that is negative. Call it once. It is safe in a handler. */
void totals_print(int32_t rank);

#endif
