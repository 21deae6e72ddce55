/* The CPU time that a container or a batch system allows this process. */
#ifndef RUNQ_HOST_CGROUP_H
#define RUNQ_HOST_CGROUP_H

#include <stdint.h>

/*
 * The tightest quota on the process's control group or one above it, in whole CPUs and at least 1, or INT32_MAX if
 * there is none. `membership` is /proc/self/cgroup, and `root` is where the groups of version 1 or 2 are mounted.
 */
int32_t cgroup_cpu_quota(const char *membership, const char *root);

#endif
