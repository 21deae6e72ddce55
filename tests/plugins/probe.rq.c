#include <runq/kernel.h>

RQ_KERNEL void fill(rq_index i, double value, double *x)
{
    x[i] = value;
}

RQ_KERNEL void dot(rq_index i, const double *x, const double *y, rq_sum_f64 *total, rq_max_i32 *on_device)
{
    rq_combine(total, x[i] * y[i]);
    rq_combine(on_device, RQ_ON_DEVICE);
}
