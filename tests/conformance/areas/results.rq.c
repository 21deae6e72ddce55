#include <runq/kernel.h>

/* Terms of many sizes and both signs, so that any change in the order of adding shows in the last bits. */
RQ_KERNEL void add_roughly(rq_index i, const double *x, rq_sum_f64 *wide, rq_sum_f32 *narrow)
{
    rq_combine(wide, x[i]);
    rq_combine(narrow, (float)x[i]);
}

RQ_KERNEL void count_and_add(rq_index i, rq_sum_u32 *count, const int64_t *x, rq_sum_i64 *total, rq_maxloc_i64 *most)
{
    rq_combine(count, 1U);
    rq_combine(total, x[i]);
    rq_combine_at(most, x[i], i);
}

RQ_KERNEL void add_to_scalar(rq_index i, const int64_t *scalar, rq_sum_i64 *total)
{
    rq_combine(total, (*scalar + i) % 1000);
}

RQ_KERNEL void write_and_add(rq_index i, int64_t first, int64_t *x, rq_sum_i64 *total)
{
    x[i] = first + i;
    rq_combine(total, first + i);
}
