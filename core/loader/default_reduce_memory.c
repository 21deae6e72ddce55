#include "defaults.h"
#include "support/errors.h"

#include <string.h>

struct buffer {
    rq_memory_kind kind;
    void *start;
    size_t capacity;
};

struct rq_reduce_memory {
    const IRunnerRuntime *runtime;
    rq_device *device;
    rq_stream *stream;
    struct buffer partials, ticket, value;
    size_t value_size;
    int32_t grid_size;
};

static void free_buffer(const rq_reduce_memory *memory, const struct buffer *buffer)
{
    if (buffer->start) {
        memory->runtime->deallocate(memory->device, buffer->kind, buffer->start, buffer->capacity);
    }
}

/* Buffers only grow, and by doubling, so that a steady loop never allocates. */
static rq_status grow_default_buffer(const rq_reduce_memory *memory, struct buffer *buffer, size_t needed,
                                     rq_error *error)
{
    if (needed <= buffer->capacity) {
        return RQ_OK;
    }
    if (buffer->start) {
        RQ_TRY(memory->runtime->stream->barrier(memory->stream, error));
    }
    struct buffer larger = {buffer->kind, NULL, needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity};
    RQ_TRY(memory->runtime->allocate(memory->device, larger.kind, larger.capacity, &larger.start, error));
    const struct buffer smaller = *buffer;
    *buffer = larger; /* First, so that a child that another thread forks never finds a freed buffer here. */
    free_buffer(memory, &smaller);
    return RQ_OK;
}

static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    RQ_TRY(grow_default_buffer(memory, &memory->value, value_size, error));
    if (value_size > 0) { /* No launch is writing it: only those that the host waits for do. */
        memcpy(memory->value.start, identity, value_size);
    }
    memory->grid_size = value_size == memory->value_size ? memory->grid_size : 0;
    memory->value_size = value_size;
    return RQ_OK;
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t blocks, rq_error *error)
{
    RQ_TRY(grow_default_buffer(memory, &memory->partials, (size_t)blocks * memory->value_size, error));
    memory->grid_size = blocks;
    return RQ_OK;
}

static int32_t grid_size(const rq_reduce_memory *memory)
{
    return memory->grid_size;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    return (rq_grid_memory_info){memory->partials.start, memory->ticket.start, memory->value.start,
                                 memory->value.start};
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    return memory->runtime->stream->barrier(memory->stream, error);
}

static void release_default_memory(rq_reduce_memory *memory)
{
    free_buffer(memory, &memory->value);
    free_buffer(memory, &memory->ticket);
    free_buffer(memory, &memory->partials);
    free(memory);
}

const IReduceMemory default_reduce_memory = {
    sizeof default_reduce_memory, allocate_data,         set_grid_size_and_allocate, grid_size, grid_memory_info,
    copy_value_from_device,       release_default_memory};

static rq_status create_ticket(rq_reduce_memory *memory, rq_error *error)
{
    static const uint32_t zeros[RQ_TICKET_WORDS];
    RQ_TRY(grow_default_buffer(memory, &memory->ticket, sizeof zeros, error));
    const rq_memory_copy copy = {memory->ticket.start, zeros, sizeof zeros, 1, sizeof zeros, sizeof zeros};
    return memory->runtime->stream->copy_memory(memory->stream, &copy, error);
}

rq_status default_reduce_memory_create(const IRunnerRuntime *runtime, rq_device *device, rq_stream *stream,
                                       rq_reduce_memory **out, rq_error *error)
{
    rq_reduce_memory *memory = malloc(sizeof *memory);
    if (!memory) {
        return out_of_memory(error, "a reduction");
    }
    *memory = (rq_reduce_memory){.runtime = runtime,
                                 .device = device,
                                 .stream = stream,
                                 .partials.kind = RQ_MEMORY_DEVICE,
                                 .ticket.kind = RQ_MEMORY_DEVICE,
                                 .value.kind = RQ_MEMORY_PINNED};
    const rq_status status = create_ticket(memory, error);
    if (status != RQ_OK) {
        release_default_memory(memory);
        return status;
    }
    *out = memory;
    return RQ_OK;
}
