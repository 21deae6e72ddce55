#include <runq/kernel.h>

/* Every reducer of one type, in one pass. x[0] and factors[0] belong to the index `first`. */
#define REDUCE_ALL(S, type)                                                                                       \
    RQ_KERNEL void reduce_##S(rq_index i, int64_t first, const type *x, const type *factors, rq_sum_##S *sum,     \
                              rq_prod_##S *product, rq_min_##S *least, rq_max_##S *most, rq_minloc_##S *least_at, \
                              rq_maxloc_##S *most_at)                                                             \
    {                                                                                                             \
        const type item = x[i - first];                                                                           \
        rq_combine(sum, item);                                                                                    \
        rq_combine(product, factors[i - first]);                                                                  \
        rq_combine(least, item);                                                                                  \
        rq_combine(most, item);                                                                                   \
        rq_combine_at(least_at, item, i);                                                                         \
        rq_combine_at(most_at, item, i);                                                                          \
    }

REDUCE_ALL(i32, int32_t)
REDUCE_ALL(u32, uint32_t)
REDUCE_ALL(i64, int64_t)
REDUCE_ALL(u64, uint64_t)
REDUCE_ALL(f32, float)
REDUCE_ALL(f64, double)

RQ_KERNEL void three_at_once(rq_index i, rq_sum_i32 *sum, rq_min_i64 *least, rq_max_f64 *most)
{
    rq_combine(sum, (int32_t)i + 1);
    rq_combine(least, i + 5);
    rq_combine(most, (double)(i - 5));
}

RQ_KERNEL void add_odd_numbers(rq_index i, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i + 5);
}

static void feed_twice(rq_sum_i64 *total, int64_t term)
{
    rq_combine(total, term);
    rq_combine(total, term);
}

/* Feeds one reducer never, and the others from no times to several. The indices given fall as i rises. */
RQ_KERNEL void feed_unevenly(rq_index i, rq_min_f32 *unfed, rq_sum_i64 *total, rq_maxloc_i32 *last)
{
    (void)unfed;
    if (i % 4 == 0) {
        return;
    }
    for (rq_index k = 0; k < i % 4; k++) {
        feed_twice(total, 1);
    }
    rq_combine_at(last, 7, -i);
}
