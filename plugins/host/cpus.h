/* Which CPUs this process may use, and how many threads are its fair share of them. */
#ifndef RUNQ_HOST_CPUS_H
#define RUNQ_HOST_CPUS_H

#include <runq/plugin.h>

#include <sched.h>

/* The most threads in the team. */
#define CPUS_MAX_THREADS 4096

/* An affinity mask with room for 8192 CPUs, Linux's most. */
typedef struct cpu_mask {
    cpu_set_t sets[8];
} cpu_mask;

typedef struct cpu_share {
    cpu_mask cpus;
    int32_t threads;
    bool is_crowded;    /* There are more threads than the share has CPUs. */
    const char *reason; /* What decided the number of threads. */
} cpu_share;

/* The threads are the setting's, else OMP_NUM_THREADS, else what the mask, the quota and the other ranks leave. */
cpu_share cpus_share(const rq_core_services *core);

/* The CPUs that `ranks` ranks leave to each, if each may use `allowed` of the job's `node` and all share `quota`. */
int32_t cpus_for_each_rank(int32_t allowed, int32_t node, int32_t quota, int32_t ranks);

#endif
