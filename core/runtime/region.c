/* The user's named regions. */
#include "profile.h"
#include "runner.h"
#include "support/clock.h"

/* Regions that nest deeper reach only the vendor's profiler. */
#define MOST_TIMED 64

/* This thread's open regions. */
static _Thread_local struct {
    size_t depth;
    uint32_t track;
    struct open_region {
        struct total *total;
        int64_t start; /* 0 if it is not timed. */
    } open[MOST_TIMED];
} regions;

static struct open_region start_region(const rq_runner *runner, const char *name)
{
    struct open_region region = {0};
    if (runner->profiled) {
        region.total = totals_find(ACTIVITY_REGION, name, runner->device->backend);
        region.start = clock_nanoseconds();
    }
    return region;
}

static void add_region(struct open_region region)
{
    const int64_t end = clock_nanoseconds();
    if (!regions.track) {
        regions.track = profile_add_track("thread");
    }
    profile_expect_interval();
    profile_add(&(struct interval){region.total, regions.track, region.start, end - region.start});
}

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
        regions.open[regions.depth] = start_region(runner, name);
    } else if (runner->profiled) {
        profile_expect_interval();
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
        add_region(regions.open[regions.depth]);
    }
}
