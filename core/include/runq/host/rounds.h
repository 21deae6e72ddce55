/*
 * What runq-cc writes a vector round with. That is RQ_HOST_LANES iterations side by side, with the kernel's own loops
 * outside and the loops over lanes inside, where a compiler vectorises them. For a loop kernel it is the function
 * rq_vector_round_of_NAME, which takes the first lane's indices, the values, and the lanes of each remaining argument.
 */
#ifndef RUNQ_HOST_ROUNDS_H
#define RUNQ_HOST_ROUNDS_H

#include <runq/host/lanes.h>
#include <runq/kernel/arithmetic.h>
#include <runq/kernel/shapes.h>

/* Runs the next statement for each lane: in turn, or side by side. */
#define RQ_EACH_LANE_IN_TURN(lane) for (int lane = 0; lane < RQ_HOST_LANES; lane++)
#define RQ_EACH_LANE(lane) RQ_ACROSS_LANES RQ_EACH_LANE_IN_TURN(lane)

/* The same for the first `count` lanes. */
#define RQ_FIRST_LANES_IN_TURN(lane, count) \
    for (int lane = 0; lane < ((count) < RQ_HOST_LANES ? (count) : RQ_HOST_LANES); lane++)
#define RQ_FIRST_LANES(lane, count) RQ_ACROSS_LANES RQ_FIRST_LANES_IN_TURN(lane, count)

/*
 * Follows a loop that is to be vectorised. GCC would jam two passes of the loop around it into one, which it then
 * leaves scalar. clang would give it that loop's hints, and then unroll all that has none.
 */
#define RQ_AFTER_LANES __asm__ volatile("")

/* At the start and end of such a statement, and after its loop. In between, `name` points to the lane's state. */
#define RQ_ENTER_LANE(type, name, lanes, lane) \
    type name##_spare, *const name = rq_enter_##type(lanes, lane, &name##_spare)
#define RQ_LEAVE_LANE(type, name, lanes, lane) rq_leave_##type(lanes, lane, &name##_spare)
#define RQ_SETTLE_LANES(type, name, lanes, lane) rq_settle_##type(lanes)

typedef int rq_host_ints __attribute__((vector_size(32), may_alias));
typedef float rq_host_floats __attribute__((vector_size(32)));

/* Whether no lane's item is 0. None is negative. */
RQ_FUNCTION bool rq_host_all_wait(const int *rq_waits)
{
#ifdef __AVX2__
    const rq_host_ints *rq_halves = (const rq_host_ints *)(const void *)rq_waits;
    return __builtin_ia32_movmskps256((rq_host_floats)((rq_halves[0] - 1) | (rq_halves[1] - 1))) == 0;
#else
    int rq_signs = 0;
    RQ_EACH_LANE_IN_TURN(rq_lane)
    {
        rq_signs |= rq_waits[rq_lane] - 1;
    }
    return rq_signs >= 0;
#endif
}

/* Whether one lane's is not 0. In a loop over them this is a test of one bit. */
RQ_FUNCTION bool rq_host_lane_waits(const int *rq_waits, int rq_lane)
{
#ifdef __AVX2__
    const rq_host_ints *rq_halves = (const rq_host_ints *)(const void *)rq_waits;
    const int rq_running = __builtin_ia32_movmskps256((rq_host_floats)(rq_halves[0] - 1)) |
                           __builtin_ia32_movmskps256((rq_host_floats)(rq_halves[1] - 1)) << 8;
    return !(rq_running >> rq_lane & 1);
#else
    return rq_waits[rq_lane] != 0;
#endif
}

/* fmin and fmax, which GCC would call. C lets them give either of two zeros, so a strict file keeps the library's. */
#define RQ_HOST_EXTREME(name, type, before) \
    RQ_BINARY(type, name, type, (rq_a before rq_b) | (rq_b != rq_b) ? rq_a : rq_b)
RQ_HOST_EXTREME(rq_host_vector_fmin, double, <)
RQ_HOST_EXTREME(rq_host_vector_fminf, float, <)
RQ_HOST_EXTREME(rq_host_vector_fmax, double, >)
RQ_HOST_EXTREME(rq_host_vector_fmaxf, float, >)

#if defined(__AVX512F__)
#define RQ_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define RQ_VECTOR_BYTES 32
#else
#define RQ_VECTOR_BYTES 16
#endif

/* The vector that starts at an item of a row, and how many items it has. `most` is a power of two. */
#define RQ_ROW_LENGTH(item, most) \
    ((int)(RQ_VECTOR_BYTES / sizeof(item) < (most) ? RQ_VECTOR_BYTES / sizeof(item) : (most)))
#define RQ_ROW(item, most)                                                                      \
    (*__extension__({                                                                           \
        typedef __typeof__((item) + 0) rq_row                                                   \
            __attribute__((vector_size(RQ_ROW_LENGTH(item, most) * sizeof(item)), aligned(1))); \
        (rq_row *)&(item);                                                                      \
    }))

/* For a kernel with a tile of short rows that has no such vectors. GCC would put two in one, item by item. */
#if defined(__AVX512F__) && !defined(__clang__) && __GNUC__ >= 12
#define RQ_KEEP_VECTORS_NARROW(name) \
    static __attribute__((target("prefer-vector-width=256"))) void rq_run_of_##name(const rq_host_chunk *rq_chunk);
#else
#define RQ_KEEP_VECTORS_NARROW(name)
#endif

/* Whether a thread loop's indices from `first` up to `end` fill a round, and this instruction set gains by one. */
#define RQ_FILLS_ROUND(first, end) \
    (RQ_IS_SET(RQ_HAS_VECTORS) && (first) < (end) && (uint64_t)(end) - (uint64_t)(first) >= RQ_HOST_LANES)

/* Runs a loop kernel's vector round, if it has one that can take these indices, and tells whether it did. */
#define RQ_RUN_VECTOR_ROUND(name, ...) RQ_IF_SET(RQ_IS_SPREAD_##name, rq_vector_round_of_##name(__VA_ARGS__))

#endif
