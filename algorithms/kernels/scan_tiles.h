/*
 * The kernels of a scan: the first two fold each tile to its total, and the last scans each tile from the totals before
 * it.
 *
 * This is a template. It takes what block_scan.h does, and uses up ITEM and NAME. Items combine as values, which
 * ENCODE(order, item) and DECODE(order, value) convert. IDENTITY(order) is the value that changes no other, and
 * OF_NO_ITEMS(order) the item that an empty range gives. ROUNDS says whether COMBINE rounds; if so, a value is its
 * item.
 */
#ifdef ITEM

#include "block_scan.h"
#include "scan_serial.h"

/* Reads one thread's share of a wide tile, padded with the identity. All the loads are in flight together. */
static inline void NAME(load_share)(const ITEM *in, int length, int thread, key_order order, ITEM *share)
{
    const ITEM padding = DECODE(order, IDENTITY(order));
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        share[k] = i < length ? in[i] : padding;
    }
}

/* Leaves FOLD_LANES values that make up a wide tile's total. On a CPU, rq_block_sum would add them one by one. */
static inline void NAME(fold_wide)(rq_block block, const ITEM *in, int length, key_order order, ITEM *cells)
{
    RQ_EACH_THREAD(block, t) {
        ITEM share[WIDE_RUN];
        NAME(load_share)(in, length, (int)t, order, share);
        cells[t] = NAME(fold_run)(share, WIDE_RUN, 1, order);
    }
    RQ_EACH_THREAD(block, t) {
        if (t < FOLD_LANES) {
            ITEM column[FOLD_LANES];
            for (int k = 0; k < FOLD_LANES; k++) {
                column[k] = cells[(int)t + k * FOLD_LANES];
            }
            cells[t] = NAME(fold_lanes)(column);
        }
    }
}

/* Scans a wide tile from the value `start`. Each thread takes a run of the staged items. */
static inline void NAME(scan_wide)(rq_block block, const ITEM *in, ITEM *out, int length, bool exclusive,
                                   key_order order, ITEM start, ITEM *staged)
{
    ITEM *cells = staged + WIDE_TILE;
    RQ_EACH_THREAD(block, t) {
        ITEM share[WIDE_RUN];
        NAME(load_share)(in, length, (int)t, order, share);
        for (int k = 0; k < WIDE_RUN; k++) {
            staged[(int)t + k * WIDE_THREADS] = share[k];
        }
    }
    RQ_EACH_THREAD(block, t) {
        cells[cell_of((int)t)] = NAME(fold_run)(staged + t * WIDE_RUN, WIDE_RUN, 1, order);
    }
    NAME(scan_cells)(block, cells, IDENTITY(order));
    RQ_EACH_THREAD(block, t) {
        ITEM *run = staged + t * WIDE_RUN;
        const ITEM within_tile = NAME(before_thread)(cells, (int)t);
        NAME(scan_run)(run, run, WIDE_RUN, exclusive, order, COMBINE(start, within_tile));
    }
    RQ_EACH_THREAD(block, t) {
        for (int k = 0; k < WIDE_RUN; k++) {
            const int i = (int)t + k * WIDE_THREADS;
            if (i < length) {
                out[i] = staged[i];
            }
        }
    }
}

/* Stores each tile's total, as an item. Apart from the wide one, whose occupancy its many running values would cut. */
RQ_KERNEL void NAME(fold_serial)(rq_block block, const void *in, void *totals, tiling tiles, key_order order)
{
    const rq_index length = tile_length(tiles, block.index);
    RQ_ONCE(block) {
        const ITEM total = NAME(fold_alone)((const ITEM *)in + block.index * tiles.tile_size, length, order);
        ((ITEM *)totals)[block.index] = length > 0 ? DECODE(order, total) : OF_NO_ITEMS(order);
    }
}

/* The same for wide blocks, which have a cell for each thread. */
RQ_KERNEL void NAME(fold)(rq_block block, const void *in, void *totals, tiling tiles, key_order order,
                          RQ_LOCAL ITEM *cells)
{
    const rq_index length = tile_length(tiles, block.index);
    NAME(fold_wide)(block, (const ITEM *)in + block.index * tiles.tile_size, (int)length, order, cells);
    RQ_ONCE(block) {
        const ITEM total = NAME(fold_lanes)(cells);
        ((ITEM *)totals)[block.index] = length > 0 ? DECODE(order, total) : OF_NO_ITEMS(order);
    }
}

/* `carries` is the inclusive scan of the tiles' totals, or NULL for one tile. A wide block stages in `local`. */
RQ_KERNEL void NAME(scan)(rq_block block, const void *in, void *out, const void *carries, tiling tiles, bool exclusive,
                          key_order order, RQ_LOCAL ITEM *local)
{
    const ITEM *from = (const ITEM *)in + block.index * tiles.tile_size;
    ITEM *to = (ITEM *)out + block.index * tiles.tile_size;
    const rq_index length = tile_length(tiles, block.index);
    const ITEM start = block.index > 0 ? ENCODE(order, ((const ITEM *)carries)[block.index - 1]) : IDENTITY(order);
    if (block.size > 1) {
        NAME(scan_wide)(block, from, to, (int)length, exclusive, order, start, local);
    } else {
        RQ_ONCE(block) {
            if (ROUNDS) {
                NAME(scan_in_runs)(from, to, length, exclusive, order, start);
            } else {
                NAME(scan_run)(from, to, length, exclusive, order, start);
            }
        }
    }
    if (exclusive && block.index == 0) {
        RQ_ONCE(block) {
            to[0] = OF_NO_ITEMS(order);
        }
    }
}

#undef ITEM
#undef NAME

#endif
