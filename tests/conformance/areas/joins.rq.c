/* Loops for a graph to join. Each keeps numbers from -1 to 1 within those bounds, and rounds in its last bits. */
#include "joins.h"

#include <math.h>
#include <runq/kernel.h>

/* It ends in a product, which a joined kernel must not fuse with the next one's sum. */
RQ_KERNEL void shrink(rq_index i, double factor, const double *in, double *out)
{
    out[i] = in[i];
    out[i] *= factor;
}

RQ_KERNEL void average(rq_index i, const double *restrict x, const double *restrict y, double *restrict out)
{
    out[i] = (x[i] + y[i]) / 2;
}

/* Either product could be fused. */
RQ_KERNEL void mix(rq_index i, double share, const double *restrict x, double *restrict y)
{
    y[i] = share * y[i] - (1 - share) * x[i];
}

/* The product is the same in each iteration, so a compiler may or may not move it out of a loop. */
RQ_KERNEL void offset(rq_index i, const double *restrict scalars, double *restrict y)
{
    const double shift = scalars[0] / (2 + fabs(scalars[0])) * (scalars[1] / (2 + fabs(scalars[1])));
    y[i] = shift + y[i] / (2 + fabs(shift));
}

RQ_KERNEL void smooth(rq_index i, const double *restrict in, double *restrict out)
{
    out[i] = 0.3 * in[i - 1] + 0.4 * in[i] + 0.3 * in[i + 1];
}

RQ_KERNEL void ahead(rq_index i, const double *restrict in, double *restrict out)
{
    out[i] = in[i + 1];
}

RQ_KERNEL void mirror(rq_index i, int64_t last, const double *restrict in, double *restrict out)
{
    out[i] = in[last - i];
}

/* Item i of these bytes belongs to another iteration of a kernel that takes them for doubles. */
RQ_KERNEL void from_words(rq_index i, const uint32_t *restrict words, double *restrict out)
{
    uint32_t word;
    __builtin_memcpy(&word, &words[i], sizeof word);
    out[i] = word * 0x1p-32;
}

RQ_KERNEL void through_struct(rq_index i, hidden_views views)
{
    views.out[i] = -0.9 * views.in[i];
}

RQ_KERNEL void wave(rq_index i, double *y)
{
    y[i] = 0.1 + 0.8 * sin(3 * y[i]);
}

RQ_KERNEL void inner(rq_index i, const double *x, const double *y, rq_sum_f64 *total)
{
    rq_combine(total, x[i] * y[i]);
}

RQ_KERNEL void total_of(rq_index i, const double *x, rq_sum_f64 *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void flip_and_measure(rq_index i, double *y, rq_sum_f64 *total, rq_max_f64 *highest)
{
    y[i] = 0.3 - 0.7 * y[i];
    rq_combine(total, y[i]);
    rq_combine(highest, y[i]);
}

RQ_KERNEL void mirror_and_count(rq_index i, int64_t last, const int64_t *restrict in, int64_t *restrict out)
{
    out[i] = in[last - i] + 1;
}
