/* The slot for the results that the host waits for. Each launch gets its partials when it runs: see kernel_run. */
#include "schedule.h"
#include "tables.h"

#include <string.h>

struct rq_reduce_memory {
    rq_stream *stream;
    void *slot;
    size_t capacity, value_size;
    int32_t grid_size;
};

rq_status reduce_memory_create(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    *out = calloc(1, sizeof **out);
    if (!*out) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a reduction");
    }
    (*out)->stream = stream;
    return RQ_OK;
}

/* A launch that writes the slot has been waited for by now, so the slot can move. */
static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    if (value_size > memory->capacity) {
        void *slot;
        if (posix_memalign(&slot, RQ_MAX_ALIGNMENT, value_size) != 0) {
            return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for %zu bytes of results", value_size);
        }
        free(memory->slot);
        memory->slot = slot;
        memory->capacity = value_size;
    }
    if (value_size != memory->value_size) {
        memory->value_size = value_size;
        memory->grid_size = 0;
    }
    if (value_size) {
        memcpy(memory->slot, identity, value_size);
    }
    return RQ_OK;
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t grid_size, rq_error *error)
{
    (void)error;
    memory->grid_size = grid_size;
    return RQ_OK;
}

static int32_t get_grid_size(const rq_reduce_memory *memory)
{
    return memory->grid_size;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    return (rq_grid_memory_info){.device_value = memory->slot, .host_value = memory->slot};
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    return schedule_barrier(memory->stream, error);
}

static void release_reduce_memory(rq_reduce_memory *memory)
{
    free(memory->slot);
    free(memory);
}

const IReduceMemory reduce_memory_table = {
    .size = sizeof reduce_memory_table,
    .allocate_data = allocate_data,
    .set_grid_size_and_allocate = set_grid_size_and_allocate,
    .grid_size = get_grid_size,
    .grid_memory_info = grid_memory_info,
    .copy_value_from_device = copy_value_from_device,
    .release = release_reduce_memory,
};
