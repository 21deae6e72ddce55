/* Selects and partitions count each tile's items by part, scan the counts, and then move each tile to its places. */
#include "split.h"

#include "scan.h"
#include "split.rq.h"
#include "vendor.h"

/* The items in a tile for one thread. */
#define SERIAL_TILE 16384

_Static_assert(SERIAL_TILE <= SPLIT_MAX_TILE, "a tile's counts must fit in a tally");

/* The pieces of scratch. Counts wait there until the inputs, in which they may lie, have been read. */
enum {
    COUNTS,
    WORK
};

static rq_status deliver_counts(const job_context *job, const split_request *request, const rq_index *counts)
{
    RQ_TRY(job_deliver(job, &counts[0], sizeof *counts, request->counts[0]));
    if (request->kind == SPLIT_THREE_WAYS) {
        RQ_TRY(job_deliver(job, &counts[1], sizeof *counts, request->counts[1]));
    }
    return RQ_OK;
}

/* The entries in the table of count_parts. */
static rq_index table_length(rq_launch_args grid)
{
    return 2 * (rq_index)grid.blocks_per_grid + 1;
}

static rq_status split_portably(const job_context *job, const split_request *request, tiling tiles,
                                const job_scratch *scratch)
{
    const rq_launch_args grid = job_grid(job, tiles);
    const int kind = (int)request->kind;
    rq_index *table = scratch->pieces[WORK];
    RQ_TRY(count_parts_launch(job->queue, grid, request->flags, table, tiles, kind));
    RQ_TRY(scan_counts(job, table, table_length(grid)));
    return move_parts_launch(job->queue, grid, request->in, request->flags, request->out, table,
                             scratch->pieces[COUNTS], tiles, kind, request->item_size, job_wide_only(job, SCAN_CELLS),
                             job_wide_only(job, WIDE_TILE));
}

/* Only selects go to the vendor, whose partitions reverse their second part. */
rq_status split_items(const job_context *job, const split_request *request)
{
    rq_algorithm_call call = {
        .algorithm = RQ_ALGORITHM_SELECT,
        .item_size = (uint32_t)request->item_size,
        .count = request->n,
        .in = request->in,
        .out = request->out,
        .flags = request->flags,
    };
    const bool by_vendor =
        request->kind == SPLIT_SELECT && request->item_size != ITEM_IS_INDEX && vendor_accepts(job, &call);
    const tiling tiles = job_tiling(job, request->n, SERIAL_TILE);
    const size_t table_bytes = (size_t)table_length(job_grid(job, tiles)) * sizeof(rq_index);
    job_scratch scratch = {
        .bytes = {[COUNTS] = 2 * sizeof(rq_index), [WORK] = by_vendor ? call.scratch_bytes : table_bytes}};
    RQ_TRY(scratch_take(job, &scratch));
    call.selected = scratch.pieces[COUNTS];
    call.scratch = scratch.pieces[WORK];
    rq_status status;
    if (by_vendor) {
        status = vendor_submit(job, &call);
    } else {
        status = split_portably(job, request, tiles, &scratch);
    }
    if (status == RQ_OK) {
        status = deliver_counts(job, request, scratch.pieces[COUNTS]);
    }
    return scratch_release(job, &scratch, status);
}

rq_status split(rq_queue *queue, const split_request *request)
{
    const bool three_ways = request->kind == SPLIT_THREE_WAYS, has_input = request->item_size != ITEM_IS_INDEX;
    const size_t size = has_input ? (size_t)request->item_size : sizeof(rq_index);
    const job_buffer *buffers = JOB_BUFFERS(
        {"in", BUFFER_INPUT, request->in, has_input ? request->n : 0, size, false},
        {three_ways ? "parts" : "flags", BUFFER_INPUT, request->flags, request->n, 1, false},
        {"out", BUFFER_OUTPUT, request->out, request->n, size, false},
        {three_ways ? "first_count" : "count", BUFFER_RESULT, request->counts[0], 1, sizeof(rq_index), false},
        {"second_count", BUFFER_RESULT, request->counts[1], three_ways ? 1 : 0, sizeof(rq_index), false});
    job_context job;
    RQ_TRY(job_begin(queue, buffers, &job));
    return split_items(&job, request);
}
