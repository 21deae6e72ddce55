#include <runq/kernel.h>

#include "loops.h"

/* From 1 for the points of the box, in order, and 0 for any other. */
static uint64_t place_in(const box *space, rq_index i, rq_index j, rq_index k, rq_index l)
{
    const rq_index point[4] = {i, j, k, l};
    uint64_t place = 0;
    bool inside = true;
    for (int d = 0; d < 4; d++) {
        const uint64_t offset = (uint64_t)point[d] - (uint64_t)space->begin[d];
        inside = inside && offset < (uint64_t)space->extent[d];
        place = place * (uint64_t)space->extent[d] + offset;
    }
    return inside ? place + 1 : 0;
}

/* Backends run a loop with reducers in another way than one without, so each rank has both. */
#define VISITORS(rank, point, ...)                                                                  \
    RQ_KERNEL void visit##rank(__VA_ARGS__, box space, uint32_t *visits)                            \
    {                                                                                               \
        rq_atomic_add(&visits[place_in point], 1U);                                                 \
    }                                                                                               \
    RQ_KERNEL void visit_and_add##rank(__VA_ARGS__, box space, uint32_t *visits, rq_sum_u64 *total) \
    {                                                                                               \
        const uint64_t place = place_in point;                                                      \
        visits[place] += 1;                                                                         \
        rq_combine(total, place);                                                                   \
    }

VISITORS(1, (&space, i, 0, 0, 0), rq_index i)
VISITORS(2, (&space, i, j, 0, 0), rq_index i, rq_index j)
VISITORS(3, (&space, i, j, k, 0), rq_index i, rq_index j, rq_index k)
VISITORS(4, (&space, i, j, k, l), rq_index i, rq_index j, rq_index k, rq_index l)

RQ_KERNEL void weigh1(rq_index i, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i);
}

RQ_KERNEL void weigh2(rq_index i, rq_index j, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i + 3 * j);
}

RQ_KERNEL void weigh3(rq_index i, rq_index j, rq_index k, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i + 3 * j + 4 * k);
}

RQ_KERNEL void weigh4(rq_index i, rq_index j, rq_index k, rq_index l, rq_sum_i64 *total)
{
    rq_combine(total, 2 * i + 3 * j + 4 * k + 8 * l);
}

RQ_KERNEL void accumulate(rq_index i, float factor, const float *restrict x, float *restrict y)
{
    y[i] += factor * x[i];
}

RQ_KERNEL void laplacian(rq_index i, rq_index j, rq_index k, int64_t side, const int32_t *restrict u,
                         int32_t *restrict out)
{
    const rq_index at = (i * side + j) * side + k;
    out[at] +=
        u[at - 1] + u[at + 1] + u[at - side] + u[at + side] + u[at - side * side] + u[at + side * side] - 6 * u[at];
}

/* Marks every 2^20th index, counted back from the last. */
RQ_KERNEL void mark_sparsely(rq_index i, int64_t last, uint32_t *marks)
{
    if (((last - i) & 0xfffff) == 0 || i > last) {
        rq_atomic_add(&marks[i > last ? 0 : ((last - i) >> 20) + 1], 1U);
    }
}
