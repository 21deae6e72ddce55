#include <runq/kernel.h>

RQ_KERNEL void add_terms(rq_index i, const double *terms, rq_exact_sum *total)
{
    rq_combine(total, terms[i]);
}

RQ_KERNEL void round_sums(rq_index i, const rq_exact *sums, double *values)
{
    values[i] = rq_exact_value(&sums[i]);
}
