#include <runq/kernel.h>

RQ_KERNEL void affine(rq_index i, double factor, double term, double *x)
{
    x[i] = factor * x[i] + term;
}

RQ_KERNEL void add_up(rq_index i, const double *x, rq_sum_f64 *total, rq_exact_sum *exact)
{
    rq_combine(total, x[i]);
    rq_combine(exact, x[i]);
}
