/*
 * Atomics on the CPU, for 32- and 64-bit integers, float and double. They are relaxed and return the old value.
 *
 * Minima and maxima follow the reducers' rules. rq_atomic_compare_exchange(place, expected, value) compares bits.
 */
#ifndef RUNQ_HOST_ATOMICS_H
#define RUNQ_HOST_ATOMICS_H

#include <runq/kernel/arithmetic.h>

#ifdef __has_feature
#define RQ_HAS_FEATURE(name) __has_feature(name)
#else
#define RQ_HAS_FEATURE(name) 0
#endif

#define rq_atomic_add(place, ...) (RQ_FOR_TYPE(rq_atomic_add, *(place)))(place, __VA_ARGS__)
#define rq_atomic_min(place, ...) (RQ_FOR_TYPE(rq_atomic_min, *(place)))(place, __VA_ARGS__)
#define rq_atomic_max(place, ...) (RQ_FOR_TYPE(rq_atomic_max, *(place)))(place, __VA_ARGS__)
#define rq_atomic_exchange(place, ...) (RQ_FOR_TYPE(rq_atomic_exchange, *(place)))(place, __VA_ARGS__)
#define rq_atomic_compare_exchange(place, ...) (RQ_FOR_TYPE(rq_atomic_compare_exchange, *(place)))(place, __VA_ARGS__)

/* For integers alone. */
#define rq_atomic_and(place, ...) __atomic_fetch_and(place, __VA_ARGS__, __ATOMIC_RELAXED)
#define rq_atomic_or(place, ...) __atomic_fetch_or(place, __VA_ARGS__, __ATOMIC_RELAXED)
#define rq_atomic_xor(place, ...) __atomic_fetch_xor(place, __VA_ARGS__, __ATOMIC_RELAXED)

/* Keeps this thread's earlier accesses before its later ones, as the whole device sees them. */
#if defined(__SANITIZE_THREAD__) || RQ_HAS_FEATURE(thread_sanitizer)
static int rq_fence_word __attribute__((unused)); /* The sanitizer follows no fence, but it follows this. */
#define rq_fence() ((void)__atomic_fetch_add(&rq_fence_word, 0, __ATOMIC_SEQ_CST))
#else
#define rq_fence() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#endif

/* For the code that runq-cc prints for `#pragma omp atomic`. Kernels cannot name it. */
#define rq_atomic_read(place) (RQ_FOR_TYPE(rq_atomic_read, *(place)))(place)

/* Applies `operation` until no other thread comes between. It does not write a value that is there already. */
#define RQ_ATOMIC_UPDATE(name, type, operation)                                                                     \
    RQ_FUNCTION type name(type *rq_place, type rq_term)                                                             \
    {                                                                                                               \
        type rq_old, rq_new;                                                                                        \
        __atomic_load(rq_place, &rq_old, __ATOMIC_RELAXED);                                                         \
        do {                                                                                                        \
            rq_new = (type)operation(rq_old, rq_term);                                                              \
        } while (__builtin_memcmp(&rq_new, &rq_old, sizeof rq_new) != 0 &&                                          \
                 !__atomic_compare_exchange(rq_place, &rq_old, &rq_new, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return rq_old;                                                                                              \
    }

#define RQ_ATOMIC_FETCH_ADD(name, type, operation)                      \
    RQ_FUNCTION type name(type *rq_place, type rq_term)                 \
    {                                                                   \
        return __atomic_fetch_add(rq_place, rq_term, __ATOMIC_RELAXED); \
    }

/* Only integers have an instruction to add. */
#define RQ_ATOMIC_ADD_i32 RQ_ATOMIC_FETCH_ADD
#define RQ_ATOMIC_ADD_u32 RQ_ATOMIC_FETCH_ADD
#define RQ_ATOMIC_ADD_i64 RQ_ATOMIC_FETCH_ADD
#define RQ_ATOMIC_ADD_u64 RQ_ATOMIC_FETCH_ADD
#define RQ_ATOMIC_ADD_f32 RQ_ATOMIC_UPDATE
#define RQ_ATOMIC_ADD_f64 RQ_ATOMIC_UPDATE

#define RQ_ATOMICS(word, S, type)                                                                         \
    RQ_ATOMIC_ADD_##S(rq_atomic_add_##word, type, rq_add_##S)                                             \
        RQ_ATOMIC_UPDATE(rq_atomic_min_##word, type, rq_lesser_##S)                                       \
            RQ_ATOMIC_UPDATE(rq_atomic_max_##word, type, rq_greater_##S)                                  \
                RQ_FUNCTION type rq_atomic_exchange_##word(type *rq_place, type rq_new)                   \
    {                                                                                                     \
        type rq_old;                                                                                      \
        __atomic_exchange(rq_place, &rq_new, &rq_old, __ATOMIC_RELAXED);                                  \
        return rq_old;                                                                                    \
    }                                                                                                     \
    RQ_FUNCTION type rq_atomic_read_##word(const volatile type *rq_place)                                 \
    {                                                                                                     \
        type rq_now;                                                                                      \
        __atomic_load(rq_place, &rq_now, __ATOMIC_RELAXED);                                               \
        return rq_now;                                                                                    \
    }                                                                                                     \
    RQ_FUNCTION type rq_atomic_compare_exchange_##word(type *rq_place, type rq_old, type rq_new)          \
    {                                                                                                     \
        __atomic_compare_exchange(rq_place, &rq_old, &rq_new, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return rq_old;                                                                                    \
    }

RQ_C_NUMBER_TYPES(RQ_ATOMICS)

/* ---- What runq-cc prints for those on RQ_LOCAL memory, which one thread owns. Kernels cannot name them. ---- */

#define rq_atomic_add_unlocked(place, ...) (RQ_FOR_TYPE(rq_unlocked_add, *(place)))(place, __VA_ARGS__)
#define rq_atomic_min_unlocked(place, ...) (RQ_FOR_TYPE(rq_unlocked_min, *(place)))(place, __VA_ARGS__)
#define rq_atomic_max_unlocked(place, ...) (RQ_FOR_TYPE(rq_unlocked_max, *(place)))(place, __VA_ARGS__)
#define rq_atomic_exchange_unlocked(place, ...) (RQ_FOR_TYPE(rq_unlocked_exchange, *(place)))(place, __VA_ARGS__)
#define rq_atomic_compare_exchange_unlocked(place, ...) \
    (RQ_FOR_TYPE(rq_unlocked_compare_exchange, *(place)))(place, __VA_ARGS__)
#define rq_atomic_and_unlocked(place, ...) RQ_UNLOCKED_BITS(place, &, __VA_ARGS__)
#define rq_atomic_or_unlocked(place, ...) RQ_UNLOCKED_BITS(place, |, __VA_ARGS__)
#define rq_atomic_xor_unlocked(place, ...) RQ_UNLOCKED_BITS(place, ^, __VA_ARGS__)

/* The accesses are volatile, so that no loop that is promised to be independent makes two updates at once. */
#define RQ_UNLOCKED_BITS(place, operator, ...)                   \
    __extension__({                                              \
        const __auto_type rq_bits = (__VA_ARGS__);               \
        volatile __typeof__(*(place)) *const rq_place = (place); \
        const __auto_type rq_old = *rq_place;                    \
        *rq_place = rq_old operator rq_bits;                     \
        rq_old;                                                  \
    })

#define RQ_UNLOCKED(name, type, value, ...)                     \
    RQ_FUNCTION type name(volatile type *rq_place, __VA_ARGS__) \
    {                                                           \
        const type rq_old = *rq_place;                          \
        *rq_place = (type)(value);                              \
        return rq_old;                                          \
    }

#define RQ_ALL_UNLOCKED(word, S, type)                                                                           \
    RQ_UNLOCKED(rq_unlocked_add_##word, type, rq_add_##S(rq_old, rq_term), type rq_term)                         \
    RQ_UNLOCKED(rq_unlocked_min_##word, type, rq_lesser_##S(rq_old, rq_term), type rq_term)                      \
    RQ_UNLOCKED(rq_unlocked_max_##word, type, rq_greater_##S(rq_old, rq_term), type rq_term)                     \
    RQ_UNLOCKED(rq_unlocked_exchange_##word, type, rq_new, type rq_new)                                          \
    RQ_UNLOCKED(rq_unlocked_compare_exchange_##word, type,                                                       \
                __builtin_memcmp(&rq_old, &rq_expected, sizeof rq_old) == 0 ? rq_new : rq_old, type rq_expected, \
                type rq_new)

RQ_C_NUMBER_TYPES(RQ_ALL_UNLOCKED)

#endif
