/* Has the same name, kernel and helper as right/twin.rq.c. */
#include <runq/kernel.h>

int helper(void)
{
    return 1;
}

RQ_KERNEL void mark(rq_index i, rq_sum_i32 *total)
{
    rq_combine(total, helper() + (int)i);
}
