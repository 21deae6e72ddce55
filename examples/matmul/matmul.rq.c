#include "matrix.h"

#include <runq/kernel.h>

/* An item, or zero beyond the edge, so that the sizes need not be multiples of the tile. */
static float item_or_zero(matrix m, rq_index row, rq_index column)
{
    return row < m.rows && column < m.columns ? m.items[row * m.columns + column] : 0;
}

/* c = a b. Tiles of a and b pass through shared memory, so each item that is loaded is used TILE times. */
RQ_KERNEL RQ_THREADS(TILE_ITEMS) void multiply(rq_block block, matrix a, matrix b, matrix c)
{
    RQ_LOCAL float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const rq_index top = block.index / tiles_for(c.columns) * TILE;
    const rq_index left = block.index % tiles_for(c.columns) * TILE;

    RQ_PRIVATE(float, sum);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        RQ_MINE(sum, t) = 0;
    }
    for (rq_index depth = 0; depth < a.columns; depth += TILE) {
        RQ_EACH_THREAD(block, t) {
            a_tile[t / TILE][t % TILE] = item_or_zero(a, top + t / TILE, depth + t % TILE);
            b_tile[t / TILE][t % TILE] = item_or_zero(b, depth + t / TILE, left + t % TILE);
        }
        RQ_EACH_THREAD(block, t) {
            for (int k = 0; k < TILE; k++) {
                RQ_MINE(sum, t) += a_tile[t / TILE][k] * b_tile[k][t % TILE];
            }
        }
    }
    RQ_EACH_THREAD_NOWAIT(block, t) {
        const rq_index row = top + t / TILE, column = left + t % TILE;
        if (row < c.rows && column < c.columns) {
            c.items[row * c.columns + column] = RQ_MINE(sum, t);
        }
    }
}
