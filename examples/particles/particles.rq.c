#include "plasma.h"
#include "random.h"

#include <runq/kernel.h>
#include <string.h>

/* How a particle is spread over the three nearest points of the grid. */
typedef struct cloud {
    int points[3];
    double weights[3];
} cloud;

/* Of order 1 it is a triangle, and of order 2 a smoother bell. */
static cloud cloud_at(double x, int order)
{
    const int nearest = (int)(x + 0.5);
    const double offset = x - nearest;
    const double below = order == 1 ? fmax(-offset, 0) : (0.5 - offset) * (0.5 - offset) / 2;
    const double above = order == 1 ? fmax(offset, 0) : (0.5 + offset) * (0.5 + offset) / 2;
    return (cloud){{(nearest + CELLS - 1) % CELLS, nearest % CELLS, (nearest + 1) % CELLS},
                   {below, 1 - below - above, above}};
}

static double on_ring(double x)
{
    return x - CELLS * floor(x / CELLS);
}

/* Two warm beams that run against each other, with a small ripple that the instability feeds on. */
RQ_KERNEL void load(rq_index p, plasma all)
{
    generator source = seeded((uint64_t)p);
    const double share = ((double)p + uniform(&source)) / (double)all.count;
    all.x[p] = on_ring(CELLS * (share + 0.001 * sin(2 * acos(-1.0) * share)));
    all.v[p] = (p % 2 ? 1 : -1) + 0.1 * normal(&source);
}

RQ_KERNEL void deposit(rq_index p, plasma all, RQ_SPECIALIZE(1, 2) int order, rq_array_sum_i64 *charges)
{
    const cloud own = cloud_at(all.x[p], order);
    const int64_t below = (int64_t)(own.weights[0] * CHARGE_PARTS), above = (int64_t)(own.weights[2] * CHARGE_PARTS);
    rq_combine_at(charges, below, own.points[0]);
    rq_combine_at(charges, CHARGE_PARTS - below - above, own.points[1]);
    rq_combine_at(charges, above, own.points[2]);
}

/* By Gauss's law the field is the charge to the left, less its mean. One block has a thread for each cell. */
RQ_KERNEL RQ_THREADS(CELLS) void solve(rq_block block, plasma all, const int64_t *charges, rq_exact_sum *energy)
{
    RQ_LOCAL int64_t doubled[CELLS];
    RQ_PRIVATE(int64_t, left);
    RQ_EACH_THREAD(block, t) {
        doubled[t] = RQ_MINE(left, t) = all.count * CHARGE_PARTS - charges[t] * CELLS;
    }
    rq_block_scan(block, left);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(left, t) = doubled[t] += 2 * RQ_MINE(left, t); /* Half of the cell's own charge counts. */
    }
    const int64_t mean = rq_block_sum(block, left) / CELLS;
    RQ_EACH_THREAD(block, t) {
        const double field = all.field[t] =
            (double)(doubled[t] - mean) * CELL_WIDTH / (2.0 * CHARGE_PARTS * (double)all.count);
        rq_combine(energy, field * field / (2 * CELLS));
    }
}

/* A leapfrog step. The energy is that at the time of the field, between the two speeds. */
RQ_KERNEL void push(rq_index p, plasma all, RQ_SPECIALIZE(1, 2) int order, rq_exact_sum *energy)
{
    const cloud own = cloud_at(all.x[p], order);
    const double before = all.v[p];
    double field = 0;
    for (int k = 0; k < 3; k++) {
        field += own.weights[k] * all.field[own.points[k]];
    }
    all.v[p] = before - TIME_STEP * field;
    all.x[p] = on_ring(all.x[p] + all.v[p] * (TIME_STEP / CELL_WIDTH));
    rq_combine(energy, before * all.v[p] / 2);
}

RQ_KERNEL void digest(rq_index p, plasma all, rq_sum_u64 *checksum)
{
    uint64_t x, v;
    memcpy(&x, &all.x[p], sizeof x);
    memcpy(&v, &all.v[p], sizeof v);
    rq_combine(checksum, scramble(scramble(x + (uint64_t)p) + v));
}
