#include <runq/kernel.h>

RQ_KERNEL void add_exactly(rq_index i, const double *x, rq_exact_sum *total)
{
    rq_combine(total, x[i]);
}

/* Two exact sums among other reducers. One takes three terms in each iteration, and the other at most one. */
RQ_KERNEL void add_several(rq_index i, rq_index j, int64_t columns, const double *x, rq_sum_u32 *count,
                           rq_exact_sum *thrice, rq_max_i64 *last, rq_exact_sum *odd)
{
    const rq_index at = i * columns + j;
    rq_combine(count, 1U);
    for (int k = 0; k < 3; k++) {
        rq_combine(thrice, x[at]);
    }
    rq_combine(last, at);
    if (at % 2) {
        rq_combine(odd, x[at]);
    }
}

RQ_KERNEL void add_in_blocks(rq_block block, int64_t n, const double *x, rq_exact_sum *total)
{
    RQ_EACH_INDEX(block, i, block.index * n / block.count, (block.index + 1) * n / block.count) {
        rq_combine(total, x[i]);
    }
}

RQ_KERNEL void add_copies(rq_index i, double term, rq_exact_sum *total)
{
    (void)i;
    rq_combine(total, term);
}

/* The products must be rounded before they are added, even where the compiler may fuse. */
RQ_KERNEL void add_squares(rq_index i, const double *x, rq_exact_sum *total)
{
    rq_combine(total, x[i] * x[i]);
}

RQ_KERNEL void merge_and_round(rq_index i, const rq_exact *parts, double *out)
{
    rq_exact both = parts[0];
    rq_exact_merge(&both, &parts[1]);
    out[i] = rq_exact_value(&both);
}
