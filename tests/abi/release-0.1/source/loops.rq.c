/* Loop kernels: structs, enums, tables, math, each kind of reducer, hooks and atomics. */
#include "shared.h"

#include <math.h>

static const int signs[2] = {[ODD] = -1, [EVEN] = 1};

/* `new` and `class` are ordinary names in C. */
RQ_KERNEL void draw(rq_index row, rq_index column, int64_t width, line along, double *restrict x)
{
    const rq_index new = row *width + column;
    const parity class = new % 2 ? ODD : EVEN;
    x[new] = signs[class] * (along.slope * sqrt((double)(new *new)) + along.offset);
}

RQ_KERNEL void survey(rq_index i, const double *x, parity counted, rq_sum_i64 *sum, rq_prod_f32 *product,
                      rq_min_f64 *least, rq_maxloc_f64 *peak, bounds_reducer *all, tally *mine)
{
    rq_combine(sum, (int64_t)x[i]);
    rq_combine(product, i < 10 ? 2.0f : 1.0f);
    rq_combine(least, x[i]);
    rq_combine_at(peak, x[i], i);
    bounds_reducer_combine(all, (bounds){x[i], x[i]});
    mine->count += RQ_ON_DEVICE ? (i & 1) == counted : i % 2 == counted;
}

RQ_KERNEL void contend(rq_index i, uint32_t *words, double *numbers)
{
    rq_atomic_add(&words[0], 2u);
    rq_atomic_max(&words[1], (uint32_t)i);
    if (rq_atomic_exchange(&words[2], 1u) == 0) {
        rq_atomic_add(&words[3], 1u);
    }
    if (rq_atomic_compare_exchange(&words[4], 0u, 9u) == 0) {
        rq_atomic_add(&words[3], 1u);
    }
    rq_atomic_add(&numbers[0], 0.5);
    rq_atomic_min(&numbers[1], (double)-i);
}
