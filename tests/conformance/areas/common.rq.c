/* Small kernels that several areas use. */
#include <runq/kernel.h>

RQ_KERNEL void ramp(rq_index i, int64_t first, int64_t *x)
{
    x[i] = first + i;
}

RQ_KERNEL void affine(rq_index i, uint64_t factor, uint64_t term, const int64_t *in, int64_t *out)
{
    out[i] = (int64_t)(factor * (uint64_t)in[i] + term);
}

RQ_KERNEL void add_up(rq_index i, const int64_t *x, rq_sum_i64 *total)
{
    rq_combine(total, x[i]);
}

RQ_KERNEL void add_indices(rq_index i, int64_t offset, rq_sum_i64 *total)
{
    rq_combine(total, i + offset);
}

/* No compiler can shorten this chain or drop it, yet it never reaches 0 from 1. */
RQ_KERNEL void spin(rq_index i, int steps, uint64_t *never_written)
{
    uint64_t state = (uint64_t)i + 1;
    for (int step = 0; step < steps; step++) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
    }
    if (state == 0) {
        *never_written = 1;
    }
}
