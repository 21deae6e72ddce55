/* The "hooks" area's own remaining arguments and reducers. */
#ifndef RUNQ_CONFORMANCE_HOOKS_H
#define RUNQ_CONFORMANCE_HOOKS_H

#include <runq/kernel.h>

/* What one worker did. */
typedef struct diary {
    int64_t calls; /* A decimal digit for each call of a hook, in order. */
    int64_t iterations;
} diary;

/* Notes its hooks in diaries[worker], as `digit` and `digit` + 2. A worker that was not planned gets the last diary. */
typedef struct witness {
    diary *diaries;
    rq_index workers;
    int8_t digit;
    rq_index worker; /* -1 until the begin hook. */
    int64_t iterations;
} witness;

static inline diary *note_call(const witness *self, rq_index worker, int digit)
{
    diary *own = &self->diaries[worker >= 0 && worker < self->workers ? worker : self->workers];
    own->calls = own->calls % 100000000 * 10 + digit;
    return own;
}

static inline void witness_begin(witness *self, rq_index worker)
{
    note_call(self, worker, self->worker == -1 ? self->digit : 9);
    self->worker = worker;
}

static inline void witness_end(witness *self, rq_index worker)
{
    note_call(self, worker, self->worker == worker ? self->digit + 2 : 9)->iterations += self->iterations;
}

RQ_HOOKS(witness, witness_begin, witness_end, false);

/* A count that each worker adds to a total at its end. Its hooks are in the kernel file, and need a barrier. */
typedef struct tally {
    int64_t *total;
    int64_t count;
} tally;

typedef struct bounds {
    double low, high;
} bounds;

static inline bounds no_bounds(void)
{
    const bounds none = {1e300, -1e300};
    return none;
}

static inline bounds join_bounds(bounds a, bounds b)
{
    const bounds both = {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
    return both;
}

RQ_REDUCER(bounds_reducer, bounds, no_bounds, join_bounds);

/* Values of awkward sizes: 7 bytes, 3 shorts, and far more than a GPU's thread can pass in one step. */
typedef struct seven {
    uint8_t lanes[7];
} seven;

typedef struct three {
    uint16_t lanes[3];
} three;

typedef struct many {
    _Alignas(32) uint32_t lanes[72];
} many;

#endif
