#include <runq/kernel.h>

#include <math.h>

/* Terms whose sum depends on their order. */
RQ_KERNEL void wobble(rq_index i, rq_sum_f64 *total)
{
    rq_combine(total, sin((double)i) * (double)(1 + i % 1000));
}

RQ_KERNEL void count_blocks(rq_block block, rq_sum_i64 *blocks)
{
    rq_grid_barrier(block);
    RQ_ONCE(block) {
        rq_combine(blocks, 1);
    }
}
