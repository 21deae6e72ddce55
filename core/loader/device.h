/* A plugin's device, opened once and kept for the process. Here the core fills in for what the plugin leaves out. */
#ifndef RUNQ_CORE_DEVICE_H
#define RUNQ_CORE_DEVICE_H

#include "choice.h"

struct device {
    const char *backend; /* The plugin's name. */
    const IRunnerRuntime *runtime;
    const IRunQueueEvent *event;        /* The plugin's or the default ... */
    const IReduceMemory *reduce_memory; /* ... and likewise. */
    rq_device *handle;
    rq_device_info info;
    int32_t sibling_count; /* The backend's visible devices. */
    struct device *next;
};

/* Opens the chosen device, unless it is open. If another process has taken it, may change the choice to a free one. */
rq_status device_open(struct choice *choice, const struct device **out, rq_error *error);

/* How many of the job's ranks on this node have to share the device. */
int32_t device_sharing_ranks(const struct device *device);

/* Creates an event for device->event. */
rq_status device_create_event(const struct device *device, bool timed, rq_stream_event **out, rq_error *error);

/* Creates an object for device->reduce_memory. */
rq_status device_create_reduce_memory(const struct device *device, rq_stream *stream, rq_reduce_memory **out,
                                      rq_error *error);

/* A kernel's limits, and how many blocks of the given size run at once. */
rq_status device_occupancy(const struct device *device, rq_device_kernel *kernel, int32_t threads_per_block,
                           int32_t shared_memory_size, rq_occupancy *out, rq_error *error);

/* The kind of an address that is not in one of the runner's allocations. */
rq_memory_kind device_pointer_kind(const struct device *device, const void *pointer);

/* Fails unless `place` is RQ_HOST or one of the backend's devices. */
rq_status device_check_place(const struct device *device, int place, rq_error *error);

#endif
