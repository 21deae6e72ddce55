/*
 * The thread loops, for a device that runs each of a block's threads by itself. Valid C and C++. They need an rq_block,
 * rq_this_thread(block) and rq_block_barrier(block).
 */
#ifndef RUNQ_GPU_THREAD_LOOPS_H
#define RUNQ_GPU_THREAD_LOOPS_H

#include <runq/kernel/arithmetic.h>

/* Each is a loop of one pass, so that `continue` works and the barrier follows the user's statement. */
#define RQ_THEN_BARRIER(block) for (bool rq_before = true; rq_before; rq_before = false, rq_block_barrier(block))
#define RQ_EACH_THREAD_NOWAIT(block, t) for (rq_index t = rq_this_thread(block), rq_pass = 1; rq_pass; rq_pass = 0)
#define RQ_EACH_THREAD(block, t) RQ_THEN_BARRIER(block) RQ_EACH_THREAD_NOWAIT(block, t)
#define RQ_ONCE(block) RQ_THEN_BARRIER(block) for (bool rq_pass = rq_this_thread(block) == 0; rq_pass; rq_pass = false)

/* It counts what is left, because an index that steps past `end` may overflow. */
#define RQ_EACH_INDEX(block, i, begin, end)                                                                            \
    RQ_THEN_BARRIER(block)                                                                                             \
    for (rq_index rq_begin_##i = (begin), rq_left_##i = rq_indices_between(rq_begin_##i, end) - rq_this_thread(block), \
                  i = rq_add_i64(rq_begin_##i, rq_this_thread(block));                                                 \
         rq_left_##i > 0; rq_left_##i -= (block).size, i = rq_add_i64(i, (block).size))

RQ_FUNCTION rq_index rq_indices_between(rq_index begin, rq_index end)
{
    return (rq_index)((uint64_t)(end > begin ? end : begin) - (uint64_t)begin);
}

#endif
