/* What stored.module was made from, by release 0.1's runq-cc with --target=none. */
#include <runq/kernel.h>

#include <math.h>

typedef struct place {
    rq_index index;
} place;

static double square(place at)
{
    return (double)(at.index * at.index);
}

RQ_KERNEL void roots(rq_index row, rq_index column, float scale, double *restrict x, rq_sum_f64 *total)
{
    const rq_index new = row * 10 + column;
    x[new] = scale * sqrt(square((place){new}));
    rq_combine(total, x[new]);
}

RQ_KERNEL void reverse(rq_block block, double *x, RQ_LOCAL double *tile)
{
    double *mine = x + block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        tile[t] = mine[t];
    }
    RQ_EACH_THREAD(block, t) {
        mine[t] = tile[block.size - 1 - t];
    }
}
