#include <runq/kernel.h>

RQ_KERNEL void add_one(rq_index i, int64_t *counts)
{
    counts[i]++;
}

RQ_KERNEL void add_up(rq_index i, const int64_t *counts, rq_sum_i64 *total)
{
    rq_combine(total, counts[i]);
}

/* Its values outgrow a queue's first buffers. */
RQ_KERNEL void count_exactly(rq_index i, const int64_t *counts, rq_exact_sum *total)
{
    rq_combine(total, (double)counts[i]);
}
