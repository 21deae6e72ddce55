/* Built with --fp=strict. */
#include <runq/kernel.h>

#include <math.h>

RQ_KERNEL void elementary(rq_index i, double x, rq_sum_f64 *sum)
{
    rq_combine(sum, exp(x + (double)i) + sin(x));
}
