#include <runq/kernel.h>

RQ_KERNEL void count_up(rq_index i, double *x)
{
    x[i] = (double)(i + 1);
}

RQ_KERNEL void add_up(rq_index i, const double *x, rq_sum_f64 *total)
{
    rq_combine(total, x[i]);
}
