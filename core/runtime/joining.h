/* Joining the neighbouring launches of a graph, where that is sure to give the same bits. */
#ifndef RUNQ_CORE_JOINING_H
#define RUNQ_CORE_JOINING_H

#include "recording.h"

/* Puts one command in the place of each run of launches that can be joined. It fails only for want of memory. */
rq_status join_launches(const rq_runner *runner, struct recording *recording, rq_error *error);

#endif
