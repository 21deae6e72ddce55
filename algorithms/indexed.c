/* Gather, scatter and fill by a list of indices. */
#include "job.h"

#include "indexed.rq.h"
#include "kernels/moves.h"

#include <string.h>

/* A call's arguments. */
typedef struct move_request {
    move_kind kind;
    const void *in; /* For a fill, the value on the host. */
    const rq_index *indices;
    void *out;
    rq_index n, limit;
    size_t item_size;
    rq_index *skipped;
} move_request;

static rq_status begin_move(rq_queue *queue, const move_request *request, job_context *job)
{
    if (request->item_size == 0) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "item_size is 0");
    }
    const rq_index n = request->n;
    const bool gathers = request->kind == MOVE_GATHER, fills = request->kind == MOVE_FILL;
    if (fills && !request->in) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "`value` is NULL");
    }
    const rq_index in_count = gathers ? request->limit : n;
    const job_buffer *buffers =
        JOB_BUFFERS({"indices", BUFFER_INPUT, request->indices, n, sizeof(rq_index), false},
                    {"in", BUFFER_INPUT, request->in, fills ? 0 : in_count, request->item_size, true},
                    {"out", BUFFER_OUTPUT, request->out, gathers ? n : request->limit, request->item_size, true},
                    {"skipped", BUFFER_RESULT, request->skipped, request->skipped ? 1 : 0, sizeof(rq_index), false});
    RQ_TRY(job_begin(queue, buffers, job));
    if (n > 0 && request->item_size > PTRDIFF_MAX / (size_t)n) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "item_size is too large: %zu bytes", request->item_size);
    }
    return RQ_OK;
}

/* Moves the widest words that the size and both addresses allow. On a GPU each word has a thread of its own. */
static rq_status move_items(const job_context *job, const move_request *request, const void *in)
{
    const uintptr_t low_bits = (uintptr_t)in | (uintptr_t)request->out | request->item_size;
    const int32_t word_size = low_bits % 8 == 0 ? 8 : low_bits % 4 == 0 ? 4 : 1;
    const rq_index words = (rq_index)request->item_size / word_size;
    const move_plan plan = {request->limit, words, job->wide ? words : 1, word_size, (int32_t)request->kind};
    return move_by_index_launch(job->queue, rq_range1(request->n * plan.iterations), in, request->indices, request->out,
                                plan);
}

/* Sends the value as arguments, not by a copy, so that the caller's own need not last. */
static rq_status fill_from(const job_context *job, const move_request *request, uint8_t *value)
{
    value_piece piece = {{0}};
    for (size_t done = 0; done < request->item_size; done += sizeof piece) {
        const size_t left = request->item_size - done, bytes = left < sizeof piece ? left : sizeof piece;
        memcpy(piece.bytes, (const uint8_t *)request->in + done, bytes);
        RQ_TRY(store_piece_launch(job->queue, rq_range1((rq_index)bytes), piece, value + done));
    }
    return move_items(job, request, value);
}

static rq_status fill_items(const job_context *job, const move_request *request)
{
    job_scratch scratch = {.bytes = {request->item_size}};
    RQ_TRY(scratch_take(job, &scratch));
    return scratch_release(job, &scratch, fill_from(job, request, scratch.pieces[0]));
}

static rq_status move_indexed(rq_queue *queue, const move_request *request)
{
    job_context job = {0};
    RQ_TRY(begin_move(queue, request, &job));
    const bool has_work = request->n > 0 && request->limit > 0;
    if (has_work && request->kind == MOVE_FILL) {
        RQ_TRY(fill_items(&job, request));
    } else if (has_work) {
        RQ_TRY(move_items(&job, request, request->in));
    }
    if (!request->skipped) {
        return RQ_OK;
    }
    return count_skipped_launch(queue, rq_range1(request->n), request->indices, request->limit, request->skipped);
}

rq_status rq_gather(rq_queue *queue, const void *in, rq_index in_count, const rq_index *indices, void *out, rq_index n,
                    size_t item_size, rq_index *skipped)
{
    const move_request request = {MOVE_GATHER, in, indices, out, n, in_count, item_size, skipped};
    return job_end(queue, __func__, move_indexed(queue, &request));
}

rq_status rq_scatter(rq_queue *queue, const void *in, const rq_index *indices, void *out, rq_index out_count,
                     rq_index n, size_t item_size, rq_index *skipped)
{
    const move_request request = {MOVE_SCATTER, in, indices, out, n, out_count, item_size, skipped};
    return job_end(queue, __func__, move_indexed(queue, &request));
}

rq_status rq_fill_indexed(rq_queue *queue, const void *value, const rq_index *indices, void *out, rq_index out_count,
                          rq_index n, size_t item_size, rq_index *skipped)
{
    const move_request request = {MOVE_FILL, value, indices, out, n, out_count, item_size, skipped};
    return job_end(queue, __func__, move_indexed(queue, &request));
}
