/* Chooses a launch's grid, and starts it as device/launch.h says. */
#include "opencl.h"

#include <string.h>

enum {
    GPU_THREADS = 256,
    CPU_THREADS = 64,
    GPU_RESIDENT_THREADS = 2048, /* On each multiprocessor: OpenCL does not tell. */
    CPU_BLOCKS = 1024 /* For each of its threads, so that a block's share of a long loop stays in the cache. */
};

static uint64_t at_most(uint64_t count, uint64_t limit)
{
    return count < limit ? count : limit;
}

static int32_t resident_blocks(const rq_device_kernel *kernel, int32_t threads)
{
    return kernel->device->facts->is_gpu ? GPU_RESIDENT_THREADS / (threads < 64 ? 64 : threads) : 1;
}

rq_status launch_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                           rq_occupancy *out, rq_error *error)
{
    (void)error;
    const bool fits =
        threads_per_block <= kernel->max_threads_per_block && shared_memory_size <= kernel->max_shared_memory;
    *out = (rq_occupancy){kernel->max_threads_per_block, kernel->max_shared_memory,
                          .blocks_per_multiprocessor = fits ? resident_blocks(kernel, threads_per_block) : 0};
    return RQ_OK;
}

/* Each worker pays once for its hooks and its reducers, so those have only as many as keep the device busy. */
static uint64_t most_blocks(const rq_launch *launch, int32_t threads)
{
    const rq_kernel_info *info = launch->info;
    const device_facts *facts = launch->kernel->device->facts;
    const uint64_t multiprocessors = (uint64_t)facts->info.multiprocessors;
    if (info->value_size == 0 && !rq_has_own_hooks(info)) {
        return INT32_MAX / (uint64_t)threads;
    }
    if (info->value_size > sizeof(rq_exact) * 2) {
        return multiprocessors;
    }
    return multiprocessors * (facts->is_gpu ? (uint64_t)resident_blocks(launch->kernel, threads) : CPU_BLOCKS);
}

/* The iterations or blocks for each of the grid's blocks. Unrolling pays once the device is full without it. */
static uint64_t share_of_block(const rq_launch *launch, int32_t threads)
{
    const device_facts *facts = launch->kernel->device->facts;
    const bool unrolls = facts->is_gpu && launch->kernel->needs.is_light &&
                         launch->count > (rq_index)facts->info.multiprocessors * GPU_RESIDENT_THREADS;
    return launch->info->rank == 0 ? 1 : (uint64_t)threads * (unrolls ? RQ_OPENCL_UNROLL : 1);
}

rq_grid launch_plan(const rq_launch *launch)
{
    const rq_device_kernel *kernel = launch->kernel;
    const int32_t usual = kernel->device->facts->is_gpu ? GPU_THREADS : CPU_THREADS;
    const int32_t wanted = launch->threads_per_block > 0 ? launch->threads_per_block : usual;
    const int32_t threads = wanted < kernel->max_threads_per_block ? wanted : kernel->max_threads_per_block;
    const uint64_t each = share_of_block(launch, threads);
    const uint64_t blocks =
        launch->count > 0 ? at_most(((uint64_t)launch->count - 1) / each + 1, most_blocks(launch, threads)) : 1;
    return (rq_grid){(int32_t)blocks, threads, (rq_index)blocks * threads};
}

/* ---- Starting it ---- */

static rq_opencl_launch describe(const rq_launch *launch)
{
    rq_opencl_launch described = {.count = (uint64_t)launch->count,
                                  .partials = (uintptr_t)launch->grid_memory.partials,
                                  .ticket = (uintptr_t)launch->grid_memory.ticket,
                                  .name = (uintptr_t)launch->info->name};
    memcpy(described.begin, launch->begin, sizeof described.begin);
    memcpy(described.extent, launch->extent, sizeof described.extent);
    described.arrived = launch->host_waits ? (uintptr_t)reduce_memory_expect(launch->reduce_memory) : 0;
    return described;
}

/* Needs the device's lock. */
static cl_int enqueue(rq_stream *stream, const rq_launch *launch, const rq_opencl_launch *described, const void *words,
                      cl_mem spilled)
{
    rq_device_kernel *kernel = launch->kernel;
    const size_t threads = (size_t)launch->grid.threads_per_block,
                 workers = described->gathers ? threads : (size_t)launch->grid.workers;
    const struct {
        size_t size;
        const void *value;
    } given[] = {{sizeof *described, described},
                 {sizeof(uint64_t) * RQ_OPENCL_WORDS(launch->info->argument_size), words},
                 {sizeof(cl_mem), &spilled},
                 {launch->shared_memory_size > 0 ? (size_t)launch->shared_memory_size : 1, NULL}};
    cl_int result = memory_show_to_kernel(stream->device, kernel->handle, &kernel->known_memory);
    for (cl_uint k = 0; k < COUNT_OF(given) && result == CL_SUCCESS; k++) {
        result = cl.clSetKernelArg(kernel->handle, k, given[k].size, given[k].value);
    }
    return result == CL_SUCCESS
               ? cl.clEnqueueNDRangeKernel(stream->queue, kernel->handle, 1, NULL, &workers, &threads, 0, NULL, NULL)
               : result;
}

static cl_int start(rq_stream *stream, const rq_launch *launch, rq_opencl_launch described)
{
    const size_t bytes = launch->info->argument_size;
    uint64_t words[RQ_MAX_ARGUMENT_BYTES / sizeof(uint64_t)];
    words[bytes > 0 ? (bytes - 1) / sizeof *words : 0] = 0;
    memcpy(words, launch->arguments, bytes);
    cl_int result = CL_SUCCESS;
    cl_mem spilled =
        RQ_OPENCL_SPILLS(bytes)
            ? cl.clCreateBuffer(stream->device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, words, &result)
            : NULL;
    if (result == CL_SUCCESS) {
        pthread_mutex_lock(&stream->device->lock);
        result = enqueue(stream, launch, &described, words, spilled);
        if (result == CL_SUCCESS && launch->info->value_size > 0 && launch->grid.blocks > 1) {
            described.count = 0;
            described.gathers = (uint64_t)launch->grid.blocks;
            result = enqueue(stream, launch, &described, words, spilled);
        }
        pthread_mutex_unlock(&stream->device->lock);
    }
    if (spilled) {
        cl.clReleaseMemObject(spilled);
    }
    return result == CL_SUCCESS ? cl.clFlush(stream->queue) : result;
}

rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    USE_DRIVER(error);
    const kernel_needs *needs = &launch->kernel->needs;
    rq_opencl_launch described = describe(launch);
    RQ_TRY(needs->stops ? stops_expect(stream, &described, error) : RQ_OK);
    RQ_TRY(needs->prints ? printing_begin(stream, &described, error) : RQ_OK);
    RQ_TRY(driver_check(start(stream, launch, described), "launch a kernel", error));
    RQ_TRY(needs->stops ? stops_watch_launch(stream, error) : RQ_OK);
    return needs->prints ? printing_end(stream, launch->info->name, error) : RQ_OK;
}
