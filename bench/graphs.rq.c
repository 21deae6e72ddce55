/* Small kernels that the rows of graphs string together, each with one job, as a textbook has them. */
#include "baselines/formulas.h"

#include <runq/kernel.h>

RQ_KERNEL void sweep(rq_index i, const double *restrict in, double *restrict out)
{
    out[i] = bench_smoothed(&in[i]);
}

RQ_KERNEL void multiply(rq_index i, const double *restrict x, const double *restrict y, double *restrict out)
{
    out[i] = x[i] * y[i];
}

/* ---- Conjugate gradients. The dot products are `dot`, of kernels.rq.c, and `squares`. ---- */

RQ_KERNEL void start_solve(rq_index i, const double *restrict b, double *restrict x, double *restrict r,
                           double *restrict p)
{
    x[i] = 0;
    r[i] = b[i];
    p[i] = b[i];
}

RQ_KERNEL void apply_matrix(rq_index i, uint32_t edge, const double *restrict p, double *restrict ap)
{
    ap[i] = bench_laplacian(i, edge, p);
}

RQ_KERNEL void update_solution(rq_index i, const double *restrict r_dot_r, const double *restrict p_dot_ap,
                               const double *restrict p, double *restrict x)
{
    x[i] += *r_dot_r / *p_dot_ap * p[i];
}

RQ_KERNEL void update_residual(rq_index i, const double *restrict r_dot_r, const double *restrict p_dot_ap,
                               const double *restrict ap, double *restrict r)
{
    r[i] -= *r_dot_r / *p_dot_ap * ap[i];
}

RQ_KERNEL void squares(rq_index i, const double *restrict r, rq_sum_f64 *total)
{
    rq_combine(total, r[i] * r[i]);
}

RQ_KERNEL void update_direction(rq_index i, const double *restrict new_r_dot_r, const double *restrict r_dot_r,
                                const double *restrict r, double *restrict p)
{
    p[i] = r[i] + *new_r_dot_r / *r_dot_r * p[i];
}
