/* Reduction buffers. The launching thread folds the partials itself, so there is no ticket and nothing to wait for. */
#include "host.h"

struct rq_reduce_memory {
    unsigned char *value, *partials;
    size_t value_size, value_capacity, partials_capacity;
    int32_t grid_size;
};

rq_status host_create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    (void)stream;
    rq_reduce_memory *memory = calloc(1, sizeof *memory);
    if (!memory) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a reduction");
    }
    *out = memory;
    return RQ_OK;
}

static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    if (value_size != memory->value_size) {
        RQ_TRY(host_reserve(&memory->value, &memory->value_capacity, value_size, error));
        memory->value_size = value_size;
        memory->grid_size = 0;
    }
    if (value_size > 0) {
        memcpy(memory->value, identity, value_size);
    }
    return RQ_OK;
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t grid_size, rq_error *error)
{
    RQ_TRY(host_reserve(&memory->partials, &memory->partials_capacity, (size_t)grid_size * memory->value_size, error));
    memory->grid_size = grid_size;
    return RQ_OK;
}

static int32_t grid_size(const rq_reduce_memory *memory)
{
    return memory->grid_size;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    return (rq_grid_memory_info){
        .partials = memory->partials, .device_value = memory->value, .host_value = memory->value};
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    (void)memory, (void)error;
    return RQ_OK;
}

static void release_reduce_memory(rq_reduce_memory *memory)
{
    free(memory->partials);
    free(memory->value);
    free(memory);
}

const IReduceMemory host_reduce_memory_table = {
    .size = sizeof host_reduce_memory_table,
    .allocate_data = allocate_data,
    .set_grid_size_and_allocate = set_grid_size_and_allocate,
    .grid_size = grid_size,
    .grid_memory_info = grid_memory_info,
    .copy_value_from_device = copy_value_from_device,
    .release = release_reduce_memory,
};
