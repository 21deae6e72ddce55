/* Holds the pointers that a command is given against the allocations. */
#ifndef RUNQ_CHECK_ARGUMENTS_H
#define RUNQ_CHECK_ARGUMENTS_H

#include "fence.h"

/* Refuses bytes that are partly outside their allocation, or in a freed one. `user` is such as "a copy writes". */
rq_status arguments_check_span(const char *user, const void *start, size_t bytes, rq_error *error);

/* Refuses a launch that is given ordinary host memory or freed memory. */
rq_status arguments_check_launch(const rq_launch *launch, rq_error *error);

/* On the device: fails it if a canary around one of the arguments is overwritten, before or after the kernel ran. */
bool arguments_are_whole(const rq_launch *launch, bool has_run);

/*
 * The kinds of access to an allocation that the kernel's effects leave able to race, as a bit for each rq_watch_kind.
 * Most arrays are only read, or only touched at each iteration's own item, and then need no marks.
 */
unsigned arguments_risks(const rq_launch *launch, const fence *memory);

/* The first array sum that holds any of some bytes, or NULL. */
const rq_parameter_info *arguments_find_sum(const rq_launch *launch, const void *start, size_t bytes);

/* A remark that names the parameter which points into the same allocation as an address. Empty if none does. */
rq_text arguments_name(const rq_launch *launch, const void *address);

#endif
