/*
 * A scan folds each tile, scans the tiles' totals in the same way, then scans each tile from the total before it. That
 * reads the input twice, but no block waits for another, and the order of additions follows from the count alone.
 */
#include "scan.h"

#include "scan.rq.h"
#include "vendor.h"

/* The items in a tile for one thread: far more work than it costs to hand out, and no more than it sums accurately. */
#define SERIAL_TILE 16384

/* The kernels for a type and an operation. */
typedef struct scan_kernels {
    rq_status (*fold_serial)(rq_queue *, rq_launch_args, const void *in, void *totals, tiling, key_order);
    rq_status (*fold)(rq_queue *, rq_launch_args, const void *in, void *totals, tiling, key_order, rq_index cells);
    rq_status (*scan)(rq_queue *, rq_launch_args, const void *in, void *out, const void *carries, tiling,
                      bool exclusive, key_order, rq_index local);
} scan_kernels;

#define KERNELS_OF(name)                                                        \
    {                                                                           \
        fold_serial_##name##_launch, fold_##name##_launch, scan_##name##_launch \
    }

/* An operation on a type. */
typedef struct scan_operation {
    scan_kernels kernels;
    key_order order;
    int32_t item_size;
    bool rounds; /* The order of its steps shows in the result. */
} scan_operation;

static scan_operation operation_of(item_type type, rq_op op)
{
    static const scan_kernels integer_sums[] = {KERNELS_OF(sum_32), KERNELS_OF(sum_64)};
    static const scan_kernels float_sums[] = {KERNELS_OF(sum_f32), KERNELS_OF(sum_f64)};
    static const scan_kernels extremes[] = {KERNELS_OF(extreme_32), KERNELS_OF(extreme_64)};
    const bool rounds = op == RQ_OP_SUM && type.kind == ITEM_FLOAT;
    const scan_kernels *by_size = extremes;
    if (op == RQ_OP_SUM) {
        by_size = rounds ? float_sums : integer_sums;
    }
    key_order order = rising_order(type);
    if (op == RQ_OP_MIN) {
        order.flip ^= greatest_key(order);
    }
    return (scan_operation){by_size[type.size == sizeof(uint64_t)], order, type.size, rounds};
}

static rq_status check_op(rq_op op)
{
    if (op != RQ_OP_SUM && op != RQ_OP_MIN && op != RQ_OP_MAX) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "%d is not RQ_OP_SUM, RQ_OP_MIN or RQ_OP_MAX", (int)op);
    }
    return RQ_OK;
}

/* A device with one thread reads its input once, as one tile, unless that would make the bits depend on the threads. */
static tiling tiling_for(const job_context *job, const scan_operation *operation, rq_index n)
{
    const bool one_tile = !operation->rounds && rq_runner_device(job->runner)->multiprocessors == 1;
    return job_tiling(job, n, one_tile && n > SERIAL_TILE ? n : SERIAL_TILE);
}

static rq_status fold_tiles(const job_context *job, const scan_operation *operation, tiling tiles, const void *in,
                            void *totals)
{
    const rq_launch_args grid = job_grid(job, tiles);
    if (grid.threads_per_block == 1) {
        return operation->kernels.fold_serial(job->queue, grid, in, totals, tiles, operation->order);
    }
    return operation->kernels.fold(job->queue, grid, in, totals, tiles, operation->order, WIDE_THREADS);
}

static rq_status fold_all(const job_context *job, const scan_operation *operation, const void *in, rq_index n,
                          void *result)
{
    const tiling tiles = tiling_for(job, operation, n);
    const rq_index blocks = job_grid(job, tiles).blocks_per_grid;
    if (blocks == 1 && rq_result_is_queued(job->runner, result)) {
        return fold_tiles(job, operation, tiles, in, result);
    }
    job_scratch scratch = {.bytes = {(size_t)(blocks * operation->item_size)}};
    RQ_TRY(scratch_take(job, &scratch));
    void *totals = scratch.pieces[0];
    rq_status status = fold_tiles(job, operation, tiles, in, totals);
    if (status == RQ_OK && blocks == 1) {
        status = job_deliver(job, totals, operation->item_size, result);
    } else if (status == RQ_OK) {
        status = fold_all(job, operation, totals, blocks, result);
    }
    return scratch_release(job, &scratch, status);
}

rq_status reduce(rq_queue *queue, item_type type, rq_op op, const void *in, rq_index n, void *result)
{
    job_context job;
    RQ_TRY(check_op(op));
    RQ_TRY(job_begin(
        queue, JOB_BUFFERS(BUFFER(BUFFER_INPUT, in, n, type.size), BUFFER(BUFFER_RESULT, result, 1, type.size)), &job));
    const scan_operation operation = operation_of(type, op);
    return fold_all(&job, &operation, in, n, result);
}

static rq_status scan_portably(const job_context *job, const scan_operation *operation, bool exclusive, const void *in,
                               void *out, rq_index n)
{
    const tiling tiles = tiling_for(job, operation, n);
    const rq_launch_args grid = job_grid(job, tiles);
    const rq_index blocks = grid.blocks_per_grid;
    job_scratch scratch = {.bytes = {blocks > 1 ? (size_t)(blocks * operation->item_size) : 0}};
    RQ_TRY(scratch_take(job, &scratch));
    void *carries = scratch.pieces[0];
    rq_status status = RQ_OK;
    if (carries) {
        status = fold_tiles(job, operation, tiles, in, carries);
    }
    if (carries && status == RQ_OK) {
        status = scan_portably(job, operation, false, carries, carries, blocks);
    }
    if (status == RQ_OK) {
        status = operation->kernels.scan(job->queue, grid, in, out, carries, tiles, exclusive, operation->order,
                                         job_wide_only(job, WIDE_TILE + SCAN_CELLS));
    }
    return scratch_release(job, &scratch, status);
}

/* Only integer sums go to the vendor: its order of additions varies, and its minima treat zeros and NaN otherwise. */
static rq_status scan_items(const job_context *job, item_type type, rq_op op, bool exclusive, const void *in, void *out,
                            rq_index n)
{
    rq_algorithm_call call = {
        .algorithm = exclusive ? RQ_ALGORITHM_EXCLUSIVE_SUM : RQ_ALGORITHM_INCLUSIVE_SUM,
        .item_size = (uint32_t)type.size,
        .count = n,
        .in = in,
        .out = out,
    };
    if (op != RQ_OP_SUM || type.kind == ITEM_FLOAT || !vendor_accepts(job, &call)) {
        const scan_operation operation = operation_of(type, op);
        return scan_portably(job, &operation, exclusive, in, out, n);
    }
    job_scratch scratch = {.bytes = {call.scratch_bytes}};
    RQ_TRY(scratch_take(job, &scratch));
    call.scratch = scratch.pieces[0];
    return scratch_release(job, &scratch, vendor_submit(job, &call));
}

rq_status scan(rq_queue *queue, item_type type, rq_op op, bool exclusive, const void *in, void *out, rq_index n)
{
    job_context job;
    RQ_TRY(check_op(op));
    RQ_TRY(job_begin(
        queue, JOB_BUFFERS(BUFFER(BUFFER_INPUT, in, n, type.size), BUFFER(BUFFER_IN_PLACE, out, n, type.size)), &job));
    if (n == 0) {
        return RQ_OK;
    }
    return scan_items(&job, type, op, exclusive, in, out, n);
}

rq_status scan_counts(const job_context *job, rq_index *counts, rq_index n)
{
    return scan_items(job, INDEX_TYPE, RQ_OP_SUM, true, counts, counts, n);
}
