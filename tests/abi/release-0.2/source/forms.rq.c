/* What release 0.2 added to kernels, and so each section of module 2 and each feature. */
#undef NDEBUG

#include "shared.h"

#include <runq/kernel.h>

#include <assert.h>
#include <complex.h>

RQ_KERNEL void line(rq_index i, tuning by, double *x)
{
    x[i] = by.factor[1] * (double)(i << by.shift);
}

RQ_KERNEL void slope(rq_index i, const double *x, double *y, rq_sum_c64 *sum)
{
    y[i] = x[i + 1] - x[i];
    rq_combine(sum, y[i] * (1 + 2 * I));
}

RQ_KERNEL void power(rq_index i, RQ_SPECIALIZE(2) int order, const double *y, rq_sum_f64 *sum)
{
    double product = 1;
    for (int k = 0; k < order; k++) {
        product *= y[i];
    }
    rq_combine(sum, product);
}

RQ_KERNEL void tally(rq_index i, rq_array_sum_i64 *counts, int64_t *bits)
{
    rq_combine_at(counts, i, i % 2);
    rq_fence();
    rq_atomic_or(bits, 1 << i % 5);
}

RQ_KERNEL RQ_THREADS(8) void running(rq_block block, rq_sum_i64 *sum)
{
    RQ_LOCAL int64_t tile[8];
    RQ_PRIVATE(int64_t, own);
    RQ_EACH_THREAD(block, t) {
        tile[t] = t + block.index;
    }
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(own, t) = tile[7 - t];
    }
    const int64_t total = rq_block_scan(block, own), last = rq_block_broadcast(block, own, 7);
    RQ_ONCE(block) {
        rq_combine(sum, 1000 * total + last);
    }
}

RQ_KERNEL void insist(rq_index i, int64_t limit)
{
    assert(i < limit);
}
