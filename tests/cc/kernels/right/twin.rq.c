/* Has the same name, kernel and helper as left/twin.rq.c. The build also compiles it with a prefix. */
#include <runq/kernel.h>

#ifndef MARK
#define MARK 20
#endif

int helper(void)
{
    return MARK;
}

RQ_KERNEL void mark(rq_index i, rq_sum_i32 *total)
{
    rq_combine(total, helper() + (int)i);
}
