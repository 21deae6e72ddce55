#include <runq/kernel.h>

/* The address comes as a number, which no backend can refuse beforehand. */
RQ_KERNEL void write_astray(rq_index i, uint64_t address, rq_sum_i64 *total)
{
    if (i == 777) {
        *(volatile int64_t *)(uintptr_t)address = i; // NOLINT(performance-no-int-to-ptr)
    }
    rq_combine(total, 1);
}
