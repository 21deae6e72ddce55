/* Kernels that look up or compute a function of each item. */
#include "../baselines/formulas.h"

#include <runq/kernel.h>

RQ_KERNEL void search(rq_index i, const double *restrict keys, const int32_t *restrict counts,
                      const double *restrict tables, int32_t length, rq_sum_f64 *total)
{
    rq_combine(total, (double)bench_look_up(keys[i], tables, counts[i], length));
}

RQ_KERNEL void exp_of_each(rq_index i, double scale, const double *restrict x, double *restrict out)
{
    out[i] = exp(scale * x[i]);
}

RQ_KERNEL void sin_of_each(rq_index i, double scale, const double *restrict x, double *restrict out)
{
    out[i] = sin(scale * x[i]);
}
