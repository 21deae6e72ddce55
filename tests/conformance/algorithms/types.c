#include "cases.h"

#include <math.h>
#include <string.h>

#define DEFINE_TYPE(S, T)                                                                                          \
    static long double value_##S(uint64_t bits)                                                                    \
    {                                                                                                              \
        T item;                                                                                                    \
        memcpy(&item, &bits, sizeof item);                                                                         \
        return item;                                                                                               \
    }                                                                                                              \
    static uint64_t bits_##S(long double value)                                                                    \
    {                                                                                                              \
        const T item = (T)value;                                                                                   \
        uint64_t bits = 0;                                                                                         \
        memcpy(&bits, &item, sizeof item);                                                                         \
        return bits;                                                                                               \
    }                                                                                                              \
    static rq_status reduce_##S(rq_op op, const void *in, rq_index n, void *result)                                \
    {                                                                                                              \
        return rq_reduce_##S(queue, op, in, n, result);                                                            \
    }                                                                                                              \
    static rq_status scan_##S(rq_op op, bool exclusive, const void *in, void *out, rq_index n)                     \
    {                                                                                                              \
        return (exclusive ? rq_exclusive_scan_##S : rq_inclusive_scan_##S)(queue, op, in, out, n);                 \
    }                                                                                                              \
    static rq_status select_##S(const void *in, const uint8_t *flags, void *out, rq_index n, rq_index *count)      \
    {                                                                                                              \
        return rq_select_##S(queue, in, flags, out, n, count);                                                     \
    }                                                                                                              \
    static rq_status partition_##S(const void *in, const uint8_t *flags, void *out, rq_index n, rq_index *count)   \
    {                                                                                                              \
        return rq_partition_##S(queue, in, flags, out, n, count);                                                  \
    }                                                                                                              \
    static rq_status partition3_##S(const void *in, const uint8_t *parts, void *out, rq_index n, rq_index *counts) \
    {                                                                                                              \
        return rq_partition3_##S(queue, in, parts, out, n, &counts[0], &counts[1]);                                \
    }                                                                                                              \
    static rq_status sort_##S(const void *in, void *out, rq_index n)                                               \
    {                                                                                                              \
        return rq_sort_##S(queue, in, out, n);                                                                     \
    }                                                                                                              \
    static rq_status sort_pairs_##S(const void *in, void *out, const rq_index *values_in, rq_index *values_out,    \
                                    rq_index n)                                                                    \
    {                                                                                                              \
        return rq_sort_pairs_##S(queue, in, out, values_in, values_out, n);                                        \
    }

DEFINE_TYPE(i32, int32_t)
DEFINE_TYPE(u32, uint32_t)
DEFINE_TYPE(i64, int64_t)
DEFINE_TYPE(u64, uint64_t)
DEFINE_TYPE(f32, float)
DEFINE_TYPE(f64, double)

#define TYPE_MEMBERS(S, size, is_float, lowest, highest)                                                       \
    lowest, highest, #S, size, is_float, value_##S, bits_##S, reduce_##S, scan_##S, select_##S, partition_##S, \
        partition3_##S, sort_##S, sort_pairs_##S

const number_type types[TYPES] = {
    [I32] = {TYPE_MEMBERS(i32, 4, false, INT32_MIN, INT32_MAX)},
    [U32] = {TYPE_MEMBERS(u32, 4, false, 0, UINT32_MAX)},
    [I64] = {TYPE_MEMBERS(i64, 8, false, INT64_MIN, INT64_MAX)},
    [U64] = {TYPE_MEMBERS(u64, 8, false, 0, UINT64_MAX)},
    [F32] = {TYPE_MEMBERS(f32, 4, true, -INFINITY, INFINITY)},
    [F64] = {TYPE_MEMBERS(f64, 8, true, -INFINITY, INFINITY)},
};

bool comes_before(const number_type *type, uint64_t a, uint64_t b)
{
    const long double x = type->value(a), y = type->value(b);
    if (isnan(x) || isnan(y)) {
        return !isnan(x);
    }
    return x < y || (x == y && signbit(x) && !signbit(y));
}
