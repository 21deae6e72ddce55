#include <runq/kernel.h>

/* The build gives each library its own. */
#ifndef STAMP
#define STAMP 0
#endif

RQ_KERNEL void stamp(rq_index i, rq_sum_i64 *total)
{
    rq_combine(total, STAMP * i);
}
