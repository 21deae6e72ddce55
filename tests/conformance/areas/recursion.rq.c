#include <runq/kernel.h>

#include "recursion.h"

RQ_KERNEL void recurse_directly(rq_index i, int64_t depth, uint32_t *x)
{
    x[i] = descend(depth, (uint32_t)i);
}

RQ_KERNEL void recurse_mutually(rq_index i, int64_t depth, uint32_t *x)
{
    x[i] = tick(depth, (uint32_t)i);
}

RQ_KERNEL void recurse_through_a_pointer(rq_index i, int64_t depth, uint32_t *x)
{
    x[i] = hop(depth, (uint32_t)i);
}

RQ_KERNEL void recurse_with_large_frames(rq_index i, int64_t depth, uint32_t *x)
{
    x[i] = sprawl(depth, (uint32_t)i);
}

/* Only the last thread goes deep, while the others wait at a barrier. */
RQ_KERNEL void recurse_in_a_block(rq_block block, int64_t depth, rq_sum_u32 *total)
{
    RQ_EACH_THREAD(block, t) {
        if (t == block.size - 1) {
            rq_combine(total, descend(depth, 1));
        }
    }
}
