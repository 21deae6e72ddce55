#include "job.h"

#include "result.rq.h"

#include <inttypes.h>
#include <stdatomic.h>

/* Keeps the number of tiles within the 31 bits of a grid. No device's memory comes near it. */
#define MAX_COUNT ((rq_index)1 << 42)

/* At least what any of the wide kernels asks for, in bytes. */
#define WIDE_SHARED_MEMORY (36 * 1024)

#define SCRATCH_ALIGNMENT 256

static _Atomic rq_route chosen_route = RQ_ROUTE_BEST;

key_order rising_order(item_type type)
{
    const uint64_t sign = (uint64_t)1 << (8 * type.size - 1);
    key_order order = {.magnitude = sign - 1, .infinity = sign - 1, .flip = type.kind == ITEM_UNSIGNED ? 0 : sign};
    if (type.kind == ITEM_FLOAT) {
        order.infinity = type.size == sizeof(float) ? 0x7f800000 : 0x7ff0000000000000;
        order.negative_flip = order.magnitude;
    }
    return order;
}

/* ---- Routes ---- */

rq_status rq_algorithms_set_route(rq_route route)
{
    if (route != RQ_ROUTE_BEST && route != RQ_ROUTE_PORTABLE && route != RQ_ROUTE_PORTABLE_WIDE) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT,
                                 "%s: %d is not RQ_ROUTE_BEST, RQ_ROUTE_PORTABLE or RQ_ROUTE_PORTABLE_WIDE", __func__,
                                 (int)route);
    }
    chosen_route = route;
    return RQ_OK;
}

static const IAlgorithms *vendor_table(const rq_runner *runner, rq_route route)
{
    const IAlgorithms *table = route == RQ_ROUTE_BEST ? rq_runner_runtime(runner)->algorithms : NULL;
    const size_t least_size = offsetof(IAlgorithms, run) + sizeof table->run; /* An older plugin's table ends there. */
    const bool complete = table && table->size >= least_size && table->library && table->plan && table->run;
    return complete ? table : NULL;
}

const char *rq_algorithms_library(rq_runner *runner)
{
    const IAlgorithms *table = runner ? vendor_table(runner, chosen_route) : NULL;
    return table ? table->library(rq_runner_plugin_device(runner)) : NULL;
}

static bool takes_wide_blocks(const rq_device_info *device, rq_route route)
{
    return (device->wave_size > 1 || route == RQ_ROUTE_PORTABLE_WIDE) &&
           device->max_threads_per_block >= WIDE_THREADS && device->max_shared_memory >= WIDE_SHARED_MEMORY;
}

/* ---- Checking a call ---- */

static size_t bytes_in(const job_buffer *buffer)
{
    return (size_t)buffer->count * buffer->item_size;
}

static rq_status check_buffer(const job_buffer *buffer)
{
    const rq_status invalid = RQ_ERROR_INVALID_ARGUMENT;
    if (buffer->count < 0) {
        return rq_set_last_error(invalid, "the count for `%s` is negative: %" PRId64, buffer->name, buffer->count);
    }
    if (buffer->count > MAX_COUNT || (buffer->count > 0 && buffer->item_size > PTRDIFF_MAX / (size_t)buffer->count)) {
        return rq_set_last_error(invalid, "`%s` is too large: %" PRId64 " items of %zu bytes", buffer->name,
                                 buffer->count, buffer->item_size);
    }
    if (buffer->count > 0 && !buffer->start) {
        return rq_set_last_error(invalid, "`%s` is NULL", buffer->name);
    }
    if (buffer->count > 0 && !buffer->any_alignment && (uintptr_t)buffer->start % buffer->item_size != 0) {
        return rq_set_last_error(invalid, "`%s` (%p) is not aligned to its items of %zu bytes", buffer->name,
                                 buffer->start, buffer->item_size);
    }
    return RQ_OK;
}

static bool overlap(const job_buffer *a, const job_buffer *b)
{
    const uintptr_t a_start = (uintptr_t)a->start, b_start = (uintptr_t)b->start;
    return a->count > 0 && b->count > 0 && (b_start - a_start < bytes_in(a) || a_start - b_start < bytes_in(b));
}

/* Inputs are listed before the results that may lie in them. */
static rq_status check_pair(const job_buffer *earlier, const job_buffer *later)
{
    const bool only_read =
        earlier->role == BUFFER_INPUT && (later->role == BUFFER_INPUT || later->role == BUFFER_RESULT);
    const bool may_be_same = later->role == BUFFER_IN_PLACE && later == earlier + 1;
    if (only_read || (may_be_same && earlier->start == later->start) || !overlap(earlier, later)) {
        return RQ_OK;
    }
    return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "`%s` (%zu bytes at %p) overlaps `%s` (%zu bytes at %p): %s",
                             later->name, bytes_in(later), later->start, earlier->name, bytes_in(earlier),
                             earlier->start,
                             may_be_same ? "pass the same buffer or separate ones" : "pass separate buffers");
}

rq_status job_begin(rq_queue *queue, const job_buffer *buffers, job_context *out)
{
    if (!queue) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "the queue is NULL");
    }
    for (const job_buffer *buffer = buffers; buffer->name; buffer++) {
        RQ_TRY(check_buffer(buffer));
        for (const job_buffer *earlier = buffers; earlier < buffer; earlier++) {
            RQ_TRY(check_pair(earlier, buffer));
        }
    }
    const rq_route route = chosen_route;
    rq_runner *runner = rq_queue_runner(queue);
    *out =
        (job_context){queue, runner, takes_wide_blocks(rq_runner_device(runner), route), vendor_table(runner, route)};
    return RQ_OK;
}

static rq_status prefix_last_error(const char *prefix, rq_status status)
{
    rq_error cause;
    rq_describe(&cause, "%s", rq_last_error());
    return rq_set_last_error(status, "%s: %s", prefix, cause.message);
}

rq_status job_end(rq_queue *queue, const char *function, rq_status status)
{
    if (status != RQ_OK) {
        prefix_last_error(function, status);
        rq_queue_note_failure(queue);
    }
    return status;
}

/* ---- Launches ---- */

tiling job_tiling(const job_context *job, rq_index count, rq_index serial_tile_size)
{
    return (tiling){count, job->wide ? WIDE_TILE : serial_tile_size};
}

rq_launch_args job_grid(const job_context *job, tiling tiles)
{
    const rq_index blocks = tiles.count == 0 ? 1 : (tiles.count - 1) / tiles.tile_size + 1;
    return rq_blocks((int32_t)blocks, job->wide ? WIDE_THREADS : 1);
}

rq_index job_wide_only(const job_context *job, rq_index count)
{
    return job->wide ? count : 0;
}

rq_status job_deliver(const job_context *job, const void *value, int32_t size, void *result)
{
    if (size == sizeof(uint32_t)) {
        return deliver_result_32_launch(job->queue, rq_range1(1), value, result);
    }
    return deliver_result_64_launch(job->queue, rq_range1(1), value, result);
}

/* ---- Scratch ---- */

rq_status scratch_take(const job_context *job, job_scratch *scratch)
{
    size_t offsets[SCRATCH_PIECES], total = 0;
    for (int k = 0; k < SCRATCH_PIECES; k++) {
        offsets[k] = (total + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
        total = scratch->bytes[k] ? offsets[k] + scratch->bytes[k] : total;
    }
    char *allocation = total ? rq_alloc_scratch(job->queue, total) : NULL;
    if (total && !allocation) {
        return prefix_last_error("taking scratch memory", rq_last_status());
    }
    for (int k = 0; k < SCRATCH_PIECES; k++) {
        scratch->pieces[k] = scratch->bytes[k] ? allocation + offsets[k] : NULL;
    }
    scratch->allocation = allocation;
    return RQ_OK;
}

rq_status scratch_release(const job_context *job, const job_scratch *scratch, rq_status status)
{
    const rq_status released = rq_free_async(job->queue, scratch->allocation);
    return status != RQ_OK ? status : released;
}
