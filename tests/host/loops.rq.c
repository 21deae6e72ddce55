#include "loops.h"

RQ_KERNEL void count_loads(rq_index i, rq_index j, rq_index k, load *mine)
{
    (void)i, (void)j, (void)k;
    mine->own++;
}
