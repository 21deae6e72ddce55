/* The host backend: its factory and its one device. */
#include "cgroup.h"
#include "cpus.h"
#include "host.h"
#include "team.h"

const rq_core_services *host_core;
static rq_device the_device;
static atomic_bool is_open;

static rq_status count_devices(int32_t *count, rq_error *error)
{
    (void)error;
    *count = 1;
    return RQ_OK;
}

static void read_processor_name(char *name, size_t size)
{
    snprintf(name, size, "CPU");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file) {
        return;
    }
    char line[256], model[200];
    while (fgets(line, sizeof line, file) && line[0] != '\n') {
        if (sscanf(line, "model name : %199[^\n]", model) == 1) {
            snprintf(name, size, "%s", model);
            break;
        }
    }
    fclose(file);
}

/* Once the device is open, its threads and its target are settled for the process. */
static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    const char *target = NULL;
    if (is_open) {
        target = the_device.target;
        info->multiprocessors = team_threads();
    } else {
        RQ_TRY(rq_host_choose_target(host_core, &target, error));
        info->multiprocessors = cpus_share(host_core).threads;
    }
    info->index = index;
    info->wave_size = 1;
    info->max_threads_per_block = RQ_MAX_THREADS_PER_BLOCK;
    info->max_shared_memory = HOST_MAX_SHARED_MEMORY;
    info->cooperative = true;
    info->total_memory = cgroup_own_memory().total;
    read_processor_name(info->name, sizeof info->name);
    snprintf(info->target, sizeof info->target, "%s", target);
    return RQ_OK;
}

static rq_status open_device(int32_t index, rq_device **out, rq_error *error)
{
    (void)index;
    RQ_TRY(rq_host_choose_target(host_core, &the_device.target, error));
    the_device.total_memory = cgroup_own_memory().total;

    const cpu_share share = cpus_share(host_core);
    RQ_TRY(team_open(host_core, &share, error));
    host_core->log(RQ_LOG_INFO, "host: %s code on %d threads, by %s", the_device.target, share.threads, share.reason);
    is_open = true;
    *out = &the_device;
    return RQ_OK;
}

static IRunnerRuntime runtime = {
    .abi_version = RQ_PLUGIN_ABI_VERSION,
    .size = sizeof runtime,
    .name = "host",
    .score = 10,
    .stream = &host_stream_table,
    .reduce_memory = &host_reduce_memory_table,
    .count_devices = count_devices,
    .describe_device = describe_device,
    .open_device = open_device,
    .allocate = host_allocate,
    .deallocate = host_deallocate,
    .free_memory = host_free_memory,
    .rank_image = host_rank_image,
    .load_module = host_load_module,
    .find_kernel = host_find_kernel,
    .occupancy = host_occupancy,
    .plan_launch = rq_host_plan_launch,
    .create_stream = host_create_stream,
    .create_reduce_memory = host_create_reduce_memory,
    .other_names = (const char *const[]){"cpu", NULL},
    .features = RQ_ALL_FEATURES,
};

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    host_core = core;
    runtime.limit_memory = host_has_address_sanitizer() ? host_limit_memory : NULL;
    return &runtime;
}
