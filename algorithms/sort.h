/* Sorting keys of any of the six types, with or without values. */
#ifndef RUNQ_ALGORITHMS_SORT_H
#define RUNQ_ALGORITHMS_SORT_H

#include "job.h"

/* rq_sort_T. */
rq_status sort_keys(rq_queue *queue, item_type type, const void *in, void *out, rq_index n);

/* rq_sort_pairs_T. */
rq_status sort_pairs(rq_queue *queue, item_type type, const void *keys_in, void *keys_out, const rq_index *values_in,
                     rq_index *values_out, rq_index n);

#endif
