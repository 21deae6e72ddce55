/*
 * Parallel algorithms on any runq backend. Link with runq::algorithms, or pkg-config's runq-algorithms.
 *
 * Each call runs in queue order, takes its scratch memory from the runner's pool, and can be recorded in a graph.
 * Buffers are memory that kernels can reach. Each has room for `n` items, and may be NULL if `n` is 0. An output
 * overlaps no other buffer, except that where a comment says "in place" it may be exactly its input.
 *
 * A result or count follows the rule for reductions. In the runner's rq_alloc memory, or in device-only memory, it is
 * written in queue order. Anywhere else the call waits for it. It is written last, so it may lie inside an input.
 */
#ifndef RUNQ_ALGORITHMS_H
#define RUNQ_ALGORITHMS_H

#if __INCLUDE_LEVEL__ && !defined RQ_CHECK_HEADERS
#pragma GCC system_header /* A project's own warnings do not apply here. */
#endif

#include <runq/runq.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Reductions and scans ---- */

/*
 * How items combine, as in the reducers. The identity is 0, the type's extreme, or an infinity. Integer sums wrap. Any
 * NaN makes a minimum or maximum NaN, and -0.0 is below +0.0. The same call on the same device gives the same bits.
 *
 * A floating-point sum adds in a tree, so its error grows with the logarithm of the count. It is -0.0 if all its items
 * are, and the sum of no items is +0.0.
 */
typedef enum rq_op {
    RQ_OP_SUM,
    RQ_OP_MIN,
    RQ_OP_MAX
} rq_op;

/* Combines all the items. With none, the result is the identity. */
RQ_API rq_status rq_reduce_i32(rq_queue *queue, rq_op op, const int32_t *in, rq_index n, int32_t *result);
RQ_API rq_status rq_reduce_u32(rq_queue *queue, rq_op op, const uint32_t *in, rq_index n, uint32_t *result);
RQ_API rq_status rq_reduce_i64(rq_queue *queue, rq_op op, const int64_t *in, rq_index n, int64_t *result);
RQ_API rq_status rq_reduce_u64(rq_queue *queue, rq_op op, const uint64_t *in, rq_index n, uint64_t *result);
RQ_API rq_status rq_reduce_f32(rq_queue *queue, rq_op op, const float *in, rq_index n, float *result);
RQ_API rq_status rq_reduce_f64(rq_queue *queue, rq_op op, const double *in, rq_index n, double *result);

/* out[i] combines in[0] to in[i]. Works in place. */
RQ_API rq_status rq_inclusive_scan_i32(rq_queue *queue, rq_op op, const int32_t *in, int32_t *out, rq_index n);
RQ_API rq_status rq_inclusive_scan_u32(rq_queue *queue, rq_op op, const uint32_t *in, uint32_t *out, rq_index n);
RQ_API rq_status rq_inclusive_scan_i64(rq_queue *queue, rq_op op, const int64_t *in, int64_t *out, rq_index n);
RQ_API rq_status rq_inclusive_scan_u64(rq_queue *queue, rq_op op, const uint64_t *in, uint64_t *out, rq_index n);
RQ_API rq_status rq_inclusive_scan_f32(rq_queue *queue, rq_op op, const float *in, float *out, rq_index n);
RQ_API rq_status rq_inclusive_scan_f64(rq_queue *queue, rq_op op, const double *in, double *out, rq_index n);

/* out[i] combines the items before in[i], so out[0] is the identity. Works in place. */
RQ_API rq_status rq_exclusive_scan_i32(rq_queue *queue, rq_op op, const int32_t *in, int32_t *out, rq_index n);
RQ_API rq_status rq_exclusive_scan_u32(rq_queue *queue, rq_op op, const uint32_t *in, uint32_t *out, rq_index n);
RQ_API rq_status rq_exclusive_scan_i64(rq_queue *queue, rq_op op, const int64_t *in, int64_t *out, rq_index n);
RQ_API rq_status rq_exclusive_scan_u64(rq_queue *queue, rq_op op, const uint64_t *in, uint64_t *out, rq_index n);
RQ_API rq_status rq_exclusive_scan_f32(rq_queue *queue, rq_op op, const float *in, float *out, rq_index n);
RQ_API rq_status rq_exclusive_scan_f64(rq_queue *queue, rq_op op, const double *in, double *out, rq_index n);

/* ---- Selecting and partitioning ---- */

/* Copies the items whose flag is not 0, in order, and counts them. The rest of `out` is left as it was. */
RQ_API rq_status rq_select_i32(rq_queue *queue, const int32_t *in, const uint8_t *flags, int32_t *out, rq_index n,
                               rq_index *count);
RQ_API rq_status rq_select_u32(rq_queue *queue, const uint32_t *in, const uint8_t *flags, uint32_t *out, rq_index n,
                               rq_index *count);
RQ_API rq_status rq_select_i64(rq_queue *queue, const int64_t *in, const uint8_t *flags, int64_t *out, rq_index n,
                               rq_index *count);
RQ_API rq_status rq_select_u64(rq_queue *queue, const uint64_t *in, const uint8_t *flags, uint64_t *out, rq_index n,
                               rq_index *count);
RQ_API rq_status rq_select_f32(rq_queue *queue, const float *in, const uint8_t *flags, float *out, rq_index n,
                               rq_index *count);
RQ_API rq_status rq_select_f64(rq_queue *queue, const double *in, const uint8_t *flags, double *out, rq_index n,
                               rq_index *count);

/* The same for the flags' own indices. */
RQ_API rq_status rq_select_indices(rq_queue *queue, const uint8_t *flags, rq_index *out, rq_index n, rq_index *count);

/* Copies the items whose flag is not 0, then the others, and counts the former. Both parts keep their order. */
RQ_API rq_status rq_partition_i32(rq_queue *queue, const int32_t *in, const uint8_t *flags, int32_t *out, rq_index n,
                                  rq_index *count);
RQ_API rq_status rq_partition_u32(rq_queue *queue, const uint32_t *in, const uint8_t *flags, uint32_t *out, rq_index n,
                                  rq_index *count);
RQ_API rq_status rq_partition_i64(rq_queue *queue, const int64_t *in, const uint8_t *flags, int64_t *out, rq_index n,
                                  rq_index *count);
RQ_API rq_status rq_partition_u64(rq_queue *queue, const uint64_t *in, const uint8_t *flags, uint64_t *out, rq_index n,
                                  rq_index *count);
RQ_API rq_status rq_partition_f32(rq_queue *queue, const float *in, const uint8_t *flags, float *out, rq_index n,
                                  rq_index *count);
RQ_API rq_status rq_partition_f64(rq_queue *queue, const double *in, const uint8_t *flags, double *out, rq_index n,
                                  rq_index *count);

/* Copies the items whose part is 0, then those of part 1, then all others, each in order, and counts the first two. */
RQ_API rq_status rq_partition3_i32(rq_queue *queue, const int32_t *in, const uint8_t *parts, int32_t *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);
RQ_API rq_status rq_partition3_u32(rq_queue *queue, const uint32_t *in, const uint8_t *parts, uint32_t *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);
RQ_API rq_status rq_partition3_i64(rq_queue *queue, const int64_t *in, const uint8_t *parts, int64_t *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);
RQ_API rq_status rq_partition3_u64(rq_queue *queue, const uint64_t *in, const uint8_t *parts, uint64_t *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);
RQ_API rq_status rq_partition3_f32(rq_queue *queue, const float *in, const uint8_t *parts, float *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);
RQ_API rq_status rq_partition3_f64(rq_queue *queue, const double *in, const uint8_t *parts, double *out, rq_index n,
                                   rq_index *first_count, rq_index *second_count);

/* ---- Sorting ---- */

/*
 * Sorts upwards, and keeps every bit of every key. -0.0 comes before +0.0. NaNs of either sign come last, in the order
 * in which they came. Works in place.
 */
RQ_API rq_status rq_sort_i32(rq_queue *queue, const int32_t *in, int32_t *out, rq_index n);
RQ_API rq_status rq_sort_u32(rq_queue *queue, const uint32_t *in, uint32_t *out, rq_index n);
RQ_API rq_status rq_sort_i64(rq_queue *queue, const int64_t *in, int64_t *out, rq_index n);
RQ_API rq_status rq_sort_u64(rq_queue *queue, const uint64_t *in, uint64_t *out, rq_index n);
RQ_API rq_status rq_sort_f32(rq_queue *queue, const float *in, float *out, rq_index n);
RQ_API rq_status rq_sort_f64(rq_queue *queue, const double *in, double *out, rq_index n);

/* The same, and each value moves with its key. Equal keys keep their order. Keys, values or both may be in place. */
RQ_API rq_status rq_sort_pairs_i32(rq_queue *queue, const int32_t *keys_in, int32_t *keys_out,
                                   const rq_index *values_in, rq_index *values_out, rq_index n);
RQ_API rq_status rq_sort_pairs_u32(rq_queue *queue, const uint32_t *keys_in, uint32_t *keys_out,
                                   const rq_index *values_in, rq_index *values_out, rq_index n);
RQ_API rq_status rq_sort_pairs_i64(rq_queue *queue, const int64_t *keys_in, int64_t *keys_out,
                                   const rq_index *values_in, rq_index *values_out, rq_index n);
RQ_API rq_status rq_sort_pairs_u64(rq_queue *queue, const uint64_t *keys_in, uint64_t *keys_out,
                                   const rq_index *values_in, rq_index *values_out, rq_index n);
RQ_API rq_status rq_sort_pairs_f32(rq_queue *queue, const float *keys_in, float *keys_out, const rq_index *values_in,
                                   rq_index *values_out, rq_index n);
RQ_API rq_status rq_sort_pairs_f64(rq_queue *queue, const double *keys_in, double *keys_out, const rq_index *values_in,
                                   rq_index *values_out, rq_index n);

/* ---- Moving items by a list of indices ---- */

/*
 * These take `n` indices into a buffer of `in_count` or `out_count` items, each of `item_size` bytes with any
 * alignment. An index outside that buffer moves nothing. `skipped`, unless NULL, receives the count of such indices.
 */

/* out[i] = in[indices[i]] */
RQ_API rq_status rq_gather(rq_queue *queue, const void *in, rq_index in_count, const rq_index *indices, void *out,
                           rq_index n, size_t item_size, rq_index *skipped);

/*
 * out[indices[i]] = in[i]. Where an index repeats, each byte comes from one of its items, and nothing says which. An
 * item of 4 or 8 bytes arrives whole if both buffers are aligned to that size.
 */
RQ_API rq_status rq_scatter(rq_queue *queue, const void *in, const rq_index *indices, void *out, rq_index out_count,
                            rq_index n, size_t item_size, rq_index *skipped);

/* out[indices[i]] = *value. The value is on the host, and is read before the call returns. Indices may repeat. */
RQ_API rq_status rq_fill_indexed(rq_queue *queue, const void *value, const rq_index *indices, void *out,
                                 rq_index out_count, rq_index n, size_t item_size, rq_index *skipped);

/* ---- Routes ---- */

/* Which code does the work. Results are the same by each, but for the rounding of floating-point sums. */
typedef enum rq_route {
    RQ_ROUTE_BEST,         /* The vendor's library for what it does well, and runq's kernels for the rest. */
    RQ_ROUTE_PORTABLE,     /* runq's kernels alone. */
    RQ_ROUTE_PORTABLE_WIDE /* The same, in a GPU's blocks even on a CPU: slow there, and meant for tests. */
} rq_route;

/* Sets the route of this process's later calls. It starts as RQ_ROUTE_BEST. */
RQ_API rq_status rq_algorithms_set_route(rq_route route);

/* The vendor's library that the present route uses on the runner's device, such as "CUB 3.0.1", or NULL if none. */
RQ_API const char *rq_algorithms_library(rq_runner *runner);

#ifdef __cplusplus
}
#endif

#endif
