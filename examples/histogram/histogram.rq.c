#include <runq/kernel.h>

/* Each block counts its share of the bytes in shared memory, where atomics are cheap, and then adds its bins in. */
RQ_KERNEL void count_bytes(rq_block block, const uint8_t *bytes, int64_t n, uint32_t *counts, RQ_LOCAL uint32_t *bins)
{
    const rq_index begin = n * block.index / block.count;
    const rq_index end = n * (block.index + 1) / block.count;

    RQ_EACH_INDEX(block, bin, 0, UINT8_MAX + 1) {
        bins[bin] = 0;
    }
    RQ_EACH_INDEX(block, i, begin, end) {
        rq_atomic_add(&bins[bytes[i]], 1);
    }
    RQ_EACH_INDEX(block, bin, 0, UINT8_MAX + 1) {
        rq_atomic_add(&counts[bin], bins[bin]);
    }
}
