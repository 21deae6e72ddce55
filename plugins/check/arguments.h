/* Holds the pointers that a command is given against the allocations. */
#ifndef RUNQ_CHECK_ARGUMENTS_H
#define RUNQ_CHECK_ARGUMENTS_H

#include <runq/plugin.h>

/* Refuses bytes that are partly outside their allocation, or in a freed one. `user` is such as "a copy writes". */
rq_status arguments_check_span(const char *user, const void *start, size_t bytes, rq_error *error);

/* Refuses a launch that is given ordinary host memory or freed memory. */
rq_status arguments_check_launch(const rq_launch *launch, rq_error *error);

/* On the device: fails it if a canary around one of the arguments is overwritten, before or after the kernel ran. */
bool arguments_are_whole(const rq_launch *launch, bool has_run);

/* A remark that names the parameter which points into the same allocation as an address. Empty if none does. */
rq_text arguments_name(const rq_launch *launch, const void *address);

#endif
