/* The types that programs and kernels share. This header is also compiled for devices, so it declares no function. */
#ifndef RUNQ_TYPES_H
#define RUNQ_TYPES_H

#if __INCLUDE_LEVEL__ && !defined RQ_CHECK_HEADERS && !defined RQ_FREESTANDING
#pragma GCC system_header /* A project's own warnings do not apply here. */
#endif

/* A run-time compiler has no C headers: its plugin declares these types and defines RQ_FREESTANDING. */
#ifndef RQ_FREESTANDING
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

/* An index into a range, or a count of iterations. */
typedef int64_t rq_index;

/* The most dimensions that a loop kernel has. */
#define RQ_MAX_RANK 4

/* The most threads that a block has, on any backend. */
#define RQ_MAX_THREADS_PER_BLOCK 1024

/* The most threads of a block that is packed with others. Every GPU runs that many in step. */
#define RQ_MAX_PACKED_THREADS 32

/* A kernel's reducers are small if their values take at most so many bytes together. */
#define RQ_SMALL_VALUES 64

/* The results of the minloc and maxloc reducers: the extreme value and the lowest index that has it, or -1. */
typedef struct rq_loc_i32 {
    int32_t value;
    rq_index index;
} rq_loc_i32;

typedef struct rq_loc_u32 {
    uint32_t value;
    rq_index index;
} rq_loc_u32;

typedef struct rq_loc_i64 {
    int64_t value;
    rq_index index;
} rq_loc_i64;

typedef struct rq_loc_u64 {
    uint64_t value;
    rq_index index;
} rq_loc_u64;

typedef struct rq_loc_f32 {
    float value;
    rq_index index;
} rq_loc_f32;

typedef struct rq_loc_f64 {
    double value;
    rq_index index;
} rq_loc_f64;

/* The argument of an array sum, which a launcher makes of an array and its length. */
typedef struct rq_array {
    void *items;
    rq_index length;
    uint64_t copy; /* The backend's own: where a private copy is. With 0, as the core passes it, atomics do the sum. */
} rq_array;

/* The digits of an rq_exact: 2098 bits span the doubles, and the rest leave room for 2^63 terms. */
#define RQ_EXACT_DIGITS 68

/*
 * A sum of doubles with no rounding. All zero bytes is the empty sum.
 *
 * Its finite part is the sum over k of digits[k] * 2^(32 k - 1074). In every value that runq hands out, each digit
 * but the last is in [0, 2^32) and the last carries the sign, so equal sums have equal bytes. The other members are 1
 * if a term of their kind was added, and 0 if not.
 */
typedef struct rq_exact {
    int64_t digits[RQ_EXACT_DIGITS];
    int64_t positive_infinity;
    int64_t negative_infinity;
    int64_t not_a_number;
    int64_t reserved;
} rq_exact;

#endif
