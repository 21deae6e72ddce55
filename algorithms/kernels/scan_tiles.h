/*
 * The two kernels of a scan: one folds each tile to its total, and one scans each tile from the totals before it.
 *
 * This is a template. It takes what block_scan.h does, and uses up ITEM and NAME. Items combine as values, which
 * ENCODE(order, item) and DECODE(order, value) convert; IDENTITY(order) is a value, and BLOCK_FOLD is the block's
 * form of COMBINE.
 */
#ifdef ITEM

#include "block_scan.h"

/* Keeps a running value for each vector lane, so that the loop vectorises with no change to its order. */
static inline ITEM NAME(fold_alone)(const ITEM *in, rq_index length, key_order order)
{
    ITEM lanes[FOLD_LANES];
    for (int lane = 0; lane < FOLD_LANES; lane++) {
        lanes[lane] = IDENTITY(order);
    }
    rq_index i = 0;
    for (; i + FOLD_LANES <= length; i += FOLD_LANES) {
        for (int lane = 0; lane < FOLD_LANES; lane++) {
            const ITEM value = ENCODE(order, in[i + lane]);
            lanes[lane] = COMBINE(lanes[lane], value);
        }
    }
    ITEM total = IDENTITY(order);
    for (int lane = 0; lane < FOLD_LANES; lane++) {
        total = COMBINE(total, lanes[lane]);
    }
    for (; i < length; i++) {
        const ITEM value = ENCODE(order, in[i]);
        total = COMBINE(total, value);
    }
    return total;
}

/* Reads one thread's share of a wide tile, padded with the identity. All the loads are in flight together. */
static inline void NAME(load_share)(const ITEM *in, int length, int thread, key_order order, ITEM *share)
{
    const ITEM padding = DECODE(order, IDENTITY(order));
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        share[k] = i < length ? in[i] : padding;
    }
}

/* Combines WIDE_RUN items. */
static inline ITEM NAME(fold_run)(const ITEM *run, key_order order)
{
    ITEM total = IDENTITY(order);
    for (int k = 0; k < WIDE_RUN; k++) {
        const ITEM value = ENCODE(order, run[k]);
        total = COMBINE(total, value);
    }
    return total;
}

/* Scans consecutive items on one thread, from the value `running`. Works in place. */
static inline void NAME(scan_run)(const ITEM *in, ITEM *out, rq_index length, bool exclusive, key_order order,
                                  ITEM running)
{
    for (rq_index i = 0; i < length; i++) {
        const ITEM value = ENCODE(order, in[i]);
        const ITEM next = COMBINE(running, value);
        out[i] = DECODE(order, exclusive ? running : next);
        running = next;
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
        cells[cell_of((int)t)] = NAME(fold_run)(staged + t * WIDE_RUN, order);
    }
    NAME(scan_cells)(block, cells, IDENTITY(order), start);
    RQ_EACH_THREAD(block, t) {
        ITEM *run = staged + t * WIDE_RUN;
        NAME(scan_run)(run, run, WIDE_RUN, exclusive, order, NAME(before_thread)(cells, (int)t));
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

/* Stores each tile's total, as an item. */
RQ_KERNEL void NAME(fold)(rq_block block, const void *in, void *totals, tiling tiles, key_order order)
{
    const ITEM *tile = (const ITEM *)in + block.index * tiles.tile_size;
    const rq_index length = tile_length(tiles, block.index);
    RQ_PRIVATE(ITEM, partial);
    RQ_EACH_THREAD(block, t) {
        if (block.size == 1) {
            RQ_MINE(partial, t) = NAME(fold_alone)(tile, length, order);
        } else {
            ITEM share[WIDE_RUN];
            NAME(load_share)(tile, (int)length, (int)t, order, share);
            RQ_MINE(partial, t) = NAME(fold_run)(share, order);
        }
    }
    const ITEM total = BLOCK_FOLD(block, partial);
    RQ_ONCE(block) {
        ((ITEM *)totals)[block.index] = DECODE(order, total);
    }
}

/* `carries` is the exclusive scan of the tiles' totals, or NULL for one tile. A wide block stages in `local`. */
RQ_KERNEL void NAME(scan)(rq_block block, const void *in, void *out, const void *carries, tiling tiles, bool exclusive,
                          key_order order, RQ_LOCAL ITEM *local)
{
    const ITEM *from = (const ITEM *)in + block.index * tiles.tile_size;
    ITEM *to = (ITEM *)out + block.index * tiles.tile_size;
    const rq_index length = tile_length(tiles, block.index);
    const ITEM start = carries ? ENCODE(order, ((const ITEM *)carries)[block.index]) : IDENTITY(order);
    if (block.size > 1) {
        NAME(scan_wide)(block, from, to, (int)length, exclusive, order, start, local);
    } else {
        RQ_ONCE(block) {
            NAME(scan_run)(from, to, length, exclusive, order, start);
        }
    }
}

#undef ITEM
#undef NAME

#endif
