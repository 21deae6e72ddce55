/* Kernels that each need one feature, beside one whose new forms need nothing of a plugin. */
#include <runq/kernel.h>

RQ_KERNEL RQ_THREADS(4) void reverse(rq_block block, RQ_SPECIALIZE(10) int scale, int64_t *x)
{
    RQ_LOCAL int64_t tile[4];
    RQ_EACH_THREAD(block, t) {
        tile[t] = scale * t;
    }
    RQ_EACH_THREAD(block, t) {
        x[t] = tile[3 - t];
    }
}

RQ_KERNEL void collect(rq_block block, int64_t *x)
{
    RQ_PRIVATE(int64_t, own);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(own, t) = x[t];
    }
    const int64_t found = rq_block_any(block, own) + rq_block_all(block, own) + rq_block_broadcast(block, own, 1) +
                          rq_block_scan(block, own);
    RQ_ONCE(block) {
        *x = found;
    }
}

RQ_KERNEL void mask(rq_index i, int64_t *x)
{
    rq_atomic_and(x, rq_atomic_or(x, rq_atomic_xor(x, i)));
}

RQ_KERNEL void publish(rq_index i, int64_t *x)
{
    x[i] = 1;
    rq_fence();
}

RQ_KERNEL void tally(rq_index i, rq_array_sum_i64 *counts)
{
    rq_combine_at(counts, 1, i);
}
