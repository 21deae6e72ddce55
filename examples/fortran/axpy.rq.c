#include <runq/kernel.h>

/* y += a x, and the new y . y, in one pass. */
RQ_KERNEL void axpy(rq_index i, double a, const double *restrict x, double *restrict y, rq_sum_f64 *y_dot_y)
{
    y[i] += a * x[i];
    rq_combine(y_dot_y, y[i] * y[i]);
}
