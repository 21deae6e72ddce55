/*
 * Selects and partitions. count_parts fills a table with each tile's items of the first part, then each tile's of the
 * second. The exclusive scan of that table tells move_parts where each tile's items go.
 */
#include <runq/kernel.h>

#include "count_scan.h"
#include "parts.h"
#include "tile.h"

/* Where the next item of each part goes. */
typedef struct places {
    rq_index first, second, last;
} places;

/* A tally counts items of the first part in its low half, and of the second in its high half. This is one item's. */
static inline uint32_t tally_of(uint8_t flag, int kind)
{
    return kind == SPLIT_THREE_WAYS ? (uint32_t)(flag == 0) | (uint32_t)(flag == 1) << 16 : (uint32_t)(flag != 0);
}

static inline int firsts_in(uint32_t tally)
{
    return (int)(tally & 0xffff);
}

static inline int seconds_in(uint32_t tally)
{
    return (int)(tally >> 16);
}

/* Takes the place for an item, with no branch to mispredict. */
static inline rq_index take_place(places *next, uint32_t tally)
{
    const rq_index is_first = firsts_in(tally), is_second = seconds_in(tally), is_last = 1 - is_first - is_second;
    const rq_index place = (next->first & -is_first) | (next->second & -is_second) | (next->last & -is_last);
    next->first += is_first;
    next->second += is_second;
    next->last += is_last;
    return place;
}

/* Tallies a thread's run of a wide tile. */
static inline uint32_t tally_run(const uint8_t *flags, int length, int thread, int kind)
{
    uint32_t tally = 0;
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread * WIDE_RUN + k;
        tally += i < length ? tally_of(flags[i], kind) : 0;
    }
    return tally;
}

static inline uint32_t tally_alone(const uint8_t *flags, int length, int kind)
{
    uint32_t tally = 0;
    for (int i = 0; i < length; i++) {
        tally += tally_of(flags[i], kind);
    }
    return tally;
}

/* `table` has two entries for each tile, and a last one that its scan turns into their total. */
RQ_KERNEL void count_parts(rq_block block, const uint8_t *flags, rq_index *table, tiling tiles, int kind)
{
    const uint8_t *tile = flags + block.index * tiles.tile_size;
    const int length = (int)tile_length(tiles, block.index);
    RQ_PRIVATE(uint32_t, tally);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(tally, t) = block.size == 1 ? tally_alone(tile, length, kind) : tally_run(tile, length, (int)t, kind);
    }
    const uint32_t total = rq_block_sum(block, tally);
    RQ_ONCE(block) {
        table[block.index] = firsts_in(total);
        table[block.count + block.index] = seconds_in(total);
        if (block.index == 0) {
            table[2 * block.count] = 0;
        }
    }
}

/* One block's work. */
typedef struct split_tile {
    const void *in;
    const uint8_t *flags; /* The tile's own. */
    void *out;
    rq_index begin;
    int length, kind;
    places start;
    rq_index first_end; /* Where the next tile's first part starts. */
} split_tile;

/* Copies every item and keeps those selected, with no branch. It stops before it would touch the next tile's place. */
static inline void select_alone(split_tile tile, int item_size)
{
    rq_index place = tile.start.first;
    for (rq_index i = 0; place < tile.first_end; i++) {
        const bool selected = tile.flags[i] != 0;
        store_item(tile.out, place, item_size, load_item(tile.in, tile.begin + i, item_size));
        place += selected;
    }
}

static inline void partition_alone(split_tile tile, int item_size)
{
    for (int i = 0; i < tile.length; i++) {
        const rq_index place = take_place(&tile.start, tally_of(tile.flags[i], tile.kind));
        store_item(tile.out, place, item_size, load_item(tile.in, tile.begin + i, item_size));
    }
}

/* Lists the indices of a wide tile, part by part, in `origins`, and leaves the tile's tally in SCAN_TOTAL_CELL. */
static inline void list_by_part(rq_block block, split_tile tile, uint32_t *cells, uint16_t *origins)
{
    RQ_EACH_THREAD(block, t) {
        cells[cell_of((int)t)] = tally_run(tile.flags, tile.length, (int)t, tile.kind);
    }
    scan_cells(block, cells, 0);
    RQ_EACH_THREAD(block, t) {
        const uint32_t total = cells[SCAN_TOTAL_CELL], before = before_thread(cells, (int)t);
        const int begin = (int)t * WIDE_RUN;
        places next = {firsts_in(before), firsts_in(total) + seconds_in(before),
                       firsts_in(total - before) + seconds_in(total - before) + begin};
        for (int k = 0; k < WIDE_RUN; k++) {
            const int i = begin + k;
            if (i < tile.length) {
                origins[(int)take_place(&next, tally_of(tile.flags[i], tile.kind))] = (uint16_t)i;
            }
        }
    }
}

/* Copies one thread's share of the listed items, so that neighbouring threads write neighbouring places. */
static inline void move_share(split_tile tile, int item_size, int thread, uint32_t total, const uint16_t *origins)
{
    const int second = firsts_in(total), last = second + seconds_in(total);
    const int kept = tile.kind == SPLIT_SELECT ? second : tile.length;
    uint64_t share[WIDE_RUN];
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        share[k] = i < kept ? load_item(tile.in, tile.begin + origins[i], item_size) : 0;
    }
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        const rq_index shift = i < second ? tile.start.first
                               : i < last ? tile.start.second - second
                                          : tile.start.last - last;
        if (i < kept) {
            store_item(tile.out, shift + i, item_size, share[k]);
        }
    }
}

/* `table` is count_parts', scanned. `counts` receives the sizes of the first two parts. */
RQ_KERNEL void move_parts(rq_block block, const void *in, const uint8_t *flags, void *out,
                          const rq_index *restrict table, rq_index *counts, tiling tiles, int kind, int item_size,
                          RQ_LOCAL uint32_t *cells, RQ_LOCAL uint16_t *origins)
{
    const rq_index begin = block.index * tiles.tile_size;
    const rq_index firsts = table[block.count], seconds = table[2 * block.count] - firsts;
    const rq_index first = table[block.index], second = table[block.count + block.index];
    const places start = {first, second, firsts + seconds + begin - first - (second - firsts)};
    const split_tile tile = {in,    flags + begin,         out, begin, (int)tile_length(tiles, block.index), kind,
                             start, table[block.index + 1]};
    if (block.size > 1) {
        list_by_part(block, tile, cells, origins);
    }
    RQ_EACH_THREAD(block, t) {
        if (block.size > 1) {
            move_share(tile, item_size, (int)t, cells[SCAN_TOTAL_CELL], origins);
        } else if (kind == SPLIT_SELECT) {
            select_alone(tile, item_size);
        } else {
            partition_alone(tile, item_size);
        }
        if (block.index == 0 && t == 0) {
            counts[0] = firsts;
            counts[1] = seconds;
        }
    }
}
