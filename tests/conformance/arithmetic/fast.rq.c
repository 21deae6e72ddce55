/* Kernels that name no infinity or NaN, so that --fp=fast takes all its liberties with them. */
#include <runq/kernel.h>

#include <math.h>

/* The pull on each of n bodies, which lie in a plane. */
RQ_KERNEL void attract(rq_index i, int n, const float *restrict x, const float *restrict y, float *restrict pull)
{
    float sum = 0;
    for (int j = 0; j < n; j++) {
        const float across = x[j] - x[i], up = y[j] - y[i];
        const float distance = sqrtf(across * across + up * up + 0.01F);
        sum += fabsf(across) / (distance * distance * distance);
    }
    pull[i] = sum;
}

RQ_KERNEL void add_exactly(rq_index i, const double *restrict x, double factor, rq_exact_sum *total)
{
    rq_combine(total, x[i] * factor);
}

RQ_KERNEL void add_twice_exactly(rq_index i, const double *restrict x, rq_exact_sum *total)
{
    rq_combine(total, x[2 * i]);
    rq_combine(total, x[2 * i + 1]);
}

RQ_KERNEL void add_in_every_way(rq_index i, const float *restrict x, float *place, rq_sum_f32 *total)
{
    rq_atomic_add(place, x[i]);
    rq_combine(total, x[i]);
}
