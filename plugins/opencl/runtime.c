/* The opencl plugin's table, and its open devices. */
#include "compile.h"
#include "opencl.h"

#include <string.h>

/* The compiler opens devices too, so they are kept here as well as in the core. */
static pthread_mutex_t opening_lock = PTHREAD_MUTEX_INITIALIZER;
static rq_device *open_devices[MAX_DEVICES];

static void finish_cpus(void)
{
    for (size_t k = 0; k < MAX_DEVICES; k++) {
        if (open_devices[k] && !open_devices[k]->facts->is_gpu) {
            stream_finish_all(open_devices[k]);
        }
    }
}

static cl_int bind_unified(rq_device *device)
{
    unified_functions *table = &device->unified;
    const library_symbol symbols[] = {UNIFIED_FUNCTIONS(LIBRARY_DECLARED_SYMBOL)};
    for (size_t k = 0; k < COUNT_OF(symbols); k++) {
        void *function = cl.clGetExtensionFunctionAddressForPlatform(device->facts->platform, symbols[k].name);
        if (!function) {
            return CL_INVALID_PLATFORM;
        }
        memcpy(symbols[k].pointer, &function, sizeof function);
    }
    return CL_SUCCESS;
}

static cl_int start_device(rq_device *device)
{
    const device_facts *facts = device->facts;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)facts->platform, 0};
    cl_int result = facts->memory == MEMORY_UNIFIED ? bind_unified(device) : CL_SUCCESS;
    if (result == CL_SUCCESS) {
        device->context = cl.clCreateContext(properties, 1, &facts->id, NULL, NULL, &result);
    }
    if (result == CL_SUCCESS && facts->memory == MEMORY_MAPPED) {
        device->mapper = cl.clCreateCommandQueueWithProperties(device->context, facts->id, NULL, &result);
    }
    return result;
}

static rq_status open_new(int32_t index, rq_error *error)
{
    rq_device *device = malloc(sizeof *device);
    if (device) {
        *device = (rq_device){devices_at(index), .lock = PTHREAD_MUTEX_INITIALIZER, .changes = 1};
    }
    rq_status status = driver_check(device ? start_device(device) : CL_OUT_OF_HOST_MEMORY, "open the device", error);
    if (status == RQ_OK && device->facts->memory == MEMORY_FINE_GRAINED) { /* See list_for_kernel. */
        status = memory_allocate(device, RQ_MEMORY_DEVICE, 1, &(void *){NULL}, error);
    }
    if (status != RQ_OK) {
        if (device && device->context) {
            cl.clReleaseContext(device->context);
        }
        free(device);
        return status;
    }
    open_devices[index] = device;
    driver_close_at_exit();
    if (!device->facts->is_gpu) {
        driver_needs_rest(finish_cpus);
    }
    return RQ_OK;
}

rq_status device_open(int32_t index, rq_device **out, rq_error *error)
{
    USE_DRIVER(error);
    pthread_mutex_lock(&opening_lock);
    const rq_status status = open_devices[index] ? RQ_OK : open_new(index, error);
    *out = open_devices[index];
    pthread_mutex_unlock(&opening_lock);
    return status;
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static const IRunnerRuntime runtime = {
        .abi_version = RQ_PLUGIN_ABI_VERSION,
        .size = sizeof runtime,
        .name = "opencl",
        .score = 50,
        .flags = RQ_RUNTIME_FREE_WAITS,
        .stream = &stream_table,
        .event = &event_table,
        .reduce_memory = &reduce_memory_table,
        .count_devices = devices_count,
        .describe_device = devices_describe,
        .open_device = device_open,
        .vendor_library = driver_library,
        .allocate = memory_allocate,
        .deallocate = memory_deallocate,
        .pointer_kind = memory_kind_of,
        .compile = compile_module,
        .compiler_identity = compile_identity,
        .rank_image = module_rank_image,
        .load_module = module_load,
        .find_kernel = module_find_kernel,
        .occupancy = launch_occupancy,
        .plan_launch = launch_plan,
        .create_stream = stream_create,
        .wrap_stream = stream_wrap,
        .create_event = event_create,
        .create_reduce_memory = reduce_memory_create,
        .features = RQ_ALL_FEATURES,
        .count_devices_for_auto = devices_count_for_auto,
    };
    opencl_core = core;
    return &runtime;
}
