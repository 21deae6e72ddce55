#include <runq/kernel.h>

RQ_KERNEL void deposit(rq_index i, const int32_t *cells, rq_array_sum_i32 *i32, rq_array_sum_u32 *u32,
                       rq_array_sum_i64 *i64, rq_array_sum_u64 *u64, rq_array_sum_f32 *f32, rq_array_sum_f64 *f64)
{
    rq_combine_at(i32, -1, cells[i]);
    rq_combine_at(u32, 0x40000001, cells[i]);
    rq_combine_at(i64, -i, cells[i]);
    rq_combine_at(u64, 0x4000000000000001, cells[i]);
    rq_combine_at(f32, 0.5, cells[i]);
    rq_combine_at(f64, i, cells[i]);
}

RQ_KERNEL void count_divisors(rq_index i, rq_array_sum_f64 *counts)
{
    if (i % 2 == 0) {
        rq_combine_at(counts, 1, 2);
    }
    if (i % 3 == 0) {
        rq_combine_at(counts, 1, 3);
    }
    if (i % 7 == 0) {
        rq_combine_at(counts, 1, 7);
    }
}

static void spread(rq_array_sum_f64 *over, double weight, rq_index first)
{
    for (rq_index k = 0; k < 2; k++) {
        rq_combine_at(over, weight, first + k);
    }
}

RQ_KERNEL void spread_rows(rq_index row, rq_index column, rq_sum_i64 *count, rq_array_sum_f64 *rows,
                           rq_maxloc_i64 *last)
{
    spread(rows, 0.25, row);
    rq_combine(count, 1);
    rq_combine_at(last, row + column, row);
}

RQ_KERNEL void count_by_thread(rq_block block, rq_array_sum_i64 *counts, RQ_LOCAL int64_t *weights)
{
    RQ_EACH_THREAD(block, t) {
        weights[t] = block.size - t;
    }
    RQ_EACH_THREAD(block, t) {
        rq_combine_at(counts, weights[block.size - 1 - t], t);
    }
}

RQ_KERNEL void add_terms(rq_index i, const float *terms, rq_array_sum_f32 *first, rq_array_sum_f32 *second)
{
    rq_combine_at(i % 2 ? first : second, terms[i / 2 % 4], i / 2 % 4);
}
