/*
 * The built-in reducers, for every backend: rq_{sum,prod,min,max,minloc,maxloc}_{i32,u32,i64,u64,f32,f64}. Valid C
 * and C++. Each backend adds rq_exact_sum, whose state is its own affair, with rq_exact_sum_combine.
 */
#ifndef RUNQ_KERNEL_REDUCERS_H
#define RUNQ_KERNEL_REDUCERS_H

#include <runq/kernel/arithmetic.h>
#include <runq/kernel/remaining.h>

typedef struct rq_exact_sum rq_exact_sum;
typedef rq_exact rq_value_rq_exact_sum;

/* A module brings its own complex sums, under other names. These only let a compiler check a kernel file. */
typedef struct rq_sum_c32 rq_sum_c32;
typedef struct rq_sum_c64 rq_sum_c64;
#if !defined __cplusplus && !defined RQ_FREESTANDING
void rq_sum_c32_combine(rq_sum_c32 *rq_reducer, float _Complex rq_term);
void rq_sum_c64_combine(rq_sum_c64 *rq_reducer, double _Complex rq_term);
#define RQ_CHOOSE_COMPLEX rq_sum_c32 * : rq_sum_c32_combine, rq_sum_c64 * : rq_sum_c64_combine,
#else
#define RQ_CHOOSE_COMPLEX
#endif

/* A backend whose C has overloads, and perhaps no _Generic over functions, defines what begins such a function. */
#ifdef __cplusplus
#define RQ_OVERLOADED RQ_FUNCTION
#endif

#ifdef RQ_OVERLOADED
#define RQ_OVERLOAD_COMBINE(name, type)                           \
    RQ_OVERLOADED void rq_combine(name *rq_reducer, type rq_term) \
    {                                                             \
        name##_combine(rq_reducer, rq_term);                      \
    }
#define RQ_OVERLOAD_COMBINE_AT(name, type)                                              \
    RQ_OVERLOADED void rq_combine_at(name *rq_reducer, type rq_term, rq_index rq_place) \
    {                                                                                   \
        name##_combine_at(rq_reducer, rq_term, rq_place);                               \
    }
#else
#define RQ_OVERLOAD_COMBINE(name, type)
#define RQ_OVERLOAD_COMBINE_AT(name, type)
#define RQ_CHOOSE_COMBINE(S, type)                                      \
    rq_sum_##S * : rq_sum_##S##_combine,                                \
                   rq_prod_##S * : rq_prod_##S##_combine,               \
                                   rq_min_##S * : rq_min_##S##_combine, \
                                                  rq_max_##S * : rq_max_##S##_combine,
#define RQ_CHOOSE_COMBINE_AT(S, type)                                \
    , rq_minloc_##S * : rq_minloc_##S##_combine_at,                  \
                        rq_maxloc_##S * : rq_maxloc_##S##_combine_at \
                                          RQ_CHOOSE_ARRAY_SUM(S, type)
#define RQ_CHOOSE_ARRAY_SUM(S, type) /* Until a backend has them. */

/* rq_combine(reducer, value) feeds a sum, product, minimum, maximum or exact sum. */
#define rq_combine(reducer, ...)                                                                           \
    (__extension__ _Generic((reducer), RQ_NUMBER_TYPES(RQ_CHOOSE_COMBINE) RQ_CHOOSE_COMPLEX rq_exact_sum * \
                            : rq_exact_sum_combine))(reducer, __VA_ARGS__)

/* rq_combine_at(reducer, value, index) feeds a minloc or maxloc, or adds the value to an array sum's item. */
#define rq_combine_at(reducer, ...) \
    (__extension__ _Generic((reducer)RQ_NUMBER_TYPES(RQ_CHOOSE_COMBINE_AT)))(reducer, __VA_ARGS__)
#endif

#define RQ_PLAIN_REDUCER(name, type, identity, merge)           \
    RQ_REDUCER_RULES(name, type, identity, merge, RQ_UNCHANGED) \
    RQ_REDUCER_WORKER(name)                                     \
    RQ_REDUCER_SUPPORT(name)                                    \
    RQ_OVERLOAD_COMBINE(name, type)

/*
 * A floating-point minimum or maximum. Its worker compares plainly, which is one instruction, and leaves what that
 * overlooks in marks on the side: all bits after a NaN, and the sign bit after a term of the sign that wins between
 * zeros. `flip` is the sign bit for a maximum, and 0 for a minimum.
 */
#define RQ_EXTREME_REDUCER(name, S, type, word, identity, merge, before, flip)                       \
    RQ_REDUCER_RULES(name, type, identity, merge, RQ_UNCHANGED)                                      \
    typedef struct name {                                                                            \
        type rq_value;                                                                               \
        word rq_marks;                                                                               \
    } name;                                                                                          \
    RQ_FUNCTION name rq_start_##name(type rq_first)                                                  \
    {                                                                                                \
        const name rq_worker = {rq_first, 0};                                                        \
        return rq_worker;                                                                            \
    }                                                                                                \
    RQ_FUNCTION void name##_combine(name *rq_reducer, type rq_term)                                  \
    {                                                                                                \
        const word rq_sign = (rq_bits_##S(rq_term) ^ (flip)) & rq_bits_##S(-(type)0);                \
        rq_reducer->rq_value = rq_term before rq_reducer->rq_value ? rq_term : rq_reducer->rq_value; \
        rq_reducer->rq_marks |= rq_sign | -(word)(rq_term != rq_term);                               \
    }                                                                                                \
    RQ_FUNCTION type rq_read_##name(const name *rq_reducer)                                          \
    {                                                                                                \
        const word rq_marks = rq_reducer->rq_marks, rq_bits = rq_bits_##S(rq_reducer->rq_value);     \
        return rq_from_bits_##S(((rq_bits ^ (flip)) | rq_marks) ^ (flip));                           \
    }                                                                                                \
    RQ_PAIR_REDUCER_SUPPORT(name, rq_value, rq_marks)                                                \
    RQ_OVERLOAD_COMBINE(name, type)

/* Until the end, "no index" is the highest one, which loses every tie. -1 would not do: a range may hold it. */
#define RQ_LOC_REDUCER(name, S, type, worst, before)                                                       \
    RQ_FUNCTION rq_loc_##S name##_pair(type rq_term, rq_index rq_place)                                    \
    {                                                                                                      \
        const rq_loc_##S rq_pair = {rq_term, rq_place};                                                    \
        return rq_pair;                                                                                    \
    }                                                                                                      \
    RQ_FUNCTION rq_loc_##S name##_better(rq_loc_##S rq_a, rq_loc_##S rq_b)                                 \
    {                                                                                                      \
        const int rq_second = (int)before(rq_b.value, rq_a.value) |                                        \
                              ((int)rq_same_##S(rq_b.value, rq_a.value) & (int)(rq_b.index < rq_a.index)); \
        return name##_pair(rq_second ? rq_b.value : rq_a.value, rq_second ? rq_b.index : rq_a.index);      \
    }                                                                                                      \
    RQ_FUNCTION rq_loc_##S name##_result(rq_loc_##S rq_best)                                               \
    {                                                                                                      \
        const bool rq_none = rq_best.index == rq_highest_i64() && rq_best.value == worst;                  \
        return name##_pair(rq_best.value, rq_none ? -1 : rq_best.index);                                   \
    }                                                                                                      \
    RQ_REDUCER_RULES(name, rq_loc_##S, name##_pair(worst, rq_highest_i64()), name##_better, name##_result) \
    RQ_REDUCER_WORKER(name)                                                                                \
    RQ_FUNCTION void name##_combine_at(name *rq_reducer, type rq_term, rq_index rq_place)                  \
    {                                                                                                      \
        name##_combine(rq_reducer, name##_pair(rq_term, rq_place));                                        \
    }                                                                                                      \
    RQ_PAIR_REDUCER_SUPPORT(name, rq_value.value, rq_value.index)                                          \
    RQ_OVERLOAD_COMBINE_AT(name, type)

#define RQ_BUILT_IN_REDUCERS(S, type)                                      \
    RQ_PLAIN_REDUCER(rq_sum_##S, type, 0, rq_add_##S)                      \
    RQ_PLAIN_REDUCER(rq_prod_##S, type, 1, rq_multiply_##S)                \
    RQ_LOC_REDUCER(rq_minloc_##S, S, type, rq_highest_##S(), rq_below_##S) \
    RQ_LOC_REDUCER(rq_maxloc_##S, S, type, rq_lowest_##S(), rq_above_##S)

#define RQ_INTEGER_EXTREMES(S, type)                                    \
    RQ_PLAIN_REDUCER(rq_min_##S, type, rq_highest_##S(), rq_lesser_##S) \
    RQ_PLAIN_REDUCER(rq_max_##S, type, rq_lowest_##S(), rq_greater_##S)

#define RQ_FLOAT_EXTREMES(S, type, word)                                                 \
    RQ_EXTREME_REDUCER(rq_min_##S, S, type, word, rq_highest_##S(), rq_lesser_##S, <, 0) \
    RQ_EXTREME_REDUCER(rq_max_##S, S, type, word, rq_lowest_##S(), rq_greater_##S, >, rq_bits_##S(-(type)0))

RQ_NUMBER_TYPES(RQ_BUILT_IN_REDUCERS)
RQ_INTEGER_EXTREMES(i32, int32_t)
RQ_INTEGER_EXTREMES(u32, uint32_t)
RQ_INTEGER_EXTREMES(i64, int64_t)
RQ_INTEGER_EXTREMES(u64, uint64_t)
RQ_FLOAT_EXTREMES(f32, float, int32_t)
RQ_FLOAT_EXTREMES(f64, double, int64_t)

#endif
