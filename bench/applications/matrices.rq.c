/* Kernels that multiply by sparse, dense and small matrices. */
#include "../baselines/formulas.h"

#include <runq/kernel.h>

RQ_KERNEL RQ_THREADS(32) void csr_by_blocks(rq_block block, const int32_t *restrict starts,
                                            const int32_t *restrict columns, const double *restrict values,
                                            const double *restrict x, double *restrict out)
{
    RQ_PRIVATE(double, partial);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(partial, t) = 0;
        for (int32_t k = starts[block.index] + (int32_t)t; k < starts[block.index + 1]; k += 32) {
            RQ_MINE(partial, t) += values[k] * x[columns[k]];
        }
    }
    const double sum = rq_block_sum(block, partial);
    RQ_ONCE(block) {
        out[block.index] = sum;
    }
}

RQ_KERNEL void csr_by_rows(rq_index row, const int32_t *restrict starts, const int32_t *restrict columns,
                           const double *restrict values, const double *restrict x, double *restrict out)
{
    double sum = 0;
    for (int32_t k = starts[row]; k < starts[row + 1]; k++) {
        sum += values[k] * x[columns[k]];
    }
    out[row] = sum;
}

/* c = a b, where c is n x n and a has `depth` columns. n is a multiple of the tile, and the depth one of the slice. */
RQ_KERNEL RQ_THREADS(BENCH_TILE_THREADS, 2) void sgemm(rq_block block, int n, int depth, const float *restrict a,
                                                       const float *restrict b, float *restrict c)
{
    RQ_LOCAL bench_slices slices;
    RQ_PRIVATE(bench_patch, patch);
    const int top = (int)block.index / (n / BENCH_TILE) * BENCH_TILE;
    const int left = (int)block.index % (n / BENCH_TILE) * BENCH_TILE;
    RQ_EACH_THREAD_NOWAIT(block, t) {
        RQ_MINE(patch, t) = (bench_patch){0};
    }
    for (int k = 0; k < depth; k += BENCH_SLICE) {
        RQ_EACH_THREAD(block, t) {
            bench_load_slices((int)t, &a[top * depth + k], depth, &b[k * n + left], n, &slices);
        }
        RQ_EACH_THREAD(block, t) {
            bench_multiply_slices((int)t, &slices, &RQ_MINE(patch, t));
        }
    }
    RQ_EACH_THREAD_NOWAIT(block, t) {
        bench_store_patch((int)t, &RQ_MINE(patch, t), &c[top * n + left], n);
    }
}

/* v = d u d for each element, as in a spectral element code. A GPU compiles any other order as it meets it. */
RQ_KERNEL void transform_elements(rq_index element, RQ_SPECIALIZE(4) int order, const double *restrict d,
                                  const double *restrict u, double *restrict v)
{
    double half[BENCH_MOST_ORDER * BENCH_MOST_ORDER];
    bench_small_product(order, d, &u[element * order * order], half);
    bench_small_product(order, half, d, &v[element * order * order]);
}
