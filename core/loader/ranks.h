/* What mpirun, srun and their kin tell a process through its environment. */
#ifndef RUNQ_CORE_RANKS_H
#define RUNQ_CORE_RANKS_H

#include <runq/plugin.h>

/* This process's rank on its node, and the variable that says so: 0 and NULL outside a job. */
rq_status ranks_place_on_node(int32_t *rank, const char **variable, rq_error *error);

/* How many of the job's ranks are on this node, or 1 if that is not known. */
int32_t ranks_on_node(void);

/* This process's rank in the whole job, or -1 outside a job. */
int32_t ranks_place_in_job(void);

#endif
