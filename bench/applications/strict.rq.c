/* The kernels that are built with --fp=strict. */
#include <math.h>
#include <runq/kernel.h>

RQ_KERNEL void strict_exp_of_each(rq_index i, double scale, const double *restrict x, double *restrict out)
{
    out[i] = exp(scale * x[i]);
}

RQ_KERNEL void strict_sin_of_each(rq_index i, double scale, const double *restrict x, double *restrict out)
{
    out[i] = sin(scale * x[i]);
}
