#include <runq/kernel.h>

RQ_KERNEL void alone_in_its_file(rq_index i, int64_t *counts)
{
    counts[i] *= 2;
}
