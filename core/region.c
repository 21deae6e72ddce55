/* The user's named regions. */
#include "runner.h"

static _Thread_local size_t depth;

void rq_region_begin(rq_runner *runner, const char *name)
{
    rq_error error;
    if (!api_proceeds(API_ENTER(runner, &error))) {
        return;
    }
    depth++;
    if (runner->device->runtime->push_range) {
        runner->device->runtime->push_range(name ? name : "");
    }
}

void rq_region_end(rq_runner *runner)
{
    rq_error error;
    if (!api_proceeds(API_ENTER(runner, &error)) || depth == 0) {
        return;
    }
    depth--;
    if (runner->device->runtime->pop_range) {
        runner->device->runtime->pop_range();
    }
}
