/* Selecting and partitioning items of 4 or 8 bytes. */
#ifndef RUNQ_ALGORITHMS_SPLIT_H
#define RUNQ_ALGORITHMS_SPLIT_H

#include "job.h"
#include "kernels/parts.h"

/* A call's arguments. */
typedef struct split_request {
    split_kind kind;
    int32_t item_size; /* Or ITEM_IS_INDEX, with no `in`. */
    const void *in;
    const uint8_t *flags;
    void *out;
    rq_index n;
    rq_index *counts[2]; /* Of the first two parts. The second is for SPLIT_THREE_WAYS alone. */
} split_request;

/* rq_select_T, rq_select_indices, rq_partition_T and rq_partition3_T. */
rq_status split(rq_queue *queue, const split_request *request);

/* The same as a step of another algorithm, with no checks. */
rq_status split_items(const job_context *job, const split_request *request);

#endif
