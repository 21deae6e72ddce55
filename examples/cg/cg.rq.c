/*
 * An iteration is the textbook's five lines in two passes over memory, one for each dot product:
 *
 *     turn    p = r + beta p;  p.Ap                      where beta = r.r / (the last r.r)
 *     step    x = x + alpha p;  r = r - alpha A p;  r.r  where alpha = r.r / p.Ap
 *
 * A p is never stored: computing it again from cached neighbours costs less than writing it and reading it back. That
 * moves eight words a point. With a loop for each line, as in bench/graphs.rq.c, a graph needs three passes, since it
 * cannot join a stencil to the loop that makes its input.
 */
#include <runq/kernel.h>

#include "slab.h"

#include <string.h>

/* As a hook, this divides once for each worker and not once for each point. */
static void factor_begin(cg_factor *factor, rq_index worker)
{
    const double r_dot_r = *factor->r_dot_r, quotient = r_dot_r / *factor->divisor;
    const bool converged = !(r_dot_r > factor->goal);
    factor->value = converged ? 0 : quotient;
    if (worker == 0 && factor->iterations && !converged) {
        rq_atomic_add(factor->iterations, 1); /* Unlike ++, it need not wait for the old count. */
    }
}

static void factor_end(cg_factor *factor, rq_index worker)
{
    (void)factor, (void)worker;
}

RQ_HOOKS(cg_factor, factor_begin, factor_end, false);

static rq_index place(cg_slab slab, rq_index k, rq_index j, rq_index i)
{
    return k * slab.plane + j * slab.row + i;
}

/* One element of A v. */
static double stencil(cg_slab slab, const double *v, rq_index at)
{
    const double across = (v[at - slab.row] + v[at + slab.row]) + (v[at - slab.plane] + v[at + slab.plane]);
    return 6 * v[at] - (v[at - 1] + v[at + 1]) - across;
}

/*
 * Stores next = r + beta p at one point, and gives that point's term of next . A next. A is symmetric, so counting the
 * three higher neighbours twice stands for all six.
 */
static double turn_at(cg_slab slab, rq_index at, double beta, const double *r, const double *p, double *next)
{
    const double here = r[at] + beta * p[at];
    const double in_row = r[at + 1] + beta * p[at + 1];
    const double in_plane = r[at + slab.row] + beta * p[at + slab.row];
    const double above = r[at + slab.plane] + beta * p[at + slab.plane];
    next[at] = here;
    return 2 * here * ((here - in_row) + (here - in_plane) + (here - above));
}

/* Moves x along p at one point, and gives that point's term of the new r.r. */
static double step_at(cg_slab slab, rq_index at, double alpha, const double *p, double *x, double *r)
{
    const double residual = r[at] - alpha * stencil(slab, p, at);
    x[at] += alpha * p[at];
    r[at] = residual;
    return residual * residual;
}

/* The two passes, for one kind of sum. */
#define PASSES(turn, step, sum_type)                                                                          \
    RQ_KERNEL void turn(rq_index k, rq_index j, rq_index i, cg_slab slab, const double *restrict r,           \
                        const double *restrict p, double *restrict next, cg_factor *beta, sum_type *p_dot_ap) \
    {                                                                                                         \
        rq_combine(p_dot_ap, turn_at(slab, place(slab, k, j, i), beta->value, r, p, next));                   \
    }                                                                                                         \
    RQ_KERNEL void step(rq_index k, rq_index j, rq_index i, cg_slab slab, const double *restrict p,           \
                        double *restrict x, double *restrict r, cg_factor *alpha, sum_type *r_dot_r)          \
    {                                                                                                         \
        rq_combine(r_dot_r, step_at(slab, place(slab, k, j, i), alpha->value, p, x, r));                      \
    }

PASSES(turn, step, rq_sum_f64)
PASSES(turn_exact, step_exact, rq_exact_sum)

/* Repeats the neighbours' update of p on both ghost planes, so that only r has to be exchanged. */
RQ_KERNEL void turn_ghosts(rq_index side, rq_index i, cg_slab slab, const double *restrict r, const double *restrict p,
                           double *restrict next, cg_factor *beta)
{
    const rq_index at = side * (slab.planes + 1) * slab.plane + i;
    next[at] = r[at] + beta->value * p[at];
}

/* Sets x = p = 0 and r = b, ghosts and padding included. On a CPU this also puts each page near its thread. */
RQ_KERNEL void start(rq_index k, rq_index j, rq_index i, cg_slab slab, double *x, double *r, double *p, double *next)
{
    const rq_index at = place(slab, k, j, i);
    r[at] = k >= 1 && k <= slab.planes && j < slab.size && i < slab.size ? 1 : 0;
    x[at] = p[at] = next[at] = 0;
}

/* These two set scalars in queue order, for less than the cost of a copy. */
RQ_KERNEL void reset(rq_index i, cg_scalars values, cg_scalars *to)
{
    to[i] = values;
}

RQ_KERNEL void store(rq_index i, double value, double *to)
{
    to[i] = value;
}

/* Sums the squares of b - A x. */
RQ_KERNEL void misfit(rq_index k, rq_index j, rq_index i, cg_slab slab, const double *x, rq_exact_sum *sum)
{
    const double residual = 1 - stencil(slab, x, place(slab, k, j, i));
    rq_combine(sum, residual * residual);
}

/* Sums a hash of each value and its place in the whole cube. Integers add up to the same in any order. */
RQ_KERNEL void hash(rq_index k, rq_index j, rq_index i, cg_slab slab, const double *x, rq_sum_u64 *sum)
{
    const rq_index point = ((slab.below + k - 1) * slab.size + j) * slab.size + i;
    uint64_t bits;
    memcpy(&bits, &x[place(slab, k, j, i)], sizeof bits);
    bits += (uint64_t)point * 0x9e3779b97f4a7c15;
    for (int round = 0; round < 2; round++) {
        bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    }
    rq_combine(sum, bits ^ bits >> 32);
}
