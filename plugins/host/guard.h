/* Running a kernel that can stop. One thread's stop ends the others' work at their next chunk or grid barrier. */
#ifndef RUNQ_HOST_PLUGIN_GUARD_H
#define RUNQ_HOST_PLUGIN_GUARD_H

#include "host.h"

/* The message of a launch's first stop, or NULL. All of its threads share one. */
typedef _Atomic(const char *) first_stop;

/* As rq_host_run_chunks. The chunk's barrier, if it has one, is a grid_barrier. */
void guard_run_chunks(const rq_launch *launch, const rq_host_chunk *chunk, int32_t first, int32_t last,
                      first_stop *stop);

/* After the last chunk: delivers the results, or fails if the kernel has stopped or does so in a merge. */
rq_status guard_finish_launch(const rq_launch *launch, const char *stop, rq_error *error);

#endif
