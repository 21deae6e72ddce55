/* The kernels that are timed, written as a user would write them. */
#include <runq/kernel.h>

RQ_KERNEL void triad_f64(rq_index i, double scalar, const double *restrict x, const double *restrict y,
                         double *restrict out)
{
    out[i] = x[i] + scalar * y[i];
}

RQ_KERNEL void triad_f32(rq_index i, float scalar, const float *restrict x, const float *restrict y,
                         float *restrict out)
{
    out[i] = x[i] + scalar * y[i];
}

RQ_KERNEL void stencil(rq_index z, rq_index y, rq_index x, int64_t n, const double *restrict in, double *restrict out)
{
    const rq_index at = (z * n + y) * n + x;
    out[at] = 6.0 * in[at] - (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n]);
}

/* The same with a loop over the axes, which makes it a heavy kernel. */
RQ_KERNEL void stencil_by_axes(rq_index z, rq_index y, rq_index x, int64_t n, const double *restrict in,
                               double *restrict out)
{
    const rq_index at = (z * n + y) * n + x, strides[3] = {1, n, n * n};
    double sum = 6.0 * in[at];
    for (int axis = 0; axis < 3; axis++) {
        sum -= in[at - strides[axis]] + in[at + strides[axis]];
    }
    out[at] = sum;
}

/* A block of 32 x 8 threads moves a 32 x 32 tile, whose rows are padded to 33. n is a multiple of 32. */
RQ_KERNEL void transpose(rq_block block, int n, const float *restrict in, float *restrict out, RQ_LOCAL float *tile)
{
    const int top = (int)block.index / (n / 32) * 32;
    const int left = (int)block.index % (n / 32) * 32;
    RQ_EACH_THREAD(block, t) {
        const int row = (int)t / 32, column = (int)t % 32;
        for (int k = 0; k < 32; k += 8) {
            tile[(row + k) * 33 + column] = in[(top + row + k) * n + left + column];
        }
    }
    RQ_EACH_THREAD_NOWAIT(block, t) {
        const int row = (int)t / 32, column = (int)t % 32;
        for (int k = 0; k < 32; k += 8) {
            out[(left + row + k) * n + top + column] = tile[column * 33 + row + k];
        }
    }
}

RQ_KERNEL void sum(rq_index i, const double *restrict x, rq_sum_f64 *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void dot(rq_index i, const double *restrict x, const double *restrict y, rq_sum_f64 *total)
{
    rq_combine(total, x[i] * y[i]);
}

RQ_KERNEL void maximum(rq_index i, const double *restrict x, rq_max_f64 *highest)
{
    rq_combine(highest, x[i]);
}

RQ_KERNEL void summarize(rq_index i, const double *restrict x, rq_sum_f64 *total, rq_min_f64 *lowest,
                         rq_max_f64 *highest)
{
    rq_combine(total, x[i]);
    rq_combine(lowest, x[i]);
    rq_combine(highest, x[i]);
}

RQ_KERNEL void exact_sum(rq_index i, const double *restrict x, rq_exact_sum *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void nothing(rq_index i)
{
    (void)i;
}
