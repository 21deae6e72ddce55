/* The types that the kernels of release 0.1 share with their callers. */
#ifndef SHARED_H
#define SHARED_H

#include <runq/kernel.h>

typedef enum parity {
    EVEN,
    ODD
} parity;

typedef struct line {
    float slope;
    double offset;
} line;

typedef struct bounds {
    double low, high;
} bounds;

static inline bounds no_bounds(void)
{
    const bounds none = {.high = -1e308, .low = 1e308};
    return none;
}

static inline bounds both_bounds(bounds a, bounds b)
{
    return (bounds){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

RQ_REDUCER(bounds_reducer, bounds, no_bounds, both_bounds);

typedef struct tally {
    int64_t count, *total;
} tally;

static inline void tally_begin(tally *mine, rq_index worker)
{
    (void)worker;
    mine->count = 0;
}

static inline void tally_end(tally *mine, rq_index worker)
{
    (void)worker;
    rq_atomic_add(mine->total, mine->count);
}

RQ_HOOKS(tally, tally_begin, tally_end, true);

#endif
