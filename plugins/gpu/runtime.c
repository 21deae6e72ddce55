/* The factory of a GPU plugin. */
#include "gpu.h"

const rq_core_services *gpu_core;

static rq_status read_resources(const rq_image *image, const rq_kernel_info *kernel, rq_resources *out, rq_error *error)
{
    char *symbol = NULL;
    if (asprintf(&symbol, "runq_%s", kernel->name) < 0) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "look for the kernel %s", kernel->name);
    }
    const rq_status status = vendor_read_resources(image, symbol, out, error);
    free(symbol);
    return status;
}

static const IRunnerRuntime runtime = {
    .abi_version = RQ_PLUGIN_ABI_VERSION,
    .size = sizeof(IRunnerRuntime),
    .name = vendor_name,
    .score = 100,
    .flags = RQ_RUNTIME_FREE_WAITS | RQ_RUNTIME_LOAD_WAITS | RQ_RUNTIME_SPECIALIZES | RQ_RUNTIME_COMPILES_JOINS,
    .stream = &gpu_stream_table,
    .event = &gpu_event_table,
    .reduce_memory = &gpu_reduce_memory_table,
    .count_devices = gpu_count_devices,
    .describe_device = gpu_describe_device,
    .open_device = gpu_open_device,
    .vendor_library = gpu_vendor_library,
    .allocate = gpu_allocate,
    .deallocate = gpu_deallocate,
    .advise = gpu_advise,
    .pointer_kind = gpu_pointer_kind,
    .free_memory = gpu_free_memory,
    .targets = gpu_targets,
    .compile = gpu_compile,
    .compiler_identity = gpu_compiler_identity,
    .rank_image = gpu_rank_image,
    .load_module = gpu_load_module,
    .find_kernel = gpu_find_kernel,
    .occupancy = gpu_occupancy,
    .plan_launch = gpu_plan_launch,
    .create_stream = gpu_create_stream,
    .wrap_stream = gpu_wrap_stream,
    .create_event = gpu_create_event,
    .create_reduce_memory = gpu_create_reduce_memory,
    .push_range = vendor_push_range,
    .pop_range = vendor_pop_range,
    .algorithms = &gpu_algorithms,
    .other_names = vendor_other_names,
    .load_ahead = gpu_load_algorithms_ahead,
    .features = RQ_ALL_FEATURES,
    .read_resources = read_resources,
};

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    gpu_core = core;
    return &runtime;
}
