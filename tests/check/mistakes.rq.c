/* Kernels that are right until mistakes.c misuses them. */
#include <runq/kernel.h>

#include "mistakes.h"

RQ_KERNEL void fill(rq_index i, double value, double *x)
{
    x[i] = value;
}

RQ_KERNEL void increment(rq_index i, float *x)
{
    x[i] += 1;
}

RQ_KERNEL void copy(rq_index i, const double *from, double *to)
{
    to[i] = from[i];
}

RQ_KERNEL void sum(rq_index i, const double *x, rq_sum_f64 *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void fill_span(rq_index i, span target)
{
    target.items[i] = 1;
}

RQ_KERNEL void fill_first_row(rq_index i, double *const *rows)
{
    rows[0][i] = 1;
}

RQ_KERNEL void sum_span(rq_index i, span source, rq_sum_f64 *total)
{
    rq_combine(total, source.items[i]);
}

RQ_KERNEL void divide(rq_index i, int divisor, int *x)
{
    x[i] /= divisor;
}

/* Says that it runs, and goes on running until it is told to stop. */
RQ_KERNEL void linger(rq_index i, int *is_running, int *may_stop)
{
    rq_atomic_exchange(is_running + i, 1);
    while (rq_atomic_add(may_stop, 0) == 0) {
    }
}

RQ_KERNEL void stage(rq_block block, double *out, RQ_LOCAL double *tile)
{
    RQ_EACH_THREAD(block, t) {
        tile[t] = (double)t;
    }
    RQ_ONCE(block) {
        out[block.index] = tile[block.index];
    }
}

/* Only the first blocks reach the barrier. */
RQ_KERNEL void meet(rq_block block, int64_t meeting, double *x)
{
    RQ_ONCE(block) {
        x[block.index] = 1;
    }
    if (block.index < meeting) {
        rq_grid_barrier(block);
    }
}
