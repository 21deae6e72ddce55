/* The one command of a graph that stands for several launches. */
#ifndef RUNQ_CORE_JOINED_COMMAND_H
#define RUNQ_CORE_JOINED_COMMAND_H

#include "recording.h"

/*
 * Makes it, on the grid of `leader`, for a plugin's launch_joined. It has its own copy of all that it needs from the
 * parts, and free() frees it.
 */
rq_status joined_command_create(const struct launch_command *const *parts, uint32_t count,
                                const struct launch_command *leader, struct recorded_command **out, rq_error *error);

/* Turns it into an ordinary launch of a kernel that is compiled for it, as by joins_compile, or fails with the reason.
 */
rq_status joined_command_compile(const rq_runner *runner, struct recorded_command *joined, uint32_t *compilations_left,
                                 rq_error *error);

#endif
