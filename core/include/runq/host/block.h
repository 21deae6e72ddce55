/* Block kernels on the CPU. One thread runs a whole block, so a thread loop is a plain loop and needs no barrier. */
#ifndef RUNQ_HOST_BLOCK_H
#define RUNQ_HOST_BLOCK_H

#include <runq/kernel/arithmetic.h>
#include <runq/kernel/shapes.h>
#include <runq/module.h>

/* A block kernel's first parameter. */
typedef struct rq_block {
    rq_index index; /* Of this block. */
    rq_index count; /* Blocks in the grid. */
    rq_index size;  /* Threads in each. */
    rq_host_barrier *rq_barrier;
} rq_block;

/* Runs the next statement for each thread `t`, in any order, then a barrier. No break, return or barrier in it. */
#define RQ_EACH_THREAD(block, t) for (rq_index t = 0; t < (block).size; t++)

/* The same with no barrier at the end. */
#define RQ_EACH_THREAD_NOWAIT(block, t) RQ_EACH_THREAD(block, t)

/* Shares the indices from `begin` up to `end` among the block's threads, then a block barrier. */
#define RQ_EACH_INDEX(block, i, begin, end) \
    for (rq_index i = ((void)(block), (begin)), rq_end_##i = (end); i < rq_end_##i; i++)

/* A static analyser would try blocks too small to fill an RQ_LOCAL variable. So it sees one pass, by any thread. */
#ifdef __clang_analyzer__
rq_index rq_any_index(rq_block rq_this, rq_index rq_begin, rq_index rq_end);
#undef RQ_EACH_THREAD
#undef RQ_EACH_INDEX
#define RQ_EACH_THREAD(block, t) RQ_EACH_INDEX(block, t, 0, (block).size)
#define RQ_EACH_INDEX(block, i, begin, end) \
    for (rq_index i = rq_any_index(block, begin, end), rq_pass_##i = 1; rq_pass_##i; rq_pass_##i = 0)
#endif

/* Runs the next statement on one thread, then a block barrier. */
#define RQ_ONCE(block) for (bool rq_once = ((void)(block), true); rq_once; rq_once = false)

/* Declares a variable of which each thread has its own, and which outlives a thread loop. */
#define RQ_PRIVATE(type, name) RQ_NO_FIRST_VALUE __typeof__(type) name[RQ_MAX_THREADS_PER_BLOCK]

/* That variable, inside a loop over the threads `t`. */
#define RQ_MINE(name, t) ((name)[t])

/* A private variable folded over the block by the reducers' rules. Called outside the loops. */
#define rq_block_sum(block, name) (RQ_FOR_TYPE(rq_block_sum, (name)[0]))(block, name)
#define rq_block_min(block, name) (RQ_FOR_TYPE(rq_block_min, (name)[0]))(block, name)
#define rq_block_max(block, name) (RQ_FOR_TYPE(rq_block_max, (name)[0]))(block, name)

/* Turns it into the sum over the threads before, and gives the sum over all. */
#define rq_block_scan(block, name) (RQ_FOR_TYPE(rq_block_scan, (name)[0]))(block, name)

/* Whether it is true in any thread, and in all. */
#define rq_block_any(block, name) RQ_IS_ANYWHERE(block, name, true)
#define rq_block_all(block, name) ((bool)!RQ_IS_ANYWHERE(block, name, false))
#define RQ_IS_ANYWHERE(block, name, truth)                 \
    __extension__({                                        \
        const rq_block rq_voters = (block);                \
        int rq_found = 0;                                  \
        RQ_EACH_THREAD(rq_voters, rq_voter) {              \
            rq_found |= (bool)(name)[rq_voter] == (truth); \
        }                                                  \
        (bool)rq_found;                                    \
    })

/* Its value in thread `t`. */
#define rq_block_broadcast(block, name, ...) ((name)[rq_wrap_thread(__VA_ARGS__, (block).size)])

#define RQ_BLOCK_SCAN(name, type, add)                     \
    RQ_FUNCTION type name(rq_block rq_this, type *rq_each) \
    {                                                      \
        type rq_total = 0;                                 \
        RQ_EACH_THREAD(rq_this, rq_thread) {               \
            const type rq_term = rq_each[rq_thread];       \
            rq_each[rq_thread] = rq_total;                 \
            rq_total = (type)add(rq_total, rq_term);       \
        }                                                  \
        return rq_total;                                   \
    }

/* A fold keeps this many running values, so that it is no single chain of additions. */
#define RQ_FOLD_WIDTH 8

#define RQ_BLOCK_FOLD(name, type, identity, operation)                                                    \
    RQ_FUNCTION type name(rq_block rq_this, const type *rq_each)                                          \
    {                                                                                                     \
        type rq_running[RQ_FOLD_WIDTH];                                                                   \
        rq_index rq_at = 0;                                                                               \
        for (int rq_k = 0; rq_k < RQ_FOLD_WIDTH; rq_k++) {                                                \
            rq_running[rq_k] = identity;                                                                  \
        }                                                                                                 \
        for (; rq_at + RQ_FOLD_WIDTH <= rq_this.size; rq_at += RQ_FOLD_WIDTH) {                           \
            for (int rq_k = 0; rq_k < RQ_FOLD_WIDTH; rq_k++) {                                            \
                rq_running[rq_k] = (type)operation(rq_running[rq_k], rq_each[rq_at + rq_k]);              \
            }                                                                                             \
        }                                                                                                 \
        for (int rq_level = 2; rq_level >= 0; rq_level--) {                                               \
            for (int rq_k = 0; rq_k < 1 << rq_level; rq_k++) {                                            \
                rq_running[rq_k] = (type)operation(rq_running[rq_k], rq_running[rq_k + (1 << rq_level)]); \
            }                                                                                             \
        }                                                                                                 \
        for (; rq_at < rq_this.size; rq_at++) {                                                           \
            rq_running[0] = (type)operation(rq_running[0], rq_each[rq_at]);                               \
        }                                                                                                 \
        return rq_running[0];                                                                             \
    }

#define RQ_BLOCK_FOLDS(word, S, type)                                         \
    RQ_BLOCK_SCAN(rq_block_scan_##word, type, rq_add_##S)                     \
    RQ_BLOCK_FOLD(rq_block_sum_##word, type, 0, rq_add_##S)                   \
    RQ_BLOCK_FOLD(rq_block_min_##word, type, rq_highest_##S(), rq_lesser_##S) \
    RQ_BLOCK_FOLD(rq_block_max_##word, type, rq_lowest_##S(), rq_greater_##S)

RQ_C_NUMBER_TYPES(RQ_BLOCK_FOLDS)

/* All threads of the block meet, and their earlier writes are visible to each other. */
RQ_FUNCTION void rq_block_barrier(rq_block rq_this)
{
    (void)rq_this;
}

/* The same for all blocks of a cooperative launch. Any other launch of a kernel that calls this is refused. */
RQ_FUNCTION void rq_grid_barrier(rq_block rq_this)
{
    rq_this.rq_barrier->wait(rq_this.rq_barrier);
}

#endif
