/*
 * Remaining arguments, for every backend: reducers, and the user's own types with hooks. Valid C and C++.
 *
 * Before using these macros, a backend's header defines what else it needs for each such type:
 *
 *     RQ_REDUCER_SUPPORT(name)                      for a reducer
 *     RQ_PAIR_REDUCER_SUPPORT(name, first, second)  for a reducer whose worker is those two scalar members
 *     RQ_HOOKS_SUPPORT(type)                        for a type with hooks
 */
#ifndef RUNQ_KERNEL_REMAINING_H
#define RUNQ_KERNEL_REMAINING_H

/* Begins a function that a macro defines, and that a file may not need. */
#define RQ_FUNCTION static inline __attribute__((unused))

/*
 * Spares a variable the first value that host code gives to all others: see <runq/host/lanes.h>. A large one would take
 * too long. And in a struct with an initializer, GCC 12 clears the padding, and with it some members.
 */
#ifdef RQ_FIRST_VALUES
#define RQ_NO_FIRST_VALUE __attribute__((uninitialized))
#else
#define RQ_NO_FIRST_VALUE
#endif

/*
 * A reducer's rules:
 *
 *     rq_value_NAME                   the type of a value, and of the result
 *     rq_identity_NAME()              the value that each worker starts with
 *     rq_merge_NAME(left, right)      two values as one
 *     rq_finish_NAME(value)           the result, from all values merged
 */
#define RQ_REDUCER_RULES(name, type, identity, merge, finish)                                      \
    typedef type rq_value_##name;                                                                  \
    RQ_FUNCTION rq_value_##name rq_identity_##name(void)                                           \
    {                                                                                              \
        return identity;                                                                           \
    }                                                                                              \
    RQ_FUNCTION rq_value_##name rq_merge_##name(rq_value_##name rq_left, rq_value_##name rq_right) \
    {                                                                                              \
        return merge(rq_left, rq_right);                                                           \
    }                                                                                              \
    RQ_FUNCTION rq_value_##name rq_finish_##name(rq_value_##name rq_merged)                        \
    {                                                                                              \
        return finish(rq_merged);                                                                  \
    }

/*
 * The type `name`, which is one worker's state. Here that is just its value, but a built-in reducer may keep more.
 *
 *     rq_start_NAME(value)            a worker that holds the value
 *     rq_read_NAME(&worker)           what it holds
 */
#define RQ_REDUCER_STATE(name)                                         \
    typedef struct name {                                              \
        rq_value_##name rq_value;                                      \
    } name;                                                            \
    RQ_FUNCTION name rq_start_##name(rq_value_##name rq_first)         \
    {                                                                  \
        RQ_NO_FIRST_VALUE const name rq_worker = {rq_first};           \
        return rq_worker;                                              \
    }                                                                  \
    RQ_FUNCTION rq_value_##name rq_read_##name(const name *rq_reducer) \
    {                                                                  \
        return rq_reducer->rq_value;                                   \
    }

/* The same with NAME_combine(&worker, value), which merges a value into it. */
#define RQ_REDUCER_WORKER(name)                                                \
    RQ_REDUCER_STATE(name)                                                     \
    RQ_FUNCTION void name##_combine(name *rq_reducer, rq_value_##name rq_term) \
    {                                                                          \
        rq_reducer->rq_value = rq_merge_##name(rq_reducer->rq_value, rq_term); \
    }

/* The `finish` of a reducer whose merged value is its result. */
#define RQ_UNCHANGED(value) (value)

/* What RQ_REDUCER stands for, unless a backend redefines it. */
#define RQ_DEFINE_REDUCER(name, type, identity, merge)            \
    RQ_REDUCER_RULES(name, type, identity(), merge, RQ_UNCHANGED) \
    RQ_REDUCER_WORKER(name)                                       \
    RQ_REDUCER_SUPPORT(name)

/*
 * Defines the reducer `name` over values of `type`, which a kernel feeds with NAME_combine(reducer, value).
 *
 *     type identity(void);
 *     type merge(type, type);     associative and commutative, up to rounding
 */
#define RQ_REDUCER(name, type, identity, merge)    \
    RQ_DEFINE_REDUCER(name, type, identity, merge) \
    struct rq_takes_a_semicolon

/*
 * Makes `type *` a remaining argument. Each worker gets its own copy of the launch's value, and calls `begin` on it
 * before its first iteration and `end` after its last. With `needs_barrier`, the launch waits for the kernel.
 *
 *     void hook(type *, rq_index worker);
 *
 * Entry points call them as rq_begin_TYPE and rq_end_TYPE, and runq-cc reads rq_needs_barrier_TYPE.
 */
#define RQ_HOOKS(type, begin, end, needs_barrier)                        \
    RQ_FUNCTION void rq_begin_##type(type *rq_state, rq_index rq_worker) \
    {                                                                    \
        begin(rq_state, rq_worker);                                      \
    }                                                                    \
    RQ_FUNCTION void rq_end_##type(type *rq_state, rq_index rq_worker)   \
    {                                                                    \
        end(rq_state, rq_worker);                                        \
    }                                                                    \
    RQ_HOOKS_SUPPORT(type)                                               \
    enum {                                                               \
        rq_needs_barrier_##type = (needs_barrier) ? 1 : 0                \
    }

/* For the kinds of parameter that a pass over a kernel's table has no use for. */
#define RQ_SKIP(type, name, size, alignment)

/* Counts parameters: 0 parameters(RQ_SKIP, RQ_SKIP, RQ_COUNT, RQ_SKIP) */
#define RQ_COUNT(type, name, size, alignment) +1

#endif
