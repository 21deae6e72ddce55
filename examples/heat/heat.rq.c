#include <math.h>
#include <runq/kernel.h>

/* Half a sine wave each way across an n x n plate. `angle` is the step from one point to the next. */
RQ_KERNEL void warm(rq_index y, rq_index x, int64_t n, double angle, double *u)
{
    u[y * n + x] = sin(angle * (double)y) * sin(angle * (double)x);
}

/* One explicit step at an interior point. */
RQ_KERNEL void diffuse(rq_index y, rq_index x, int64_t n, double rate, const double *restrict u, double *restrict next)
{
    const rq_index at = y * n + x;
    next[at] = u[at] + rate * (u[at - 1] + u[at + 1] + u[at - n] + u[at + n] - 4 * u[at]);
}
