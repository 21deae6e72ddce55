/* Launches: checking one, choosing its code, and planning its grid. Every launch takes this path. */
#include "arguments.h"
#include "load_ahead.h"
#include "module/module.h"
#include "queue.h"

#include <inttypes.h>
#include <string.h>

static rq_status check_reserved(const int32_t reserved[8], const char *type, rq_error *error)
{
    int32_t bits = 0;
    for (size_t k = 0; k < 8; k++) {
        bits |= reserved[k];
    }
    return bits ? invalid_argument(error, "the reserved members of its %s are not zero: start from a zeroed one", type)
                : RQ_OK;
}

static rq_status check_threads(int32_t threads, int32_t least, int32_t most, rq_error *error)
{
    if (threads < least || threads > most) {
        return invalid_argument(error, "%d threads for each block is out of range: use from %d to %d", threads, least,
                                most);
    }
    return RQ_OK;
}

/* A loop kernel with RQ_THREADS may leave the size to that. */
static rq_status heed_declared_threads(const struct loaded_kernel *kernel, int32_t *threads, rq_error *error)
{
    const int32_t declared = kernel->details->threads;
    if (declared > 0 && *threads != declared && (*threads != 0 || kernel->info->rank == 0)) {
        return invalid_argument(error,
                                "it is declared with RQ_THREADS(%d), and cannot run with %d threads for each block",
                                declared, *threads);
    }
    *threads = declared > 0 ? declared : *threads;
    return RQ_OK;
}

static void begin_launch(const struct loaded_kernel *kernel, rq_launch *launch)
{
    /* Member by member: compilers clear a struct of this size with an instruction that is slow to start. */
    launch->info = kernel->info;
    launch->kernel = kernel->handle;
    launch->count = 0;
    memset(launch->begin, 0, sizeof launch->begin);
    memset(launch->extent, 0, sizeof launch->extent);
    launch->shared_memory_size = 0;
    launch->cooperative = launch->host_waits = false;
    launch->grid = (rq_grid){0};
    launch->arguments = launch->reduce_memory = NULL;
    launch->grid_memory = (rq_grid_memory_info){0};
}

static rq_status shape_loop(const struct device *device, const struct loaded_kernel *kernel, const rq_range *range,
                            rq_launch *launch, rq_error *error)
{
    const int32_t rank = launch->info->rank;
    if (rank == 0) {
        return invalid_argument(error, "it is a block kernel, which takes an rq_launch_args and not a range");
    }
    if (range->rank != rank) {
        return invalid_argument(error, "it has rank %d, but the range has rank %d: use rq_range%d%s", rank, range->rank,
                                rank, rank > range->rank ? ", or make a size after the indices an int64_t" : "");
    }
    RQ_TRY(check_reserved(range->reserved, "rq_range", error));
    RQ_TRY(check_threads(range->threads_per_block, 0, device->info.max_threads_per_block, error));
    launch->threads_per_block = range->threads_per_block;
    RQ_TRY(heed_declared_threads(kernel, &launch->threads_per_block, error));
    for (int32_t d = 0; d < rank; d++) {
        if (range->end[d] <= range->begin[d]) {
            return RQ_OK;
        }
    }
    launch->count = 1;
    for (int32_t d = 0; d < RQ_MAX_RANK; d++) {
        launch->extent[d] = 1;
    }
    for (int32_t d = 0; d < rank; d++) {
        launch->begin[d] = range->begin[d];
        if (__builtin_sub_overflow(range->end[d], range->begin[d], &launch->extent[d]) ||
            __builtin_mul_overflow(launch->count, launch->extent[d], &launch->count)) {
            return invalid_argument(error, "the range's count overflows: it has more than %" PRId64 " iterations",
                                    INT64_MAX);
        }
    }
    return RQ_OK;
}

static rq_status shape_cooperative(const struct device *device, const rq_occupancy *limits, rq_launch *launch,
                                   rq_error *error)
{
    if (!device->info.cooperative) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "this device runs no cooperative launches");
    }
    launch->cooperative = true;
    launch->count = launch->count ? launch->count : limits->max_cooperative_blocks;
    if (launch->count == 0 || launch->count > limits->max_cooperative_blocks) {
        return invalid_argument(
            error,
            "a cooperative grid of %" PRId64
            " blocks is too large: %d such blocks run at once, and asking for 0 takes as many as fit",
            launch->count, limits->max_cooperative_blocks);
    }
    return RQ_OK;
}

/* `local_bytes` is what the RQ_LOCAL arguments need. */
static rq_status shape_blocks(const struct device *device, const struct loaded_kernel *kernel,
                              const rq_launch_args *args, uint64_t local_bytes, rq_launch *launch, rq_occupancy *limits,
                              rq_error *error)
{
    RQ_TRY(check_reserved(args->reserved, "rq_launch_args", error));
    if (args->blocks_per_grid < 0 || args->shared_memory_size < 0) {
        return invalid_argument(error, "it has %d blocks and %d bytes of shared memory, and neither may be negative",
                                args->blocks_per_grid, args->shared_memory_size);
    }
    const uint64_t shared =
        local_bytes > (uint64_t)args->shared_memory_size ? local_bytes : (uint64_t)args->shared_memory_size;
    launch->count = args->blocks_per_grid;
    launch->threads_per_block = args->threads_per_block;
    RQ_TRY(heed_declared_threads(kernel, &launch->threads_per_block, error));
    launch->shared_memory_size = shared < INT32_MAX ? (int32_t)shared : INT32_MAX;
    RQ_TRY(device_occupancy(device, launch->kernel, args->threads_per_block > 0 ? args->threads_per_block : 1,
                            launch->shared_memory_size, limits, error));
    RQ_TRY(check_threads(args->threads_per_block, 1, limits->max_threads_per_block, error));
    if (shared > (uint64_t)limits->max_shared_memory) {
        return invalid_argument(error,
                                "it needs %" PRIu64 " bytes of shared memory for each block, and the limit is %d",
                                shared, limits->max_shared_memory);
    }
    return args->cooperative ? shape_cooperative(device, limits, launch, error) : RQ_OK;
}

static rq_status check_block_kernel(const rq_kernel_info *info, rq_error *error)
{
    return info->rank == 0 ? RQ_OK
                           : invalid_argument(error, "it is a loop kernel of rank %d, which takes a range", info->rank);
}

/* Takes a range or, if that is NULL, a grid. */
static rq_status prepare_launch(rq_runner *runner, const struct loaded_kernel *kernel, const rq_range *range,
                                const rq_launch_args *args, const void *const *arguments,
                                struct launch_command *command, rq_error *error)
{
    rq_launch *launch = &command->launch;
    uint64_t local_bytes = 0;
    if (!range && !args) {
        return invalid_argument(error, "its range or grid is NULL");
    }
    if (range) {
        RQ_TRY(shape_loop(runner->device, kernel, range, launch, error));
    } else {
        RQ_TRY(check_block_kernel(launch->info, error));
    }
    RQ_TRY(pack_arguments(runner, arguments, command, &local_bytes, error));
    if (!range) {
        rq_occupancy limits;
        RQ_TRY(shape_blocks(runner->device, kernel, args, local_bytes, launch, &limits, error));
    }
    if ((launch->info->flags & RQ_KERNEL_USES_GRID_BARRIER) && !launch->cooperative) {
        return invalid_argument(
            error,
            "it uses rq_grid_barrier, which needs a cooperative launch: set `cooperative` in its rq_launch_args");
    }
    return RQ_OK;
}

static inline rq_status find_loaded_kernel(rq_runner *runner, const rq_kernel *handle, const struct loaded_kernel **out,
                                           rq_error *error)
{
    *out = module_known_kernel(runner->device, handle);
    if (*out) {
        return RQ_OK;
    }
    load_ahead_with_kernel(runner, handle);
    rq_status status = module_load_kernel(runner->device, &runner->settings, handle, out, error);
    if (pool_makes_room(&runner->pool, status)) {
        status = module_load_kernel(runner->device, &runner->settings, handle, out, error);
    }
    return status;
}

static rq_status in_kernel(const struct loaded_kernel *kernel, rq_status status, rq_error *error)
{
    if (status != RQ_OK) {
        error_prefix(error, "kernel %s", kernel->info->name);
    }
    return status;
}

/*
 * Gives a planned launch the best code for its arguments, unless that cannot run it. The grid is planned anew, but
 * hooks keep the workers that rq_plan_loop or rq_plan_blocks may have promised them.
 */
static void specialize(rq_runner *runner, const rq_kernel *handle, rq_launch *launch)
{
    const struct device *device = runner->device;
    rq_launch variant = *launch;
    variant.kernel = module_choose_variant(device, &runner->settings, handle, launch->arguments);
    if (variant.kernel == launch->kernel) {
        return;
    }
    if (!rq_has_own_hooks(launch->info)) {
        variant.grid = device->runtime->plan_launch(&variant);
    }
    const int32_t threads = launch->info->rank > 0 ? variant.grid.threads_per_block : launch->threads_per_block;
    rq_occupancy limits;
    rq_error ignored;
    if (device_occupancy(device, variant.kernel, threads, launch->shared_memory_size, &limits, &ignored) == RQ_OK &&
        limits.blocks_per_multiprocessor > 0 &&
        (!launch->cooperative || launch->count <= limits.max_cooperative_blocks)) {
        *launch = variant;
    }
}

static rq_status run_kernel(rq_queue *queue, const rq_kernel *handle, const rq_range *range, const rq_launch_args *args,
                            const void *const *arguments, rq_error *error)
{
    rq_runner *runner = queue->runner;
    const struct loaded_kernel *kernel = NULL;
    RQ_TRY(find_loaded_kernel(runner, handle, &kernel, error));
    const rq_kernel_info *info = kernel->info;

    struct packed_arguments packed;
    struct command command;
    rq_launch *launch = &command.kernel.launch;
    command.name = info->name;
    command.waits = (info->flags & RQ_KERNEL_NEEDS_BARRIER) != 0;
    command.kernel.loaded = kernel;
    command.kernel.parts = NULL;
    command.kernel.packed = &packed;
    begin_launch(kernel, launch);
    RQ_TRY(in_kernel(kernel, prepare_launch(runner, kernel, range, args, arguments, &command.kernel, error), error));

    command.kind = COMMAND_NOTHING;
    if (launch->count > 0 || info->value_size > 0 || (info->flags & RQ_KERNEL_HAS_HOOKS)) {
        command.kind = COMMAND_LAUNCH;
        launch->grid = runner->device->runtime->plan_launch(launch);
        launch->arguments = packed.bytes;
        if (kernel->details->open_variant) {
            specialize(runner, handle, launch);
        }
    }
    return queue_run(queue, &command, error);
}

rq_status rq_launch_loop(rq_queue *queue, const rq_kernel *kernel, const rq_range *range, const void *const *arguments)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    return queue_report(queue, run_kernel(queue, kernel, range, NULL, arguments, &error), &error);
}

rq_status rq_launch_blocks(rq_queue *queue, const rq_kernel *kernel, const rq_launch_args *args,
                           const void *const *arguments)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    return queue_report(queue, run_kernel(queue, kernel, NULL, args, arguments, &error), &error);
}

/* What a kernel's RQ_LOCAL variables leave of a block's shared memory. They follow the arguments, aligned. */
static int32_t room_for_arguments(const rq_kernel_info *info, int32_t limit)
{
    const int32_t left = limit - (int32_t)module_fixed_local_bytes(info);
    return left == limit ? limit : left / RQ_MAX_ALIGNMENT * RQ_MAX_ALIGNMENT;
}

static rq_status plan_kernel(rq_runner *runner, const rq_kernel *handle, const rq_range *range,
                             const rq_launch_args *args, rq_kernel_plan *out, rq_error *error)
{
    const struct device *device = runner->device;
    const struct loaded_kernel *kernel = NULL;
    RQ_TRY(find_loaded_kernel(runner, handle, &kernel, error));
    rq_launch launch;
    rq_occupancy limits;
    begin_launch(kernel, &launch);
    if (range) {
        RQ_TRY(in_kernel(kernel, shape_loop(device, kernel, range, &launch, error), error));
    } else {
        RQ_TRY(in_kernel(kernel, check_block_kernel(kernel->info, error), error));
        RQ_TRY(in_kernel(
            kernel, shape_blocks(device, kernel, args, module_fixed_local_bytes(kernel->info), &launch, &limits, error),
            error));
    }
    const rq_grid grid = device->runtime->plan_launch(&launch);
    if (range) {
        RQ_TRY(device_occupancy(device, launch.kernel, grid.threads_per_block, 0, &limits, error));
    }
    *out = (rq_kernel_plan){.workers = grid.workers,
                            .blocks = range || launch.count == 0 ? grid.blocks : (int32_t)launch.count,
                            .threads_per_block = range ? grid.threads_per_block : launch.threads_per_block,
                            .blocks_per_multiprocessor = limits.blocks_per_multiprocessor,
                            .max_cooperative_blocks = limits.max_cooperative_blocks,
                            .max_threads_per_block = limits.max_threads_per_block,
                            .max_shared_memory = room_for_arguments(kernel->info, limits.max_shared_memory)};
    return RQ_OK;
}

rq_status rq_plan_loop(rq_runner *runner, const rq_kernel *kernel, rq_range range, rq_kernel_plan *out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    return runner_report(runner, plan_kernel(runner, kernel, &range, NULL, out, &error), &error);
}

rq_status rq_plan_blocks(rq_runner *runner, const rq_kernel *kernel, rq_launch_args args, rq_kernel_plan *out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    return runner_report(runner, plan_kernel(runner, kernel, NULL, &args, out, &error), &error);
}
