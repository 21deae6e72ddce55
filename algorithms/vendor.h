/* Calls to the vendor's library, through the plugin's table. */
#ifndef RUNQ_ALGORITHMS_VENDOR_H
#define RUNQ_ALGORITHMS_VENDOR_H

#include "job.h"

/* Whether the vendor's library takes the call on this route and device. If so, sets the call's scratch_bytes. */
bool vendor_accepts(const job_context *job, rq_algorithm_call *call);

/* Makes an accepted call, with its scratch, a command of the queue. */
rq_status vendor_submit(const job_context *job, const rq_algorithm_call *call);

#endif
