/* The CPU time and the memory that a container or a batch system allows this process. */
#ifndef RUNQ_COMMON_CGROUP_H
#define RUNQ_COMMON_CGROUP_H

#include <stdint.h>

/* Where Linux lists a process's control groups, and where those of version 1 or 2 are mounted. */
#define CGROUP_MEMBERSHIP "/proc/self/cgroup"
#define CGROUP_ROOT "/sys/fs/cgroup"

/* The tightest quota on the process's group or one above it, in whole CPUs and at least 1, or else INT32_MAX. */
int32_t cgroup_cpu_quota(const char *membership, const char *root);

/* In bytes. The file cache counts as free, since Linux gives it up when memory is wanted. */
typedef struct memory_budget {
    uint64_t total, free;
} memory_budget;

/* What the process's group and those above it leave of the machine's memory. */
memory_budget cgroup_memory(const char *membership, const char *root, memory_budget machine);

/* The same for this process on this machine, now. */
memory_budget cgroup_own_memory(void);

#endif
