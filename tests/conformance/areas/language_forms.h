/* What the kernels for complex numbers and `#pragma omp atomic` share with their tests. */
#ifndef RUNQ_CONFORMANCE_LANGUAGE_FORMS_H
#define RUNQ_CONFORMANCE_LANGUAGE_FORMS_H

#include <stdint.h>

typedef struct signal_sample {
    char channel;
    float _Complex value;
} signal_sample;

/* The numbers that `#pragma omp atomic` takes, as X(suffix, type). */
#define OMP_TYPES(X) X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

/* The places of one type. Each from POST_INCREMENTED on is also captured. */
enum {
    OMP_ADDED,
    OMP_SUBTRACTED,
    OMP_MIRRORED,
    OMP_DOUBLED,
    OMP_WRITTEN,
    OMP_POST_INCREMENTED,
    OMP_GROWN,
    OMP_READ_THEN_GROWN,
    OMP_GROWN_THEN_READ,
    OMP_SWAPPED,
    OMP_PLACES
};

#define OMP_MEMBER(S, type) type S[OMP_PLACES];
typedef struct omp_places {
    OMP_TYPES(OMP_MEMBER)
    uint32_t set, cleared;
    uint64_t flipped;
    int32_t truncated;
} omp_places;

#endif
