#include <runq/kernel.h>

RQ_KERNEL void descend(rq_index i, int64_t top, int64_t *x)
{
    x[i] = top - i;
}

RQ_KERNEL void add_up(rq_index i, const int64_t *x, rq_sum_i64 *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void count_blocks(rq_block block, RQ_LOCAL int64_t *one, rq_sum_i64 *blocks)
{
    RQ_ONCE(block) {
        *one = 1;
    }
    rq_grid_barrier(block);
    RQ_ONCE(block) {
        rq_combine(blocks, *one);
    }
}
