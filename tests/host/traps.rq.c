#include <runq/kernel.h>

#include <math.h>

/* Clean, though an optimiser divides and takes the root before it looks at the condition. */
RQ_KERNEL void invert_positive(rq_index i, const double *x, double *y)
{
    y[i] = x[i] > 0 ? 1 / x[i] + sqrt(x[i]) : 0;
}

RQ_KERNEL void summarise(rq_index i, const double *x, rq_min_f64 *low, rq_maxloc_f64 *high, rq_exact_sum *sum)
{
    rq_combine(low, x[i]);
    rq_combine_at(high, x[i], i);
    rq_combine(sum, x[i]);
}

/* Block b divides the pair of numbers 2 b and 2 b + 1. */
RQ_KERNEL void divide_pairs(rq_block block, const double *x, double *y)
{
    RQ_ONCE(block) {
        y[block.index] = x[2 * block.index] / x[2 * block.index + 1];
    }
}
