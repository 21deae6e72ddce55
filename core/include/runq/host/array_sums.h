/* Array sums on the CPU. A plugin may give each thread a copy to add to, and otherwise atomics do the sum. */
#ifndef RUNQ_HOST_ARRAY_SUMS_H
#define RUNQ_HOST_ARRAY_SUMS_H

#include <runq/host/atomics.h>
#include <runq/kernel/reducers.h>

#define RQ_HAS_ARRAY_SUMS

/* The members are those of an rq_array. All lanes of a chunk share one, so they must not run side by side. */
#define RQ_ARRAY_SUM(name, type, add)                                                                    \
    typedef struct name {                                                                                \
        type *rq_items;                                                                                  \
        rq_index rq_length;                                                                              \
        type *rq_copy;                                                                                   \
    } name, rq_lanes_##name;                                                                             \
    enum {                                                                                               \
        rq_is_shared_##name = 1                                                                          \
    };                                                                                                   \
    RQ_FUNCTION void name##_combine_at(name *rq_sum, type rq_term, rq_index rq_place)                    \
    {                                                                                                    \
        if (rq_sum->rq_copy) {                                                                           \
            rq_sum->rq_copy[rq_place] = add(rq_sum->rq_copy[rq_place], rq_term);                         \
        } else {                                                                                         \
            rq_atomic_add(&rq_sum->rq_items[rq_place], rq_term);                                         \
        }                                                                                                \
    }                                                                                                    \
    RQ_OVERLOAD_COMBINE_AT(name, type)                                                                   \
    RQ_FUNCTION void rq_open_##name(name *rq_sum, int rq_count, const name *rq_given, rq_index rq_first) \
    {                                                                                                    \
        (void)rq_count, (void)rq_first;                                                                  \
        *rq_sum = *rq_given;                                                                             \
    }                                                                                                    \
    RQ_FUNCTION name *rq_enter_##name(name *rq_sum, int rq_lane, name *rq_spare)                         \
    {                                                                                                    \
        (void)rq_lane, (void)rq_spare;                                                                   \
        return rq_sum;                                                                                   \
    }                                                                                                    \
    RQ_DO_NOTHING(rq_begin_##name, name)                                                                 \
    RQ_DO_NOTHING(rq_end_##name, name)                                                                   \
    RQ_DO_NOTHING(rq_leave_##name, name)                                                                 \
    RQ_DO_NOTHING(rq_settle_##name, name)                                                                \
    RQ_DO_NOTHING(rq_close_##name, name)

#define RQ_DO_NOTHING(function, type)            \
    RQ_FUNCTION void function(type *rq_sum, ...) \
    {                                            \
        (void)rq_sum;                            \
    }

#define RQ_ARRAY_SUM_OF(S, type) RQ_ARRAY_SUM(rq_array_sum_##S, type, rq_add_##S)

RQ_NUMBER_TYPES(RQ_ARRAY_SUM_OF)

/* rq_combine_at(sum, value, index) adds to that item. A module's source spells it rq_add_at. */
#define rq_add_at rq_combine_at
#ifndef __cplusplus
#undef RQ_CHOOSE_ARRAY_SUM
#define RQ_CHOOSE_ARRAY_SUM(S, type) , rq_array_sum_##S * : rq_array_sum_##S##_combine_at
#endif

#endif
