/* Modules, kernels and launches. A launch allocates nothing, and after the first makes no query of the driver. */
#include "gpu.h"

#include <string.h>

struct rq_device_module {
    rq_device *device;
    vendor_module *handle;
    uint32_t layout_version;
};

/* One remembered answer about occupancy: the question in the upper bits, and the blocks in the lower ones. */
enum {
    ANSWER_BITS = 16,
    REMEMBERED_ANSWERS = 16
};

/* Of a thread's stack: the most that a GPU allows, and what is enough to be why a launch runs out of memory. */
enum {
    MAX_STACK_SIZE = 511 << 10,
    LARGE_STACK_SIZE = 1 << 10
};

struct rq_device_kernel {
    rq_device *device;
    vendor_kernel *handle;
    rq_gpu_limits limits;
    int32_t stack_size;
    bool overlaps;                         /* It waits for the kernel before it, so the stream need not. */
    _Atomic int32_t allowed_shared_memory; /* The driver's default, until a launch needs more. */
    _Atomic uint64_t answers[REMEMBERED_ANSWERS];
};

int32_t gpu_rank_image(rq_device *device, const rq_image *image)
{
    if (strcmp(image->backend, vendor_name) != 0 || image->layout_version < 1 ||
        image->layout_version > RQ_GPU_LAYOUT_VERSION) {
        return 0;
    }
    return vendor_rank_image(device->info.target, image);
}

rq_status gpu_load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    rq_device_module *module = calloc(1, sizeof *module);
    const vendor_result result =
        module ? ON_DEVICE(device, vendor_load_module(image->data, &module->handle)) : GPU_NO_HOST_MEMORY;
    if (result != 0) {
        free(module);
        return gpu_fail(result, error, "load the %s image on a %s device with %s", image->target, device->info.target,
                        gpu_vendor_library());
    }
    module->device = device;
    module->layout_version = image->layout_version;
    *out = module;
    return RQ_OK;
}

/* Opts in to all that the kernel can have, so that it happens once, and two threads at once do no harm. */
static vendor_result allow_shared_memory(rq_device_kernel *kernel, int32_t bytes)
{
    if (bytes > atomic_load_explicit(&kernel->allowed_shared_memory, memory_order_acquire)) {
        VENDOR_TRY(vendor_allow_shared_memory(kernel->handle, kernel->limits.shared_memory));
        atomic_store_explicit(&kernel->allowed_shared_memory, kernel->limits.shared_memory, memory_order_release);
    }
    return 0;
}

static int32_t smaller(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static vendor_result look_up(rq_device_module *module, const char *symbol, rq_device_kernel *kernel)
{
    const rq_device_info *device = &module->device->info;
    vendor_kernel_info found = {0};
    VENDOR_TRY(vendor_find_kernel(module->handle, symbol, &found));

    const int32_t max_threads = smaller(found.max_threads_per_block, device->max_threads_per_block);
    const int32_t usual_threads = smaller(RQ_GPU_THREADS, max_threads);
    int blocks = 0;
    VENDOR_TRY(vendor_occupancy(found.handle, usual_threads, 0, &blocks));

    /* The dynamic shared memory follows the static, at the next aligned address. */
    const int32_t taken = (found.static_shared_memory + RQ_MAX_ALIGNMENT - 1) / RQ_MAX_ALIGNMENT * RQ_MAX_ALIGNMENT;
    kernel->device = module->device;
    kernel->handle = found.handle;
    kernel->limits = (rq_gpu_limits){
        .multiprocessors = device->multiprocessors,
        .max_threads_per_block = max_threads,
        .resident_threads = blocks * usual_threads,
        .shared_memory = device->max_shared_memory - taken,
    };
    kernel->stack_size = found.stack_size;
    kernel->overlaps = found.can_overlap && module->layout_version >= RQ_GPU_FIRST_LAYOUT_WITH_OVERLAP;
    kernel->allowed_shared_memory = found.default_shared_memory;
    return 0;
}

static vendor_result prepare_to_guard(const rq_device_kernel *kernel, const rq_kernel_info *info)
{
    if (info->flags & RQ_KERNEL_RECURSES) {
        VENDOR_TRY(gpu_reserve_stack(info->name, kernel->stack_size));
    }
    return gpu_create_stop_record(kernel->device);
}

rq_status gpu_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out, rq_error *error)
{
    if (info->parameter_count >= GPU_MAX_PARAMETERS) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the kernel %s has %u parameters, and the most is %d", info->name,
                       info->parameter_count, GPU_MAX_PARAMETERS - 1);
    }
    char *symbol = NULL;
    rq_device_kernel *kernel = calloc(1, sizeof *kernel);
    vendor_result result = GPU_NO_HOST_MEMORY;
    if (kernel && asprintf(&symbol, "runq_%s", info->name) >= 0) {
        result = ON_DEVICE(module->device, look_up(module, symbol, kernel));
        free(symbol);
    }
    if (result == 0 && (info->flags & RQ_KERNEL_NEEDS_GUARD)) {
        result = ON_DEVICE(module->device, prepare_to_guard(kernel, info));
    }
    if (result != 0) {
        free(kernel);
        return gpu_fail(result, error, "load the kernel %s", info->name);
    }
    *out = kernel;
    return RQ_OK;
}

static vendor_result ask_occupancy(rq_device_kernel *kernel, int32_t threads, int32_t shared_memory_size, int *blocks)
{
    VENDOR_TRY(allow_shared_memory(kernel, shared_memory_size));
    return vendor_occupancy(kernel->handle, threads, shared_memory_size, blocks);
}

static vendor_result resident_blocks(rq_device_kernel *kernel, int32_t threads, int32_t shared_memory_size, int *blocks)
{
    const uint64_t question = (uint64_t)shared_memory_size << 16 | (uint64_t)threads;
    _Atomic uint64_t *place = &kernel->answers[(question * UINT64_C(0x9e3779b97f4a7c15) >> 56) % REMEMBERED_ANSWERS];
    const uint64_t answer = atomic_load_explicit(place, memory_order_relaxed);
    if (answer >> ANSWER_BITS == question) {
        *blocks = (uint16_t)answer;
        return 0;
    }
    VENDOR_TRY(ON_DEVICE(kernel->device, ask_occupancy(kernel, threads, shared_memory_size, blocks)));
    atomic_store_explicit(place, question << ANSWER_BITS | (uint16_t)*blocks, memory_order_relaxed);
    return 0;
}

/* A cooperative grid hangs unless all its blocks are resident, so this counts what the driver's answer leaves out. */
static int32_t surely_resident_blocks(const rq_device_kernel *kernel, int32_t blocks, int32_t threads,
                                      int32_t shared_memory_size)
{
    const vendor_device *vendor = &kernel->device->vendor;
    const rq_device_info *info = &kernel->device->info;
    if (vendor->max_cooperative_waves > 0) {
        const int32_t waves = (threads + info->wave_size - 1) / info->wave_size;
        blocks = smaller(blocks, waves < vendor->max_cooperative_waves ? vendor->max_cooperative_waves / waves : 1);
    }
    const int32_t granule = vendor->shared_memory_granule;
    const int32_t bytes = info->max_shared_memory - kernel->limits.shared_memory + shared_memory_size;
    if (granule > 0 && bytes > 0) {
        blocks = smaller(blocks, info->max_shared_memory / granule / ((bytes + granule - 1) / granule));
    }
    return blocks;
}

rq_status gpu_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                        rq_occupancy *out, rq_error *error)
{
    int blocks = 0;
    if (threads_per_block > 0 && threads_per_block <= kernel->limits.max_threads_per_block && shared_memory_size >= 0 &&
        shared_memory_size <= kernel->limits.shared_memory) {
        RQ_TRY(gpu_check(resident_blocks(kernel, threads_per_block, shared_memory_size, &blocks),
                         "ask for a kernel's occupancy", error));
    }
    int32_t cooperative_blocks = 0;
    if (blocks > 0 && kernel->device->info.cooperative) {
        cooperative_blocks = surely_resident_blocks(kernel, blocks, threads_per_block, shared_memory_size);
    }
    *out = (rq_occupancy){
        .max_threads_per_block = kernel->limits.max_threads_per_block,
        .max_shared_memory = kernel->limits.shared_memory,
        .blocks_per_multiprocessor = blocks,
        .max_cooperative_blocks = cooperative_blocks * kernel->limits.multiprocessors,
    };
    return RQ_OK;
}

rq_grid gpu_plan_launch(const rq_launch *launch)
{
    return rq_gpu_plan_launch(launch, &launch->kernel->limits);
}

/* `description` is all or the start of the entry point's first argument. */
static vendor_result issue_described(rq_stream *stream, const rq_launch *launch, rq_gpu_launch *description)
{
    if (launch->cooperative && !stream->device->vendor.captures_cooperative) {
        VENDOR_TRY(gpu_check_not_captured(stream));
    }
    VENDOR_TRY(allow_shared_memory(launch->kernel, launch->shared_memory_size));

    if (launch->host_waits) {
        description->signal = gpu_expect_signal(launch, &description->sequence);
    }
    const rq_kernel_info *info = launch->info;
    stream->parameters[0] = description;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        stream->parameters[k + 1] = (const char *)launch->arguments + info->parameters[k].offset;
    }
    description->is_backwards = rq_gpu_may_go_backwards(launch) && !stream->went_backwards;
    stream->went_backwards = description->is_backwards;
    const vendor_result result = vendor_launch(stream->handle, launch->kernel->handle, launch, launch->kernel->overlaps,
                                               (void *)stream->parameters);
    stream->parameters[0] = NULL;
    return result;
}

/* A stop would leave the ticket half counted, and the next launch takes it for zero. */
static vendor_result issue_guarded(rq_stream *stream, const rq_launch *launch, const rq_gpu_launch *description)
{
    rq_gpu_guarded_launch guarded = {*description, {stream->device->stops.record, launch->info->name, 0}};
    guarded.launch.is_guarded = true;
    if (launch->info->flags & RQ_KERNEL_RECURSES) {
        VENDOR_TRY(gpu_stack_room(launch->kernel->stack_size, &guarded.guard.stack_room));
    }

    const uint64_t past_stops = gpu_count_past_stops(stream);
    VENDOR_TRY(issue_described(stream, launch, &guarded.launch));
    gpu_watch_for_stops(stream, past_stops, gpu_check_not_captured(stream) == GPU_NOT_CAPTURABLE);
    if (launch->grid_memory.ticket) {
        return vendor_fill(stream->handle, launch->grid_memory.ticket, 0, RQ_TICKET_WORDS * sizeof(uint32_t));
    }
    return 0;
}

static vendor_result issue_launch(rq_stream *stream, const rq_launch *launch, rq_gpu_launch description)
{
    if (launch->info->flags & RQ_KERNEL_NEEDS_GUARD) {
        return ON_DEVICE(stream->device, issue_guarded(stream, launch, &description));
    }
    return ON_DEVICE_QUICKLY(stream->device, issue_described(stream, launch, &description));
}

static rq_status fail_for_stack(const rq_launch *launch, rq_status status, const char *obstacle, rq_error *error)
{
    return rq_fail(error, status,
                   "cannot launch %s: it needs %d bytes in each thread for its variables and the copies of its "
                   "reducers, and %s. Keep large arrays in allocated memory, or run on CPUs",
                   launch->info->name, launch->kernel->stack_size, obstacle);
}

static rq_status fail_launch(vendor_result result, const rq_launch *launch, rq_error *error)
{
    const char *name = launch->info->name;
    const int32_t stack_size = launch->kernel->stack_size;
    if (stack_size > MAX_STACK_SIZE) {
        rq_text obstacle = {""};
        text_append(&obstacle, "this GPU allows %d", MAX_STACK_SIZE);
        return fail_for_stack(launch, RQ_ERROR_UNSUPPORTED, obstacle.text, error);
    }
    if (stack_size > LARGE_STACK_SIZE && gpu_is(result, VENDOR_OUT_OF_MEMORY)) {
        return fail_for_stack(launch, RQ_ERROR_OUT_OF_MEMORY,
                              "the GPU has too little memory free to give that to every thread that it can hold",
                              error);
    }
    return gpu_fail(result, error, "launch %s with %d blocks of %d threads and %d bytes of shared memory", name,
                    launch->grid.blocks, launch->grid.threads_per_block, launch->shared_memory_size);
}

/* Issues the launch with the shared memory that its packed blocks and the copies of its array sums take. */
static __attribute__((noinline)) vendor_result issue_with_more_memory(rq_stream *stream, const rq_launch *launch)
{
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char arguments[RQ_MAX_ARGUMENT_BYTES];
    rq_launch whole = *launch;
    whole.arguments = memcpy(arguments, launch->arguments, launch->info->argument_size);
    whole.shared_memory_size = rq_gpu_share_memory(launch, &launch->kernel->limits, arguments);
    return issue_launch(stream, &whole, rq_gpu_describe_launch(launch));
}

rq_status gpu_launch(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    const rq_grid *grid = &launch->grid;
    const uint64_t most = stream->device->vendor.max_grid_threads;
    if ((uint64_t)grid->blocks * (uint64_t)grid->threads_per_block > most) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "cannot launch %s with %d blocks of %d threads: a grid on this device has at most %llu threads",
                       launch->info->name, grid->blocks, grid->threads_per_block, (unsigned long long)most);
    }
    const vendor_result result = launch->info->flags & (RQ_KERNEL_PACKS | RQ_KERNEL_SUMS_ARRAYS)
                                     ? issue_with_more_memory(stream, launch)
                                     : issue_launch(stream, launch, rq_gpu_describe_launch(launch));
    if (result != 0) {
        return fail_launch(result, launch, error);
    }
    return RQ_OK;
}
