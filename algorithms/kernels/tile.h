/*
 * How the kernels cut up their work. Each block takes one tile of consecutive items, and no block waits for another.
 *
 * A block of one thread runs a plain loop over a long tile, which suits a CPU. A wide block stages a short tile in
 * shared memory, so that neighbouring threads touch neighbouring items, which suits a GPU.
 */
#ifndef RUNQ_ALGORITHMS_TILE_H
#define RUNQ_ALGORITHMS_TILE_H

#include <runq/types.h>

/* The shape of a wide block. */
enum {
    WIDE_THREADS = 256,
    WIDE_RUN = 11, /* The items of each thread. It is odd, so that the runs start in different memory banks. */
    WIDE_TILE = WIDE_THREADS * WIDE_RUN
};

/* The shared memory of block_scan.h: a cell for each thread, one after each group of them, and one for the total. */
enum {
    SCAN_GROUP = 16,
    SCAN_TOTAL_CELL = WIDE_THREADS + WIDE_THREADS / SCAN_GROUP,
    SCAN_CELLS = SCAN_TOTAL_CELL + 1
};

/* The items of a launch, and how many each block takes. */
typedef struct tiling {
    rq_index count, tile_size;
} tiling;

/* The items in a block's tile. Only the last tile is short, and it is empty only if there are no items at all. */
static inline rq_index tile_length(tiling tiles, rq_index tile)
{
    const rq_index left = tiles.count - tile * tiles.tile_size;
    return left < tiles.tile_size ? left : tiles.tile_size;
}

/* A thread's own cell. */
static inline int cell_of(int thread)
{
    return thread + (int)((unsigned)thread / SCAN_GROUP);
}

/* The item_size of an array that is not in memory, and whose items are their own indices. */
enum {
    ITEM_IS_INDEX = 0
};

/* The bits of an item of 4 or 8 bytes. Kernels that only move items serve every type through this. */
static inline uint64_t load_item(const void *items, rq_index index, int item_size)
{
    if (item_size == ITEM_IS_INDEX) {
        return (uint64_t)index;
    }
    return item_size == 4 ? ((const uint32_t *)items)[index] : ((const uint64_t *)items)[index];
}

/* Stores what load_item gave. */
static inline void store_item(void *items, rq_index index, int item_size, uint64_t bits)
{
    if (item_size == 4) {
        ((uint32_t *)items)[index] = (uint32_t)bits;
    } else {
        ((uint64_t *)items)[index] = bits;
    }
}

#endif
