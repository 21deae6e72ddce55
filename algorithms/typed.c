/* The public functions for each type. They only name the type, and leave the work to code that takes any. */
#include "scan.h"
#include "sort.h"
#include "split.h"

#define TYPE_OF(T, kind) ((item_type){kind, sizeof(T)})

#define DEFINE_SCAN(name, exclusive, T, kind)                                                      \
    rq_status name(rq_queue *queue, rq_op op, const T *in, T *out, rq_index n)                     \
    {                                                                                              \
        return job_end(queue, __func__, scan(queue, TYPE_OF(T, kind), op, exclusive, in, out, n)); \
    }

#define DEFINE_SPLIT(name, split_kind, T)                                                                   \
    rq_status name(rq_queue *queue, const T *in, const uint8_t *flags, T *out, rq_index n, rq_index *count) \
    {                                                                                                       \
        const split_request request = {split_kind, sizeof(T), in, flags, out, n, {count}};                  \
        return job_end(queue, __func__, split(queue, &request));                                            \
    }

#define DEFINE_ALGORITHMS(suffix, T, kind)                                                                           \
    DEFINE_SCAN(rq_inclusive_scan_##suffix, false, T, kind)                                                          \
    DEFINE_SCAN(rq_exclusive_scan_##suffix, true, T, kind)                                                           \
    DEFINE_SPLIT(rq_select_##suffix, SPLIT_SELECT, T)                                                                \
    DEFINE_SPLIT(rq_partition_##suffix, SPLIT_PARTITION, T)                                                          \
    rq_status rq_partition3_##suffix(rq_queue *queue, const T *in, const uint8_t *parts, T *out, rq_index n,         \
                                     rq_index *first_count, rq_index *second_count)                                  \
    {                                                                                                                \
        const split_request request = {SPLIT_THREE_WAYS, sizeof(T), in, parts, out, n, {first_count, second_count}}; \
        return job_end(queue, __func__, split(queue, &request));                                                     \
    }                                                                                                                \
    rq_status rq_reduce_##suffix(rq_queue *queue, rq_op op, const T *in, rq_index n, T *result)                      \
    {                                                                                                                \
        return job_end(queue, __func__, reduce(queue, TYPE_OF(T, kind), op, in, n, result));                         \
    }                                                                                                                \
    rq_status rq_sort_##suffix(rq_queue *queue, const T *in, T *out, rq_index n)                                     \
    {                                                                                                                \
        return job_end(queue, __func__, sort_keys(queue, TYPE_OF(T, kind), in, out, n));                             \
    }                                                                                                                \
    rq_status rq_sort_pairs_##suffix(rq_queue *queue, const T *keys_in, T *keys_out, const rq_index *values_in,      \
                                     rq_index *values_out, rq_index n)                                               \
    {                                                                                                                \
        return job_end(queue, __func__,                                                                              \
                       sort_pairs(queue, TYPE_OF(T, kind), keys_in, keys_out, values_in, values_out, n));            \
    }

DEFINE_ALGORITHMS(i32, int32_t, ITEM_SIGNED)
DEFINE_ALGORITHMS(u32, uint32_t, ITEM_UNSIGNED)
DEFINE_ALGORITHMS(i64, int64_t, ITEM_SIGNED)
DEFINE_ALGORITHMS(u64, uint64_t, ITEM_UNSIGNED)
DEFINE_ALGORITHMS(f32, float, ITEM_FLOAT)
DEFINE_ALGORITHMS(f64, double, ITEM_FLOAT)

rq_status rq_select_indices(rq_queue *queue, const uint8_t *flags, rq_index *out, rq_index n, rq_index *count)
{
    const split_request request = {SPLIT_SELECT, ITEM_IS_INDEX, NULL, flags, out, n, {count}};
    return job_end(queue, __func__, split(queue, &request));
}
