/* Kernels of particle codes. */
#include "../baselines/formulas.h"

#include <runq/kernel.h>

RQ_KERNEL void find_forces(rq_index i, const bench_vector *restrict atoms, const int32_t *restrict counts,
                           const int32_t *restrict neighbours, int64_t item_stride, int64_t list_stride,
                           bench_vector *restrict forces, rq_sum_f64 *energy)
{
    bench_vector force = {0, 0, 0};
    rq_combine(energy, bench_add_forces(atoms[i], atoms, &neighbours[i * item_stride], counts[i], list_stride, &force));
    forces[i] = force;
}

RQ_KERNEL void deposit(rq_index p, double charge, const double *restrict x, const double *restrict y,
                       rq_array_sum_f64 *mesh)
{
    rq_combine_at(mesh, charge, bench_cell(x[p], y[p]));
}

/* Each block deposits `share` of the n particles on a copy of its own. */
RQ_KERNEL void deposit_locally(rq_block block, int64_t n, int64_t share, double charge, const double *restrict x,
                               const double *restrict y, double *restrict mesh)
{
    RQ_LOCAL double copy[BENCH_CELLS];
    const rq_index first = block.index * share, last = first + share < n ? first + share : n;
    RQ_EACH_INDEX(block, cell, 0, BENCH_CELLS) {
        copy[cell] = 0;
    }
    RQ_EACH_INDEX(block, p, first, last) {
        rq_atomic_add(&copy[bench_cell(x[p], y[p])], charge);
    }
    RQ_EACH_INDEX(block, cell, 0, BENCH_CELLS) {
        rq_atomic_add(&mesh[cell], copy[cell]);
    }
}
