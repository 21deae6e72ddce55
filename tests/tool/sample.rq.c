/* Linked into the test program, which inspects itself. */
#include <runq/kernel.h>

RQ_KERNEL void trace(rq_index i, rq_index j, const double *matrix, int64_t pitch, rq_sum_f64 *total)
{
    rq_combine(total, i == j ? matrix[i * pitch + j] : 0);
}
