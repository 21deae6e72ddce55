/*
 * The arithmetic behind reducers, block folds and atomics, for every backend. Valid C and C++.
 *
 * For each suffix S of i32, u32, i64, u64, f32 and f64:
 *
 *     rq_add_S, rq_multiply_S         integers wrap
 *     rq_lesser_S, rq_greater_S       any NaN gives NaN, and -0.0 is below +0.0
 *     rq_below_S, rq_above_S          that order as a test, with NaN first in both directions
 *     rq_same_S                       neither is before the other
 *     rq_lowest_S, rq_highest_S       the type's extremes, or the infinities
 *
 * Nothing here branches, so that loops over it vectorise.
 */
#ifndef RUNQ_KERNEL_ARITHMETIC_H
#define RUNQ_KERNEL_ARITHMETIC_H

#include <runq/kernel/remaining.h>
#include <runq/types.h>

/* Defines `result name(type rq_a, type rq_b)`. */
#define RQ_BINARY(result, name, type, expression) \
    RQ_FUNCTION result name(type rq_a, type rq_b) \
    {                                             \
        return expression;                        \
    }

/* Defines `type name(void)`. */
#define RQ_CONSTANT(type, name, expression) \
    RQ_FUNCTION type name(void)             \
    {                                       \
        return expression;                  \
    }

#define RQ_INTEGER_ARITHMETIC(S, type, wrapping, lowest, highest)                   \
    RQ_BINARY(type, rq_add_##S, type, (type)((wrapping)rq_a + (wrapping)rq_b))      \
    RQ_BINARY(type, rq_multiply_##S, type, (type)((wrapping)rq_a * (wrapping)rq_b)) \
    RQ_BINARY(type, rq_lesser_##S, type, rq_b < rq_a ? rq_b : rq_a)                 \
    RQ_BINARY(type, rq_greater_##S, type, rq_b > rq_a ? rq_b : rq_a)                \
    RQ_BINARY(bool, rq_below_##S, type, rq_a < rq_b)                                \
    RQ_BINARY(bool, rq_above_##S, type, rq_a > rq_b)                                \
    RQ_BINARY(bool, rq_same_##S, type, rq_a == rq_b)                                \
    RQ_CONSTANT(type, rq_lowest_##S, lowest)                                        \
    RQ_CONSTANT(type, rq_highest_##S, highest)

RQ_INTEGER_ARITHMETIC(i32, int32_t, uint32_t, -0x7fffffff - 1, 0x7fffffff)
RQ_INTEGER_ARITHMETIC(u32, uint32_t, uint32_t, 0, 0xffffffff)
RQ_INTEGER_ARITHMETIC(i64, int64_t, uint64_t, -0x7fffffffffffffff - 1, 0x7fffffffffffffff)
RQ_INTEGER_ARITHMETIC(u64, uint64_t, uint64_t, 0, 0xffffffffffffffff)

/* A GPU's sums are not fused with what made their terms, so a kernel reduces alike in any code that it is joined with.
 */
#ifdef rq_rounded_sum
#define RQ_PLUS_f64 rq_rounded_sum
#define RQ_PLUS_f32 rq_rounded_sumf
#else
#define RQ_PLUS_f64(a, b) ((a) + (b))
#define RQ_PLUS_f32 RQ_PLUS_f64
#endif

/*
 * The lesser of two is chosen both ways round. The choices differ only for two zeros or a NaN, where the union of
 * their bits is -0.0 or a NaN. The greater is the same, but negative only if both choices are.
 * Equal values with unequal bits are the two zeros, and -0.0 has the lower `word`.
 */
#define RQ_FLOAT_ARITHMETIC(S, type, word, infinity, all_but_sign)                                                     \
    RQ_FUNCTION word rq_bits_##S(type rq_number)                                                                       \
    {                                                                                                                  \
        word rq_bits;                                                                                                  \
        __builtin_memcpy(&rq_bits, &rq_number, sizeof rq_bits);                                                        \
        return rq_bits;                                                                                                \
    }                                                                                                                  \
    RQ_FUNCTION type rq_from_bits_##S(word rq_bits)                                                                    \
    {                                                                                                                  \
        type rq_number;                                                                                                \
        __builtin_memcpy(&rq_number, &rq_bits, sizeof rq_number);                                                      \
        return rq_number;                                                                                              \
    }                                                                                                                  \
    RQ_BINARY(type, rq_add_##S, type, RQ_PLUS_##S(rq_a, rq_b))                                                         \
    RQ_BINARY(type, rq_multiply_##S, type, (rq_a) * (rq_b))                                                            \
    RQ_BINARY(type, rq_lesser_##S, type,                                                                               \
              rq_from_bits_##S(rq_bits_##S(rq_a < rq_b ? rq_a : rq_b) | rq_bits_##S(rq_b < rq_a ? rq_b : rq_a)))       \
    RQ_FUNCTION type rq_greater_##S(type rq_a, type rq_b)                                                              \
    {                                                                                                                  \
        const word rq_one = rq_bits_##S(rq_a > rq_b ? rq_a : rq_b), rq_other = rq_bits_##S(rq_b > rq_a ? rq_b : rq_a); \
        return rq_from_bits_##S((rq_one & rq_other) | ((rq_one | rq_other) & all_but_sign));                           \
    }                                                                                                                  \
    RQ_BINARY(bool, rq_below_##S, type,                                                                                \
              ((int)!(rq_a >= rq_b) & (int)(rq_b == rq_b)) |                                                           \
                  ((int)(rq_a == rq_b) & (int)(rq_bits_##S(rq_a) < rq_bits_##S(rq_b))))                                \
    RQ_BINARY(bool, rq_above_##S, type,                                                                                \
              ((int)!(rq_a <= rq_b) & (int)(rq_b == rq_b)) |                                                           \
                  ((int)(rq_a == rq_b) & (int)(rq_bits_##S(rq_a) > rq_bits_##S(rq_b))))                                \
    RQ_BINARY(bool, rq_same_##S, type,                                                                                 \
              (int)(rq_bits_##S(rq_a) == rq_bits_##S(rq_b)) | ((int)(rq_a != rq_a) & (int)(rq_b != rq_b)))             \
    RQ_CONSTANT(type, rq_lowest_##S, -rq_from_bits_##S(infinity))                                                      \
    RQ_CONSTANT(type, rq_highest_##S, rq_from_bits_##S(infinity))

RQ_FLOAT_ARITHMETIC(f32, float, int32_t, 0x7f800000, 0x7fffffff)
RQ_FLOAT_ARITHMETIC(f64, double, int64_t, 0x7ff0000000000000, 0x7fffffffffffffff)

/* The types that reducers take, as X(suffix, type). */
#define RQ_NUMBER_TYPES(X) \
    X(i32, int32_t) X(u32, uint32_t) X(i64, int64_t) X(u64, uint64_t) X(f32, float) X(f64, double)

/* The types that block folds and atomics take, as X(word, suffix, type): C has two names for each 64-bit integer. */
#define RQ_C_NUMBER_TYPES(X)                                     \
    RQ_WITH_WORD(X, int, i32, int)                               \
    RQ_WITH_WORD(X, unsigned, u32, unsigned)                     \
    RQ_WITH_WORD(X, long, i64, long)                             \
    RQ_WITH_WORD(X, unsigned_long, u64, unsigned long)           \
    RQ_WITH_WORD(X, long_long, i64, long long)                   \
    RQ_WITH_WORD(X, unsigned_long_long, u64, unsigned long long) \
    RQ_WITH_WORD(X, float, f32, float)                           \
    RQ_WITH_WORD(X, double, f64, double)

/* RQ_FOR_TYPE is the function PREFIX_word for the type of `number`. C++ has one word, and overloads. */
#ifdef __cplusplus
#define RQ_WITH_WORD(X, word, suffix, type) X(any, suffix, type)
#define RQ_FOR_TYPE(prefix, number) prefix##_any
#else
#define RQ_WITH_WORD(X, word, suffix, type) X(word, suffix, type)
#define RQ_FOR_TYPE(prefix, number)                                 \
    __extension__ _Generic((number), int                            \
                           : prefix##_int, unsigned                 \
                           : prefix##_unsigned, long                \
                           : prefix##_long, unsigned long           \
                           : prefix##_unsigned_long, long long      \
                           : prefix##_long_long, unsigned long long \
                           : prefix##_unsigned_long_long, float     \
                           : prefix##_float, double                 \
                           : prefix##_double)
#endif

/* The number itself. If the compiler does not know that `zero` is 0, it cannot reassociate across this. */
RQ_FUNCTION double rq_sealed(double rq_number, int64_t rq_zero)
{
    return rq_from_bits_f64(rq_bits_f64(rq_number) ^ rq_zero);
}

/* Adds `term` to `*sum`, and returns what the rounding lost, exactly (Knuth's two-sum). Nothing may overflow. */
RQ_FUNCTION double rq_add_sealed(double *rq_sum, double rq_term, int64_t rq_zero)
{
    const double rq_before = *rq_sum;
    *rq_sum = rq_sealed(rq_before + rq_term, rq_zero);
    const double rq_taken = rq_sealed(*rq_sum - rq_before, rq_zero), rq_kept = rq_sealed(*rq_sum - rq_taken, rq_zero);
    return rq_sealed(rq_sealed(rq_before - rq_kept, rq_zero) + rq_sealed(rq_term - rq_taken, rq_zero), rq_zero);
}

/* The same, for a compiler that does not reassociate. */
RQ_FUNCTION double rq_add_exactly(double *rq_sum, double rq_term)
{
    return rq_add_sealed(rq_sum, rq_term, 0);
}

/* Whether a term is finite and below 2^959, so that 2^63 such terms cannot overflow a double. */
RQ_FUNCTION bool rq_is_moderate(double rq_term)
{
    return (rq_bits_f64(rq_term) & 0x7fffffffffffffff) < 0x7be0000000000000;
}

/* One over the square root. For a device, a module's source brings its own. */
#ifndef RQ_FREESTANDING
RQ_FUNCTION double rq_rsqrt(double rq_number)
{
    return 1 / __builtin_sqrt(rq_number);
}

RQ_FUNCTION float rq_rsqrtf(float rq_number)
{
    return 1 / __builtin_sqrtf(rq_number);
}

/* For a device's source that is read again and built for a CPU. */
#define rq_rounded_sum(a, b) ((a) + (b))
#define rq_multiply_add(a, b, c) ((a) * (b) + (c))
#define rq_rounded_sumf rq_rounded_sum
#define rq_multiply_addf rq_multiply_add
#endif

#endif
