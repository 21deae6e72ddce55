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

/* The last rows cost a hundred times as much as the others, so threads take them from each other. */
RQ_KERNEL void uneven_rows(rq_index i, int64_t rows, rq_sum_f64 *total, rq_array_sum_i64 *visits)
{
    double term = 0;
    for (int k = 0; k < (i < rows - rows / 16 ? 4 : 400); k++) {
        term += sin((double)(i + k));
    }
    rq_combine(total, term);
    rq_combine_at(visits, 1, i % 2);
}

RQ_KERNEL void uneven_blocks(rq_block block, rq_sum_f64 *total)
{
    RQ_LOCAL double terms[8];
    RQ_EACH_INDEX(block, t, 0, 8) {
        terms[t] = 0;
        for (int k = 0; k < (block.index < 16 ? 400 : 4); k++) {
            terms[t] += sin((double)(block.index * t + k));
        }
    }
    RQ_EACH_INDEX(block, t, 0, 8) {
        rq_combine(total, terms[7 - t]);
    }
}
