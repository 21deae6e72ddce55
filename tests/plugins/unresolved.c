/* A plugin that calls a function which no library defines, though not from its factory. */
#include <runq/plugin.h>

rq_status vendor_count_devices(int32_t *count);

static rq_status count_devices(int32_t *count, rq_error *error)
{
    (void)error;
    return vendor_count_devices(count);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static const IRunnerRuntime runtime = {.count_devices = count_devices};
    (void)core;
    return &runtime;
}
