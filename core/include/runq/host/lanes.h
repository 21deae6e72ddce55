/*
 * How host code keeps a remaining argument for the workers of a chunk, its lanes. A loop over the lanes has no
 * dependence from one to the next, so it vectorises, in a fixed order and with no -ffast-math.
 *
 * Each type T of remaining argument has:
 *
 *     rq_lanes_T                          the state of all lanes
 *     rq_open_T(lanes, count, ...)        the begin hook of the first `count` lanes
 *     rq_enter_T(lanes, lane, spare)      a lane's state for one iteration, in place or copied to `spare` ...
 *     rq_leave_T(lanes, lane, spare)      ... and then copied back
 *     rq_settle_T(lanes)                  runs after each lane has had at most one iteration
 *     rq_close_T(lanes, count, ...)       the end hook of those lanes: 1 or all
 *     rq_is_shared_T                      if it is no reducer: whether the lanes have one state, and so must take turns
 */
#ifndef RUNQ_HOST_LANES_H
#define RUNQ_HOST_LANES_H

#include <runq/kernel/remaining.h>
#include <runq/module.h>

#define RQ_PRAGMA(text) _Pragma(#text)

/*
 * Promises that the next loop's iterations are independent. A compiler takes that to cover the kernel's local arrays
 * too, and may share one between lanes. GCC does so only where all stores to the array become scatters: never once
 * runq-cc has it give variables first values, and before version 12 only with AVX-512. Without the promise, a compiler
 * is only kept from unrolling the loop that it should vectorise.
 */
#if defined(RQ_HOST_CODE) && defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define RQ_ACROSS_ITERATIONS
#define RQ_ACROSS_LANES RQ_PRAGMA(clang loop vectorize_width(16) unroll(disable))
#define RQ_ACROSS_LANES_WITH_UNION(bits) RQ_ACROSS_LANES
#elif defined(RQ_FIRST_VALUES) || (defined(RQ_HOST_CODE) && __GNUC__ < 12 && !defined(__AVX512F__))
#define RQ_ACROSS_ITERATIONS RQ_PRAGMA(GCC ivdep)
#define RQ_ACROSS_LANES RQ_PRAGMA(omp simd)
#define RQ_ACROSS_LANES_WITH_UNION(bits) RQ_PRAGMA(omp simd reduction(| : bits))
#else
#define RQ_ACROSS_ITERATIONS
#define RQ_ACROSS_LANES RQ_PRAGMA(GCC unroll 1)
#define RQ_ACROSS_LANES_WITH_UNION(bits) RQ_ACROSS_LANES
#endif

/*
 * What a large variable has in place of a first value: a store to a byte that the compiler cannot tell, so that it
 * stays for as long as any of the variable is in memory. No loop around the assembly is vectorised until then.
 */
#ifdef RQ_FIRST_VALUES
#define RQ_FIRST_BYTE(name)                                        \
    do {                                                           \
        size_t rq_byte;                                            \
        __asm__("" : "=r"(rq_byte) : "0"((size_t)0));              \
        (*(unsigned char(*)[sizeof(name)]) & (name))[rq_byte] = 0; \
    } while (0)
#else
#define RQ_FIRST_BYTE(name) ((void)0)
#endif

/* The check backend defines these, to learn whose code runs next. */
#ifndef RQ_HOST_NOTE_CALL
#define RQ_HOST_NOTE_CALL(lane, ...)
#define RQ_HOST_NOTE_HOOK(worker)
#endif

/* Lanes as a plain array. */
#define RQ_LANES_IN_PLACE(type)                                                                  \
    typedef struct rq_lanes_##type {                                                             \
        type rq_each[RQ_HOST_LANES];                                                             \
    } rq_lanes_##type;                                                                           \
    RQ_FUNCTION type *rq_enter_##type(rq_lanes_##type *rq_lanes, int rq_lane, type *rq_spare)    \
    {                                                                                            \
        (void)rq_spare;                                                                          \
        return &rq_lanes->rq_each[rq_lane];                                                      \
    }                                                                                            \
    RQ_FUNCTION void rq_set_##type(rq_lanes_##type *rq_lanes, int rq_lane, const type *rq_state) \
    {                                                                                            \
        __builtin_memcpy((void *)&rq_lanes->rq_each[rq_lane], rq_state, sizeof(type));           \
    }                                                                                            \
    RQ_FUNCTION void rq_leave_##type(rq_lanes_##type *rq_lanes, int rq_lane, type *rq_spare)     \
    {                                                                                            \
        (void)rq_lanes, (void)rq_lane, (void)rq_spare;                                           \
    }

/* Lanes as an array for each of two members, which vectorises three times better than an array of pairs. */
#define RQ_LANES_BY_MEMBER(name, first, second)                                                  \
    typedef struct rq_lanes_##name {                                                             \
        __typeof__(((name *)0)->first) rq_firsts[RQ_HOST_LANES];                                 \
        __typeof__(((name *)0)->second) rq_seconds[RQ_HOST_LANES];                               \
    } rq_lanes_##name;                                                                           \
    RQ_FUNCTION name *rq_enter_##name(rq_lanes_##name *rq_lanes, int rq_lane, name *rq_spare)    \
    {                                                                                            \
        rq_spare->first = rq_lanes->rq_firsts[rq_lane];                                          \
        rq_spare->second = rq_lanes->rq_seconds[rq_lane];                                        \
        return rq_spare;                                                                         \
    }                                                                                            \
    RQ_FUNCTION void rq_set_##name(rq_lanes_##name *rq_lanes, int rq_lane, const name *rq_state) \
    {                                                                                            \
        rq_lanes->rq_firsts[rq_lane] = rq_state->first;                                          \
        rq_lanes->rq_seconds[rq_lane] = rq_state->second;                                        \
    }                                                                                            \
    RQ_FUNCTION void rq_leave_##name(rq_lanes_##name *rq_lanes, int rq_lane, name *rq_spare)     \
    {                                                                                            \
        rq_set_##name(rq_lanes, rq_lane, rq_spare);                                              \
    }

#define RQ_LANES_NEVER_SETTLE(type)                              \
    RQ_FUNCTION void rq_settle_##type(rq_lanes_##type *rq_lanes) \
    {                                                            \
        (void)rq_lanes;                                          \
    }

/* A reducer's hooks: start from the identity, and fold the lanes by halves into the chunk's partial. */
#define RQ_LANES_OF_REDUCER(name)                                                                          \
    RQ_LANES_NEVER_SETTLE(name)                                                                            \
    RQ_FUNCTION void rq_open_##name(rq_lanes_##name *rq_lanes, int rq_count)                               \
    {                                                                                                      \
        RQ_PRAGMA(GCC unroll 16)                                                                           \
        for (int rq_lane = 0; rq_lane < rq_count; rq_lane++) {                                             \
            const name rq_fresh = rq_start_##name(rq_identity_##name());                                   \
            rq_set_##name(rq_lanes, rq_lane, &rq_fresh);                                                   \
        }                                                                                                  \
    }                                                                                                      \
    RQ_FUNCTION void rq_close_##name(rq_lanes_##name *rq_lanes, int rq_count, rq_value_##name *rq_partial) \
    {                                                                                                      \
        const int rq_used = rq_count > 1 ? RQ_HOST_LANES : 1;                                              \
        RQ_NO_FIRST_VALUE rq_value_##name rq_each[RQ_HOST_LANES];                                          \
        RQ_PRAGMA(GCC unroll 16)                                                                           \
        for (int rq_lane = 0; rq_lane < rq_used; rq_lane++) {                                              \
            name rq_spare;                                                                                 \
            rq_each[rq_lane] = rq_read_##name(rq_enter_##name(rq_lanes, rq_lane, &rq_spare));              \
        }                                                                                                  \
        RQ_PRAGMA(GCC unroll 4)                                                                            \
        for (int rq_level = 3; rq_level >= 0; rq_level--) {                                                \
            const int rq_half = rq_count > 1 ? 1 << rq_level : 0;                                          \
            for (int rq_lane = 0; rq_lane < rq_half; rq_lane++) {                                          \
                rq_each[rq_lane] = rq_merge_##name(rq_each[rq_lane], rq_each[rq_lane + rq_half]);          \
            }                                                                                              \
        }                                                                                                  \
        *rq_partial = rq_each[0];                                                                          \
    }

#define RQ_REDUCER_SUPPORT(name) RQ_LANES_IN_PLACE(name) RQ_LANES_OF_REDUCER(name)
#define RQ_PAIR_REDUCER_SUPPORT(name, first, second) RQ_LANES_BY_MEMBER(name, first, second) RQ_LANES_OF_REDUCER(name)

#define RQ_HOOKS_SUPPORT(type)                                                                                        \
    RQ_LANES_IN_PLACE(type)                                                                                           \
    RQ_LANES_NEVER_SETTLE(type)                                                                                       \
    enum {                                                                                                            \
        rq_is_shared_##type = 0                                                                                       \
    };                                                                                                                \
    RQ_FUNCTION void rq_open_##type(rq_lanes_##type *rq_lanes, int rq_count, const type *rq_given, rq_index rq_first) \
    {                                                                                                                 \
        for (int rq_lane = 0; rq_lane < rq_count; rq_lane++) {                                                        \
            rq_set_##type(rq_lanes, rq_lane, rq_given);                                                               \
            RQ_HOST_NOTE_HOOK(rq_first + rq_lane);                                                                    \
            rq_begin_##type(&rq_lanes->rq_each[rq_lane], rq_first + rq_lane);                                         \
        }                                                                                                             \
    }                                                                                                                 \
    RQ_FUNCTION void rq_close_##type(rq_lanes_##type *rq_lanes, int rq_count, rq_index rq_first)                      \
    {                                                                                                                 \
        for (int rq_lane = 0; rq_lane < rq_count; rq_lane++) {                                                        \
            RQ_HOST_NOTE_HOOK(rq_first + rq_lane);                                                                    \
            rq_end_##type(&rq_lanes->rq_each[rq_lane], rq_first + rq_lane);                                           \
        }                                                                                                             \
    }

#endif
