/* Block kernels: private and shared memory, folds, and the grid's barrier. */
#include <runq/kernel.h>

/* Reverses each block's items, and gives their sum, least and greatest. */
RQ_KERNEL void mirror(rq_block block, int *items, int *folds, RQ_LOCAL int *tile)
{
    int *own = items + block.index * block.size;
    RQ_PRIVATE(int, held);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        RQ_MINE(held, t) = own[t];
        tile[t] = own[t];
    }
    rq_block_barrier(block);
    RQ_EACH_INDEX(block, k, 0, block.size) {
        own[k] = tile[block.size - 1 - k];
    }
    const int sum = rq_block_sum(block, held), least = rq_block_min(block, held), most = rq_block_max(block, held);
    RQ_ONCE(block) {
        folds[3 * block.index] = sum;
        folds[3 * block.index + 1] = least;
        folds[3 * block.index + 2] = most;
    }
}

/* Each block reads what the next one stored, which is one more than that block's number. */
RQ_KERNEL void pass_on(rq_block block, int *items, rq_min_i32 *least, rq_max_i32 *most)
{
    const rq_index next = (block.index + 1) % block.count;
    RQ_EACH_THREAD(block, t) {
        items[block.index * block.size + t] = (int)block.index + 1;
    }
    rq_grid_barrier(block);
    RQ_EACH_THREAD(block, t) {
        rq_combine(least, items[next * block.size + t] - (int)next);
        rq_combine(most, items[next * block.size + t] - (int)next);
    }
}
