/* The tables that IRunnerRuntime leads to, and the entries that create their objects. */
#ifndef RUNQ_CHECK_TABLES_H
#define RUNQ_CHECK_TABLES_H

#include <runq/plugin.h>

/* runtime.c */
extern const rq_core_services *check_core;

/* stream.c */
extern const IRunQueueStream stream_table;
void stream_limit_memory(rq_stream *stream, void *pointer, size_t usable, size_t bytes);

/* event.c */
extern const IRunQueueEvent event_table;
rq_status event_create(rq_device *device, bool timed, rq_stream_event **out, rq_error *error);

/* reduce_memory.c */
extern const IReduceMemory reduce_memory_table;
rq_status reduce_memory_create(rq_stream *stream, rq_reduce_memory **out, rq_error *error);

#endif
