/* Kernels that show when, and in what order, the backend runs them. */
#include <runq/kernel.h>

#include <math.h>

RQ_KERNEL void add(rq_index i, double term, double *x)
{
    x[i] += term;
}

/* Terms of many sizes and both signs, whose rounded sum depends on the order. */
RQ_KERNEL void uneven_sum(rq_index row, rq_index column, rq_sum_f32 *narrow, rq_sum_f64 *wide)
{
    const double term = (double)(column % 7 - 3) * 1e3 + 1.0 / (double)(row * 31 + column + 1);
    rq_combine(narrow, (float)term);
    rq_combine(wide, term);
}

RQ_KERNEL void elementary(rq_index i, double *x)
{
    x[i] = i % 2 ? exp((double)i / 1024) : sin((double)i);
}

/* Each of the next three notes the turn at which an iteration or a block ran. */
RQ_KERNEL void note_iterations(rq_index i, int *clock, int *turns)
{
    turns[i] = rq_atomic_add(clock, 1);
}

RQ_KERNEL void note_and_count(rq_index i, int *clock, int *turns, rq_sum_i32 *count)
{
    turns[i] = rq_atomic_add(clock, 1);
    rq_combine(count, 1);
}

RQ_KERNEL void note_blocks(rq_block block, int *clock, int *turns)
{
    RQ_ONCE(block) {
        turns[block.index] = rq_atomic_add(clock, 1);
    }
}

/* Reads shared memory before it writes it. */
RQ_KERNEL void peek(rq_block block, int *seen, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        seen[block.index] = tile[0];
        tile[0] = 7;
    }
}

/* Spins until all the blocks have started, as only a cooperative launch may. */
RQ_KERNEL void spin_for_all(rq_block block, int *started)
{
    RQ_ONCE(block) {
        rq_atomic_add(started, 1);
        while (rq_atomic_add(started, 0) < block.count) {
        }
    }
}
