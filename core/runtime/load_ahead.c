#include "load_ahead.h"

#include "module/module.h"

/* Of all the runners whose devices need it. */
static atomic_size_t queue_count;

static bool needs_loading_ahead(const rq_runner *runner)
{
    return runner->device->runtime->flags & RQ_RUNTIME_LOAD_WAITS;
}

static void load_all(const rq_runner *runner, bool has_several_queues)
{
    const struct device *device = runner->device;
    modules_load_ahead(device, &runner->settings, has_several_queues);
    if (device->runtime->load_ahead) {
        device->runtime->load_ahead(device->handle);
    }
}

void load_ahead_add_queue(const rq_runner *runner)
{
    if (!needs_loading_ahead(runner)) {
        return;
    }
    const size_t count = ++queue_count;
    if (!modules_are_in_use(runner->device)) {
        load_all(runner, count > 1);
    }
}

void load_ahead_remove_queue(const rq_runner *runner)
{
    if (needs_loading_ahead(runner)) {
        queue_count--;
    }
}

void load_ahead_with_kernel(const rq_runner *runner, const rq_kernel *kernel)
{
    if (needs_loading_ahead(runner) && !module_is_loaded(runner->device, kernel)) {
        load_all(runner, queue_count > 1);
    }
}
