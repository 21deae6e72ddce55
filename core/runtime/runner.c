#include "runner.h"

#include "capture.h"
#include "profile.h"
#include "support/log.h"
#include "support/signals.h"
#include "timer.h"

static rq_status create_runner(const char *backend, int32_t local_rank, rq_runner **out, rq_error *error)
{
    struct settings settings;
    struct choice choice;
    const struct device *device = NULL;
    RQ_TRY(settings_load(&settings, error));
    RQ_TRY(choice_make(backend, local_rank, &settings, &choice, error));
    const rq_status status = device_open(&choice, &device, error);
    if (status != RQ_OK) {
        error_prefix(error, "%s", choice.plugin->backend.name);
        return status;
    }
    bool profiled = false;
    RQ_TRY(profile_start(&settings, &profiled, error));

    rq_runner *runner = calloc(1, sizeof *runner);
    if (!runner) {
        return out_of_memory(error, "a runner");
    }
    runner->device = device;
    runner->settings = settings;
    runner->profiled = profiled;
    runner->references = 1;
    brief_lock_create(&runner->strands.lock);
    pool_create(&runner->pool, device, &runner->strands);
    log_message(RQ_LOG_INFO, "using %s:%d, %s (%s): %s", device->backend, device->info.index, device->info.name,
                device->info.target, choice.reason.text);
    *out = runner;
    return RQ_OK;
}

rq_status rq_runner_create(const char *backend, rq_runner **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(out, &error));
    return error_publish(NULL, create_runner(backend, -1, out, &error), &error);
}

rq_status rq_runner_create_for_rank(const char *backend, int32_t local_rank, rq_runner **out)
{
    rq_error error;
    RQ_TRY(API_ENTER(out, &error));
    if (local_rank < 0) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "the local rank is %d, and must not be negative",
                                 local_rank);
    }
    return error_publish(NULL, create_runner(backend, local_rank, out, &error), &error);
}

rq_runner *runner_retain(rq_runner *runner)
{
    runner->references++;
    return runner;
}

void runner_release(rq_runner *runner)
{
    if (--runner->references == 0) {
        pool_destroy(&runner->pool);
        brief_lock_destroy(&runner->strands.lock);
        free(runner);
    }
}

bool runner_is_interrupted(rq_runner *runner)
{
    return strands_are_in_use(&runner->strands) && signals_find_state() == SIGNAL_IN_HANDLER;
}

rq_status runner_refuse_if_interrupted(rq_runner *runner)
{
    if (runner_is_interrupted(runner)) {
        return rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "a signal's handler has interrupted another call on this "
                                                            "runner, so nothing can be waited for or freed");
    }
    return RQ_OK;
}

const char *rq_runner_backend(const rq_runner *runner)
{
    return API_REQUIRE(runner) == RQ_OK ? runner->device->backend : NULL;
}

const rq_device_info *rq_runner_device(const rq_runner *runner)
{
    return API_REQUIRE(runner) == RQ_OK ? &runner->device->info : NULL;
}

const IRunnerRuntime *rq_runner_runtime(const rq_runner *runner)
{
    return API_REQUIRE(runner) == RQ_OK ? runner->device->runtime : NULL;
}

rq_device *rq_runner_plugin_device(const rq_runner *runner)
{
    return API_REQUIRE(runner) == RQ_OK ? runner->device->handle : NULL;
}

rq_status rq_runner_barrier(rq_runner *runner)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(runner_refuse_if_interrupted(runner));
    const rq_status status = strands_barrier(&runner->strands, &error);
    if (runner->profiled) {
        timers_catch_up(runner->device);
    }
    captures_collect();
    pool_shed(&runner->pool);
    return runner_report(runner, status, &error);
}

void rq_runner_destroy(rq_runner *runner)
{
    rq_error error;
    if (runner && api_proceeds(API_ENTER(runner, &error)) && !runner_is_interrupted(runner)) {
        strands_settle(&runner->strands);
        runner_release(runner);
        captures_collect();
    }
}
