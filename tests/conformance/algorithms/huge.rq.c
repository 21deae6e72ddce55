/* Makes and checks arrays too long to bring to the host. Item i of n is n - 1 - i. */
#include <runq/kernel.h>

/* One flag in each `period` is clear, starting with the first. */
RQ_KERNEL void huge_make(rq_index i, int64_t n, int64_t period, uint32_t *items, uint8_t *flags)
{
    items[i] = (uint32_t)(n - 1 - i);
    flags[i] = i % period != 0;
}

RQ_KERNEL void huge_check_sums(rq_index i, int64_t n, const uint32_t *sums, rq_sum_i64 *wrong)
{
    const uint64_t terms = (uint64_t)i + 1;
    rq_combine(wrong, (int64_t)(sums[i] != (uint32_t)(terms * (uint64_t)(n - 1) - terms * (uint64_t)i / 2)));
}

/* The first `flagged` items should be those with a set flag, and the rest the others. */
RQ_KERNEL void huge_check_parts(rq_index i, int64_t n, int64_t period, int64_t flagged, const uint32_t *items,
                                rq_sum_i64 *wrong)
{
    const int64_t origin = i < flagged ? i + i / (period - 1) + 1 : (i - flagged) * period;
    rq_combine(wrong, (int64_t)(items[i] != (uint32_t)(n - 1 - origin)));
}

RQ_KERNEL void huge_check_sorted(rq_index i, const uint32_t *items, rq_sum_i64 *wrong)
{
    rq_combine(wrong, (int64_t)(items[i] != (uint32_t)i));
}
