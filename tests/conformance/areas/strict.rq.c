#include <runq/kernel.h>

#include "strict.h"

RQ_KERNEL void strict_doubles(rq_index i, const double *restrict in, double *restrict out)
{
    work_out_doubles(in[3 * i], in[3 * i + 1], in[3 * i + 2], out + i * FORMULA_COUNT);
}

RQ_KERNEL void strict_floats(rq_index i, const double *restrict in, double *restrict out)
{
    work_out_floats((float)in[3 * i], (float)in[3 * i + 1], (float)in[3 * i + 2], out + i * FORMULA_COUNT);
}
