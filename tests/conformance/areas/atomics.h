/* What the "atomics" area's kernels contend for. */
#ifndef RUNQ_CONFORMANCE_ATOMICS_H
#define RUNQ_CONFORMANCE_ATOMICS_H

#include <stdint.h>

/* The types that atomics take, as X(suffix, type). */
#define ATOMIC_TYPES(X) X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

/* The places of one type. */
enum {
    ADDED,
    LEAST,
    MOST,
    EXCHANGED,
    COMPARED,
    OPERATIONS
};

#define PLACES(S, type) type S[OPERATIONS];
typedef struct places {
    ATOMIC_TYPES(PLACES)
} places;

#define BIT_CHANGES 20001

#endif
