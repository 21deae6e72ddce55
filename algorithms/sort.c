/* Both routes are radix sorts from the lowest digit up. They describe their work as an rq_algorithm_call. */
#include "sort.h"

#include "kernels/radix.h"
#include "keys.rq.h"
#include "radix.rq.h"
#include "scan.h"
#include "split.h"
#include "vendor.h"

/* The items in a tile for one thread: enough that each digit's items fill many cache lines. */
#define SERIAL_TILE 65536

/* The pieces of scratch. */
enum {
    KEYS,
    VALUES,
    WORK,
    NAN_FLAGS,
    NANS,
    NAN_COUNT
};

static size_t key_bytes(const rq_algorithm_call *call)
{
    return (size_t)call->count * call->item_size;
}

static size_t value_bytes(const rq_algorithm_call *call)
{
    return call->values_in ? (size_t)call->count * sizeof(rq_index) : 0;
}

/* ---- The portable route ---- */

static rq_status run_pass(const job_context *job, radix_pass pass, const rq_algorithm_call *buffers, rq_index *table)
{
    const rq_launch_args grid = job_grid(job, pass.tiles);
    RQ_TRY(count_digits_launch(job->queue, grid, buffers->in, table, pass, DIGITS));
    RQ_TRY(scan_counts(job, table, (rq_index)grid.blocks_per_grid * DIGITS));
    return move_by_digit_launch(job->queue, grid, buffers->in, buffers->out, buffers->values_in, buffers->values_out,
                                table, pass, DIGITS, job_wide_only(job, 2 * WIDE_TILE + SCAN_CELLS),
                                job_wide_only(job, RANK_COUNTERS));
}

/* Passes go to the scratch and to the output in turn. Their number is even, so this also works in place. */
static rq_status run_passes(const job_context *job, radix_pass pass, const rq_algorithm_call *call,
                            const job_scratch *scratch)
{
    rq_algorithm_call buffers = *call;
    for (int32_t digit = 0; digit < pass.item_size; digit++) {
        buffers.out = digit % 2 ? call->out : scratch->pieces[KEYS];
        buffers.values_out = digit % 2 ? call->values_out : scratch->pieces[VALUES];
        pass.shift = digit * DIGIT_BITS;
        RQ_TRY(run_pass(job, pass, &buffers, scratch->pieces[WORK]));
        buffers.in = buffers.out;
        buffers.values_in = buffers.values_out;
    }
    return RQ_OK;
}

static rq_status sort_portably(const job_context *job, item_type type, const rq_algorithm_call *call)
{
    const radix_pass pass = {job_tiling(job, call->count, SERIAL_TILE), rising_order(type), type.size, 0};
    const size_t table_bytes = (size_t)job_grid(job, pass.tiles).blocks_per_grid * DIGITS * sizeof(rq_index);
    job_scratch scratch = {.bytes = {[KEYS] = key_bytes(call), [VALUES] = value_bytes(call), [WORK] = table_bytes}};
    RQ_TRY(scratch_take(job, &scratch));
    return scratch_release(job, &scratch, run_passes(job, pass, call, &scratch));
}

/* ---- The vendor's route ---- */

/* Fills the scratch with unsigned keys, and keeps any NaNs aside in their order, since their keys lose their bits. */
static rq_status prepare_keys(const job_context *job, item_type type, const rq_algorithm_call *call,
                              void *const *pieces)
{
    RQ_TRY(encode_keys_launch(job->queue, rq_range1(call->count), call->in, pieces[KEYS], pieces[NAN_FLAGS],
                              rising_order(type), type.size));
    if (type.kind != ITEM_FLOAT) {
        return RQ_OK;
    }
    const split_request nans = {SPLIT_SELECT, type.size,   call->in,           pieces[NAN_FLAGS],
                                pieces[NANS], call->count, {pieces[NAN_COUNT]}};
    return split_items(job, &nans);
}

static rq_status run_vendor(const job_context *job, item_type type, rq_algorithm_call call, void *const *pieces)
{
    if (pieces[KEYS]) {
        RQ_TRY(prepare_keys(job, type, &call, pieces));
        call.in = pieces[KEYS];
    }
    if (pieces[VALUES]) {
        RQ_TRY(rq_copy_async(job->queue, pieces[VALUES], call.values_in, value_bytes(&call)));
        call.values_in = pieces[VALUES];
    }
    call.scratch = pieces[WORK];
    RQ_TRY(vendor_submit(job, &call));
    if (type.kind == ITEM_UNSIGNED) {
        return RQ_OK;
    }
    return decode_keys_launch(job->queue, rq_range1(call.count), call.out, call.count, pieces[NANS], pieces[NAN_COUNT],
                              rising_order(type), type.size);
}

/* The vendor sorts unsigned keys, and never in place, so anything else goes through a copy. */
static rq_status sort_by_vendor(const job_context *job, item_type type, const rq_algorithm_call *call)
{
    job_scratch scratch = {.bytes = {[WORK] = call->scratch_bytes}};
    if (type.kind != ITEM_UNSIGNED || call->in == call->out) {
        scratch.bytes[KEYS] = key_bytes(call);
    }
    if (call->values_in == call->values_out) {
        scratch.bytes[VALUES] = value_bytes(call);
    }
    if (type.kind == ITEM_FLOAT) {
        scratch.bytes[NAN_FLAGS] = (size_t)call->count;
        scratch.bytes[NANS] = key_bytes(call);
        scratch.bytes[NAN_COUNT] = sizeof(rq_index);
    }
    const rq_status taken = scratch_take(job, &scratch);
    if (taken == RQ_ERROR_OUT_OF_MEMORY) {
        job_context frugal = *job; /* The portable route needs less. */
        frugal.vendor = NULL;
        return sort_portably(&frugal, type, call);
    }
    RQ_TRY(taken);
    return scratch_release(job, &scratch, run_vendor(job, type, *call, scratch.pieces));
}

/* ---- Either ---- */

static rq_status sort_items(rq_queue *queue, item_type type, const job_buffer *buffers, rq_algorithm_call call)
{
    job_context job;
    RQ_TRY(job_begin(queue, buffers, &job));
    if (call.count == 0) {
        return RQ_OK;
    }
    call.item_size = (uint32_t)type.size;
    if (vendor_accepts(&job, &call)) {
        return sort_by_vendor(&job, type, &call);
    }
    return sort_portably(&job, type, &call);
}

rq_status sort_keys(rq_queue *queue, item_type type, const void *in, void *out, rq_index n)
{
    const job_buffer *buffers =
        JOB_BUFFERS(BUFFER(BUFFER_INPUT, in, n, type.size), BUFFER(BUFFER_IN_PLACE, out, n, type.size));
    const rq_algorithm_call call = {.algorithm = RQ_ALGORITHM_SORT, .count = n, .in = in, .out = out};
    return sort_items(queue, type, buffers, call);
}

rq_status sort_pairs(rq_queue *queue, item_type type, const void *keys_in, void *keys_out, const rq_index *values_in,
                     rq_index *values_out, rq_index n)
{
    const job_buffer *buffers =
        JOB_BUFFERS(BUFFER(BUFFER_INPUT, keys_in, n, type.size), BUFFER(BUFFER_IN_PLACE, keys_out, n, type.size),
                    BUFFER(BUFFER_INPUT, values_in, n, sizeof *values_in),
                    BUFFER(BUFFER_IN_PLACE, values_out, n, sizeof *values_out));
    const rq_algorithm_call call = {
        .algorithm = RQ_ALGORITHM_SORT_PAIRS,
        .count = n,
        .in = keys_in,
        .out = keys_out,
        .values_in = values_in,
        .values_out = values_out,
    };
    return sort_items(queue, type, buffers, call);
}
