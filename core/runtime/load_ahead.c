#include "load_ahead.h"

#include "module/module.h"

/* Of all the runners whose devices need it. */
static atomic_size_t queue_count;

static bool needs_loading_ahead(const rq_runner *runner)
{
    return runner->device->runtime->flags & RQ_RUNTIME_LOAD_WAITS;
}

void load_ahead_add_queue(const rq_runner *runner)
{
    if (!needs_loading_ahead(runner)) {
        return;
    }
    const size_t count = ++queue_count;
    if (!modules_are_in_use(runner->device)) {
        modules_load_ahead(runner->device, &runner->settings, count > 1);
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
        modules_load_ahead(runner->device, &runner->settings, queue_count > 1);
    }
}
