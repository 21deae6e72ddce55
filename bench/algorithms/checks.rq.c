/* Makes the inputs of the algorithms' rows, and checks their outputs where they lie. */
#include <math.h>
#include <runq/kernel.h>

#include "../data.h"

RQ_KERNEL void make_integers(rq_index i, int64_t *terms)
{
    terms[i] = (int64_t)(bench_random(BENCH_SEED_X, i) >> 40);
}

RQ_KERNEL void make_keys(rq_index i, uint32_t *keys)
{
    keys[i] = (uint32_t)bench_random(BENCH_SEED_X, i);
}

/* Half the flags are set. An item's whole part is its index, so that a selected item tells where it came from. */
RQ_KERNEL void make_flagged(rq_index i, double *items, uint8_t *flags, rq_sum_i64 *flagged)
{
    items[i] = (double)i + (bench_value(BENCH_SEED_X, i) - 1) / 2;
    flags[i] = (uint8_t)(bench_random(BENCH_SEED_Y, i) & 1);
    rq_combine(flagged, (int64_t)flags[i]);
}

RQ_KERNEL void check_integer_sums(rq_index i, const uint64_t *terms, const uint64_t *sums, rq_sum_i64 *wrong)
{
    rq_combine(wrong, (int64_t)(sums[i] - (i > 0 ? sums[i - 1] : 0) != terms[i]));
}

/* The tolerance is far below the least term, which is 1, and far above the rounding of sums below 10^9. */
RQ_KERNEL void check_real_sums(rq_index i, const double *terms, const double *sums, rq_sum_i64 *wrong)
{
    rq_combine(wrong, (int64_t) !(fabs(sums[i] - (i > 0 ? sums[i - 1] : 0) - terms[i]) < 1e-2));
}

RQ_KERNEL void check_selected(rq_index i, int64_t n, const double *items, const uint8_t *flags, const double *selected,
                              rq_sum_i64 *wrong)
{
    const double item = selected[i];
    const bool right = item >= 0 && item < (double)n && items[(int64_t)item] == item && flags[(int64_t)item] &&
                       (i == 0 || selected[i - 1] < item);
    rq_combine(wrong, (int64_t)!right);
}

/* The hashes of the keys before and after cancel only if both are the same keys. */
RQ_KERNEL void check_sorted(rq_index i, const uint32_t *keys, const uint32_t *sorted, rq_sum_i64 *wrong,
                            rq_sum_u64 *balance)
{
    rq_combine(wrong, (int64_t)(i > 0 && sorted[i - 1] > sorted[i]));
    rq_combine(balance, bench_random(0, keys[i]) - bench_random(0, sorted[i]));
}
