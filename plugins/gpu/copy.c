/*
 * Copies and fills, in queue order for every kind of memory.
 *
 * A driver may read ordinary memory, or copy from host to host, as soon as it is asked, ahead of an earlier command
 * that writes the source. Such commands wait for their turn in the calling thread.
 */
#include "gpu.h"

#include <string.h>

static bool is_on_host(rq_memory_kind kind)
{
    return kind == RQ_MEMORY_ORDINARY || kind == RQ_MEMORY_PINNED;
}

static void copy_on_host(const rq_memory_copy *copy)
{
    for (size_t row = 0; row < copy->rows; row++) {
        memcpy((char *)copy->to + row * copy->to_pitch, (const char *)copy->from + row * copy->from_pitch,
               copy->row_bytes);
    }
}

static vendor_result copy_in_driver(const rq_stream *stream, const rq_memory_copy *copy, bool to_host, bool from_host)
{
    if (copy->rows == 1 || (copy->to_pitch == copy->row_bytes && copy->from_pitch == copy->row_bytes)) {
        return vendor_copy(stream->handle, copy->to, copy->from, copy->rows * copy->row_bytes);
    }
    const size_t max_pitch = stream->device->vendor.max_pitch;
    if (copy->to_pitch <= max_pitch && copy->from_pitch <= max_pitch) {
        /* A driver may refuse pitches that it did not choose, or a last row that is not padded to the pitch. */
        const vendor_result result = vendor_copy_rows(stream->handle, copy, to_host, from_host);
        if (!gpu_is(result, VENDOR_INVALID_VALUE)) {
            return result;
        }
    }
    for (size_t row = 0; row < copy->rows; row++) {
        VENDOR_TRY(vendor_copy(stream->handle, (char *)copy->to + row * copy->to_pitch,
                               (const char *)copy->from + row * copy->from_pitch, copy->row_bytes));
    }
    return 0;
}

static vendor_result copy_in_order(rq_stream *stream, const rq_memory_copy *copy)
{
    rq_memory_kind to = RQ_MEMORY_ORDINARY, from = RQ_MEMORY_ORDINARY;
    VENDOR_TRY(vendor_pointer_kind(copy->to, &to));
    VENDOR_TRY(vendor_pointer_kind(copy->from, &from));

    if (is_on_host(to) && is_on_host(from)) {
        VENDOR_TRY(gpu_take_turn(stream));
        copy_on_host(copy);
        return 0;
    }
    if (from == RQ_MEMORY_ORDINARY) {
        VENDOR_TRY(gpu_take_turn(stream));
    } else if (to == RQ_MEMORY_ORDINARY) {
        VENDOR_TRY(gpu_check_not_captured(stream));
    }
    return copy_in_driver(stream, copy, is_on_host(to), is_on_host(from));
}

rq_status gpu_copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    const vendor_result result = ON_DEVICE(stream->device, copy_in_order(stream, copy));
    if (result != 0) {
        return gpu_fail(result, error, "copy %zu bytes from %p to %p", copy->rows * copy->row_bytes, copy->from,
                        copy->to);
    }
    return RQ_OK;
}

static vendor_result fill_in_order(rq_stream *stream, void *to, uint8_t byte, size_t bytes)
{
    rq_memory_kind kind = RQ_MEMORY_ORDINARY;
    VENDOR_TRY(vendor_pointer_kind(to, &kind));
    if (kind != RQ_MEMORY_ORDINARY) {
        return vendor_fill(stream->handle, to, byte, bytes);
    }
    VENDOR_TRY(gpu_take_turn(stream));
    memset(to, byte, bytes);
    return 0;
}

rq_status gpu_fill_memory(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error)
{
    const vendor_result result = ON_DEVICE(stream->device, fill_in_order(stream, to, byte, bytes));
    return result == 0 ? RQ_OK : gpu_fail(result, error, "fill %zu bytes at %p", bytes, to);
}
