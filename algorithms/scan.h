/* Reductions and scans of any of the six types. */
#ifndef RUNQ_ALGORITHMS_SCAN_H
#define RUNQ_ALGORITHMS_SCAN_H

#include "job.h"

/* rq_reduce_T. */
rq_status reduce(rq_queue *queue, item_type type, rq_op op, const void *in, rq_index n, void *result);

/* rq_inclusive_scan_T and rq_exclusive_scan_T. */
rq_status scan(rq_queue *queue, item_type type, rq_op op, bool exclusive, const void *in, void *out, rq_index n);

/* A step of other algorithms: replaces each of `n` counts, at least one, by the sum of those before it. */
rq_status scan_counts(const job_context *job, rq_index *counts, rq_index n);

#endif
