#include <runq/kernel.h>

RQ_KERNEL void stamp(rq_index i, rq_sum_i64 *total)
{
    rq_combine(total, STAMP * i);
}
