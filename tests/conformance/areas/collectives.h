/* What the kernels and the tests of collectives share. */
#ifndef RUNQ_CONFORMANCE_COLLECTIVES_H
#define RUNQ_CONFORMANCE_COLLECTIVES_H

#include <runq/types.h>

/* Blocks that are packed, with and without idle lanes, and blocks that are not. */
#define DECLARED_SIZES(X) X(1) X(3) X(8) X(24) X(32) X(33) X(128)

typedef struct parcel {
    double number;
    char letter;
    short tail[4];
} parcel;

/* What one thread saw. */
typedef struct sighting {
    int64_t size, sum, least, before, total, mirrored, passed_on;
    double most, real_before, real_total;
    parcel received;
    bool any_negative, all_even, has_run;
} sighting;

/* Blocks differ in how long they loop, and some leave before the end. */
static inline rq_index rounds_of(rq_index block)
{
    return block % 3;
}

static inline bool leaves_early(rq_index block)
{
    return block % 5 == 2;
}

#define TILE 8

#endif
