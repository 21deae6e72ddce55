#include <runq/kernel.h>

RQ_KERNEL void add_powers(rq_index i, RQ_SPECIALIZE(2, 5, 2) int order, int64_t *x, rq_sum_i64 *total)
{
    int64_t power = 1;
    for (; order > 0; order--) {
        power *= i % 7;
    }
    x[i] = power;
    rq_combine(total, power);
}

RQ_KERNEL void report(rq_index i, RQ_SPECIALIZE(-1, 3) signed char small, double between,
                      RQ_SPECIALIZE() uint64_t large, RQ_SPECIALIZE(1) bool flag, RQ_SPECIALIZE(INT64_MIN) int64_t low,
                      int64_t *out)
{
    const int64_t seen[] = {small, (int64_t)between, (int64_t)large, flag, low};
    out[i] = seen[i];
}

RQ_KERNEL RQ_THREADS(16) void rotate(rq_block block, RQ_SPECIALIZE(1) unsigned by, int64_t *x, rq_array_sum_i64 *firsts)
{
    RQ_LOCAL int64_t ring[16];
    RQ_EACH_THREAD(block, t) {
        ring[(t + by) % 16] = t;
    }
    RQ_EACH_THREAD(block, t) {
        x[block.index * 16 + t] = ring[t];
    }
    RQ_ONCE(block) {
        rq_combine_at(firsts, 1, ring[0]);
    }
}
