/* A runner: a device, the settings that it was created under, its queues' strands and its memory. */
#ifndef RUNQ_CORE_RUNNER_H
#define RUNQ_CORE_RUNNER_H

#include "pool.h"
#include "support/errors.h"

struct rq_runner {
    const struct device *device;
    struct settings settings;
    bool profiled;
    atomic_size_t references; /* The user's, and one for each queue, event and graph. */
    struct strands strands;
    struct pool pool;
};

/* Adds a reference, and returns the runner. */
rq_runner *runner_retain(rq_runner *runner);

/* Drops a reference, and with the last one frees the runner and its memory. */
void runner_release(rq_runner *runner);

/*
 * Whether a signal's handler has interrupted a call on the runner. Clean-up that exit runs from there would wait for
 * that call for ever, or free what its kernel is using.
 */
bool runner_is_interrupted(rq_runner *runner);

/* Fails, as a public function does, if so. */
rq_status runner_refuse_if_interrupted(rq_runner *runner);

/* error_publish, for a call on this runner. */
static inline rq_status runner_report(const rq_runner *runner, rq_status status, const rq_error *error)
{
    return error_publish(runner->device->backend, status, error);
}

#endif
