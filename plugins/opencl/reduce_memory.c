/* The buffers of reductions: a ticket and partials in device memory, and a slot for results in pinned memory. */
#include "opencl.h"

#include <string.h>

enum {
    HEAD_BYTES =
        RQ_TICKET_WORDS * sizeof(uint32_t), /* For the ticket, and for the word that says that results are there. */
    LEAST_BYTES = 64 * 1024
};

typedef struct buffer {
    rq_memory_kind kind;
    char *bytes;
    size_t capacity;
} buffer;

struct rq_reduce_memory {
    rq_stream *stream;
    buffer grid, slot;
    size_t value_size;
    int32_t grid_size;
};

/* Makes room for some bytes after a buffer's head, which is zero. */
static rq_status reserve(rq_stream *stream, buffer *place, size_t bytes, rq_error *error)
{
    USE_DRIVER(error);
    if (place->bytes && bytes <= place->capacity) {
        return RQ_OK;
    }
    const size_t capacity = bytes > 2 * place->capacity + LEAST_BYTES ? bytes : 2 * place->capacity + LEAST_BYTES;
    void *larger = NULL;
    RQ_TRY(place->bytes ? stream_finish(stream, error) : RQ_OK);
    RQ_TRY(memory_allocate(stream->device, place->kind, HEAD_BYTES + capacity, &larger, error));
    const rq_status status =
        place->kind == RQ_MEMORY_DEVICE ? memory_fill(stream, larger, 0, HEAD_BYTES, error) : RQ_OK;
    memory_deallocate(stream->device, place->kind, status == RQ_OK ? place->bytes : larger, 0);
    if (status == RQ_OK) {
        *place = (buffer){place->kind, larger, capacity};
    }
    return status;
}

rq_status reduce_memory_create(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    rq_reduce_memory *memory = malloc(sizeof *memory);
    RQ_TRY(driver_check(memory ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "allocate a reduction's buffers", error));
    *memory = (rq_reduce_memory){stream, .grid.kind = RQ_MEMORY_DEVICE, .slot.kind = RQ_MEMORY_PINNED};
    *out = memory;
    return RQ_OK;
}

/* No launch is writing the slot: only those that the host waits for do. */
static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    RQ_TRY(reserve(memory->stream, &memory->slot, value_size, error));
    memory->grid_size = value_size == memory->value_size ? memory->grid_size : 0;
    memory->value_size = value_size;
    memcpy(memory->slot.bytes + HEAD_BYTES, identity, value_size);
    return RQ_OK;
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t blocks, rq_error *error)
{
    RQ_TRY(reserve(memory->stream, &memory->grid, (size_t)blocks * memory->value_size, error));
    memory->grid_size = blocks;
    return RQ_OK;
}

static int32_t grid_size(const rq_reduce_memory *memory)
{
    return memory->grid_size;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    char *values = memory->slot.bytes + HEAD_BYTES;
    return (rq_grid_memory_info){memory->grid.bytes + HEAD_BYTES, (uint32_t *)(void *)memory->grid.bytes, values,
                                 values};
}

uint32_t *reduce_memory_expect(rq_reduce_memory *memory)
{
    return memset(memory->slot.bytes, 0, sizeof(uint32_t));
}

/* Another thread's barrier may have taken the report of the launch's stop. */
static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    RQ_TRY(stream_table.barrier(memory->stream, error));
    if (!*(const uint32_t *)(const void *)memory->slot.bytes) {
        return rq_fail(error, RQ_ERROR_DEVICE,
                       "the kernel left no result: it has stopped, and an earlier wait said why");
    }
    return RQ_OK;
}

static void release(rq_reduce_memory *memory)
{
    memory_deallocate(memory->stream->device, RQ_MEMORY_DEVICE, memory->grid.bytes, 0);
    memory_deallocate(memory->stream->device, RQ_MEMORY_PINNED, memory->slot.bytes, 0);
    free(memory);
}

const IReduceMemory reduce_memory_table = {
    sizeof reduce_memory_table, allocate_data, set_grid_size_and_allocate, grid_size, grid_memory_info,
    copy_value_from_device,     release};
