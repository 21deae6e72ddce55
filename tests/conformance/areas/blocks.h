/* The types in the signatures of the "blocks" area's kernels. */
#ifndef RUNQ_CONFORMANCE_BLOCKS_H
#define RUNQ_CONFORMANCE_BLOCKS_H

#include <stdint.h>

/* A value of each type that a block can fold. */
typedef struct numbers {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
    double f64;
} numbers;

typedef struct folds {
    numbers sum, least, most;
} folds;

typedef struct cache_line {
    _Alignas(64) int64_t value;
} cache_line;

#endif
