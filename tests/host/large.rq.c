#include "large.h"

/* Iteration i adds i to one of the last two counts. */
RQ_KERNEL void count_by_parity(rq_index i, mebibyte_sum *all)
{
    mebibyte one = no_mebibyte();
    one.at[MEBIBYTE_COUNTS - 1 - i % 2] = i;
    mebibyte_sum_combine(all, one);
}

RQ_KERNEL void count_twice(rq_block block, quarter_sum *indices, quarter_sum *sizes, visits *mine)
{
    RQ_ONCE(block) {
        quarter one = no_quarter();
        one.at[QUARTER_COUNTS - 1] = block.index;
        quarter_sum_combine(indices, one);
        one.at[QUARTER_COUNTS - 1] = block.size;
        quarter_sum_combine(sizes, one);
        mine->count++;
    }
}

typedef struct column {
    int64_t at[COLUMN_LENGTH];
} column;

/* Each thread keeps its number and its block's, at two places that only the launch knows. */
static int64_t add_through_columns(rq_block block, int low, int high)
{
    RQ_PRIVATE(column, kept);
    RQ_PRIVATE(int64_t, found);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(kept, t).at[low] = t;
        RQ_MINE(kept, t).at[high] = block.index;
    }
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(found, t) = RQ_MINE(kept, t).at[low] + RQ_MINE(kept, t).at[high];
    }
    return rq_block_sum(block, found);
}

RQ_KERNEL void keep_columns(rq_block block, int low, int high, rq_sum_i64 *total)
{
    const int64_t sum = add_through_columns(block, low, high);
    RQ_ONCE(block) {
        rq_combine(total, sum);
    }
}

/* The array is in a frame of its own, two calls away from the kernel. */
static __attribute__((noinline)) int64_t last_of_ramp(int64_t first, int length)
{
    int64_t ramp[SCRATCH_LENGTH];
    ramp[0] = first;
    for (int k = 1; k < length; k++) {
        ramp[k] = ramp[k / 2] + k - k / 2;
    }
    return ramp[length - 1];
}

static __attribute__((noinline)) int64_t last_of_next_ramp(int64_t before, int length)
{
    return last_of_ramp(before + 1, length);
}

RQ_KERNEL void add_ramps(rq_index i, int length, rq_sum_i64 *total)
{
    rq_combine(total, last_of_next_ramp(i, length));
}
