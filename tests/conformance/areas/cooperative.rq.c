#include <runq/kernel.h>

static void meet(rq_block block)
{
    rq_grid_barrier(block);
}

/* In each round every value moves to the block before, and gains one. */
RQ_KERNEL void rotate(rq_block block, int rounds, int64_t *x, RQ_LOCAL int64_t *held)
{
    const rq_index own = block.index * block.size, next = (block.index + 1) % block.count * block.size;
    for (int round = 0; round < rounds; round++) {
        RQ_EACH_THREAD_NOWAIT(block, t) {
            held[t] = x[next + t];
        }
        meet(block);
        RQ_EACH_THREAD_NOWAIT(block, t) {
            x[own + t] = held[t] + 1;
        }
        meet(block);
    }
}

/* After the barrier each block sees that all have arrived. */
RQ_KERNEL void head_count(rq_block block, uint32_t *arrived, rq_min_u32 *fewest_seen, rq_sum_i64 *threads)
{
    RQ_ONCE(block) {
        rq_atomic_add(arrived, 1U);
    }
    rq_grid_barrier(block);
    RQ_EACH_THREAD(block, t) {
        rq_combine(fewest_seen, *arrived);
        rq_combine(threads, t >= 0);
    }
}

RQ_KERNEL void count_blocks(rq_block block, rq_sum_i64 *blocks)
{
    RQ_ONCE(block) {
        rq_combine(blocks, 1);
    }
}
