#include <runq/kernel.h>

RQ_KERNEL void series(rq_index i, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i + 5);
}

/* Runs until the host or another kernel raises the flag. */
RQ_KERNEL void await_flag(rq_index i, const volatile int *flag)
{
    while (!flag[i]) {
    }
}

RQ_KERNEL void raise_flag(rq_index i, volatile int *flag)
{
    flag[i] = 1;
}
