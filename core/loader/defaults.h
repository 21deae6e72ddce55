/* What stands in for a plugin's optional tables and stream entries, built on the required ones. */
#ifndef RUNQ_CORE_DEFAULTS_H
#define RUNQ_CORE_DEFAULTS_H

#include <runq/plugin.h>

/* Events that wait for their stream when they are recorded, and so are always reached. */
extern const IRunQueueEvent default_event;
rq_status default_event_create(const IRunQueueStream *streams, rq_stream_event **out, rq_error *error);

/* Partials and ticket in device memory, the result in pinned memory, and a barrier to wait for it. */
extern const IReduceMemory default_reduce_memory;
rq_status default_reduce_memory_create(const IRunnerRuntime *runtime, rq_device *device, rq_stream *stream,
                                       rq_reduce_memory **out, rq_error *error);

/* Fills by copying from the host, and waits. */
rq_status default_fill(const IRunQueueStream *streams, rq_stream *stream, void *to, uint8_t byte, size_t bytes,
                       rq_error *error);

/* Waits, then calls the function. */
rq_status default_call(const IRunQueueStream *streams, rq_stream *stream, rq_host_function function, void *data,
                       rq_error *error);

#endif
