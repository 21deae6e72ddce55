/* Hands a finished value over as the sum of one term, so that it follows the rule for reductions in every detail. */
#include <runq/kernel.h>

RQ_KERNEL void deliver_result_32(rq_index i, const uint32_t *value, rq_sum_u32 *result)
{
    rq_combine(result, value[i]);
}

RQ_KERNEL void deliver_result_64(rq_index i, const uint64_t *value, rq_sum_u64 *result)
{
    rq_combine(result, value[i]);
}
