/* The user's named regions. */
#include "profile.h"
#include "runner.h"
#include "support/clock.h"
#include "support/text.h"

/* Regions that nest deeper reach only the vendor's profiler. */
#define MOST_TIMED 64

/* This thread's open regions. */
static _Thread_local struct {
    size_t depth;
    uint32_t track;
    struct {
        const char *name;
        int64_t start; /* 0 if it is not timed. */
    } open[MOST_TIMED];
} regions;

void rq_region_begin(rq_runner *runner, const char *name)
{
    rq_error error;
    if (!api_proceeds(API_ENTER(runner, &error))) {
        return;
    }
    name = name ? name : "unnamed";
    if (runner->device->runtime->push_range) {
        runner->device->runtime->push_range(name);
    }
    if (regions.depth < MOST_TIMED) {
        regions.open[regions.depth].name = runner->profiled ? text_intern(name) : NULL;
        regions.open[regions.depth].start = runner->profiled ? clock_nanoseconds() : 0;
    } else if (runner->profiled) {
        profile_count_lost(1);
    }
    regions.depth++;
}

void rq_region_end(rq_runner *runner)
{
    rq_error error;
    if (!api_proceeds(API_ENTER(runner, &error))) {
        return;
    }
    if (regions.depth == 0) {
        api_proceeds(rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "rq_region_end: this thread has no open region"));
        return;
    }
    regions.depth--;
    if (runner->device->runtime->pop_range) {
        runner->device->runtime->pop_range();
    }
    if (regions.depth < MOST_TIMED && regions.open[regions.depth].start) {
        const int64_t start = regions.open[regions.depth].start, end = clock_nanoseconds();
        regions.track = regions.track ? regions.track : profile_add_track("thread");
        profile_add(&(struct interval){ACTIVITY_REGION, regions.open[regions.depth].name, runner->device->backend,
                                       regions.track, start, end - start});
    }
}
