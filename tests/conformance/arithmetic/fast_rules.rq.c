/* Kernels for which infinities, NaNs and the signs of zeros matter, even with --fp=fast. */
#include <runq/kernel.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>

RQ_KERNEL void find_extremes(rq_index i, const double *restrict x, rq_min_f64 *least, rq_max_f32 *most,
                             rq_minloc_f64 *first_least)
{
    rq_combine(least, x[i]);
    rq_combine(most, (float)x[i]);
    rq_combine_at(first_least, x[i], i);
}

RQ_KERNEL void find_extremes_atomically(rq_index i, const double *restrict x, double *extremes)
{
    rq_atomic_min(&extremes[0], x[i]);
    rq_atomic_max(&extremes[1], x[i]);
}

RQ_KERNEL void classify(rq_index i, const double *restrict x, int *restrict classes)
{
    const float narrow = (float)x[i];
    classes[i] = (isnan(x[i]) != 0) + 2 * (narrow != narrow) + 4 * (isinf(narrow) != 0) + 8 * (x[i] == INFINITY);
}

RQ_KERNEL void go_to_the_edges(rq_index i, const float *restrict x, float *restrict larger, float *restrict roots,
                               int *restrict is_lost)
{
    larger[i] = fmaxf(x[i], 1);
    roots[i] = sqrtf(x[i]);
    is_lost[i] = isnan((double)x[i] * 0) != 0;
}

/* With no call beside it, this is in vectors. */
RQ_KERNEL void multiply_by_zero(rq_index i, const float *restrict x, float *restrict products)
{
    float product = x[i] * 0.3F;
    product *= 0;
    products[i] = i % 2 ? product : 0 * x[i];
}

RQ_KERNEL void multiply_and_divide(rq_index i, const double complex *restrict z, double complex *restrict results)
{
    results[2 * i] = z[2 * i] * z[2 * i + 1];
    results[2 * i + 1] = z[2 * i] / z[2 * i + 1];
}

RQ_KERNEL void print_in_a_format(rq_index i, const char *format, const double *x)
{
    printf(format, x[i], x[i + 1], x[i + 2], x[i + 3]);
}
