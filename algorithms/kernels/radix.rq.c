/*
 * One stable pass of a radix sort. count_digits fills a table with each tile's count of each digit, digit by digit.
 * The exclusive scan of that table tells move_by_digit where each tile's items go. Items move with their bits
 * unchanged: a key is worked out only to find a digit.
 */
#include <runq/kernel.h>

#include "count_scan.h"
#include "radix.h"

static inline uint32_t digit_of(radix_pass pass, uint64_t bits)
{
    /* Integers skip the work that only floating-point keys need. */
    const uint64_t key = pass.order.negative_flip ? key_of(pass.order, bits) : bits ^ pass.order.flip;
    return (uint32_t)(key >> pass.shift) & (DIGITS - 1);
}

/* Reads the digits of one thread's share of a wide tile. Past its end they are the greatest, so that they sort last. */
static inline void load_digits(const void *keys, radix_pass pass, rq_index tile, int thread, uint32_t *digits)
{
    const int length = (int)tile_length(pass.tiles, tile);
    uint64_t share[WIDE_RUN];
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        share[k] = i < length ? load_item(keys, tile * WIDE_TILE + i, pass.item_size) : 0;
    }
    for (int k = 0; k < WIDE_RUN; k++) {
        digits[k] = thread + k * WIDE_THREADS < length ? digit_of(pass, share[k]) : DIGITS - 1;
    }
}

static inline void count_alone(const void *keys, radix_pass pass, rq_index tile, uint32_t *counts)
{
    const rq_index begin = tile * pass.tiles.tile_size, end = begin + tile_length(pass.tiles, tile);
    for (rq_index i = begin; i < end; i++) {
        counts[digit_of(pass, load_item(keys, i, pass.item_size))]++;
    }
}

static inline void count_share(const void *keys, radix_pass pass, rq_index tile, int thread, uint32_t *counts)
{
    uint32_t digits[WIDE_RUN];
    load_digits(keys, pass, tile, thread, digits);
    for (int k = 0; k < WIDE_RUN; k++) {
        if (thread + k * WIDE_THREADS < tile_length(pass.tiles, tile)) {
            rq_atomic_add(&counts[digits[k]], 1U);
        }
    }
}

/* `counts` has DIGITS items, and `table` as many for each tile. */
RQ_KERNEL void count_digits(rq_block block, const void *keys, rq_index *table, radix_pass pass,
                            RQ_LOCAL uint32_t *counts)
{
    RQ_EACH_INDEX(block, digit, 0, DIGITS) {
        counts[digit] = 0;
    }
    RQ_EACH_THREAD(block, t) {
        if (block.size == 1) {
            count_alone(keys, pass, block.index, counts);
        } else {
            count_share(keys, pass, block.index, (int)t, counts);
        }
    }
    RQ_EACH_INDEX(block, digit, 0, DIGITS) {
        table[digit * block.count + block.index] = counts[digit];
    }
}

/* What a pass moves. There may be no values. */
typedef struct sort_buffers {
    const void *keys_in;
    void *keys_out;
    const rq_index *values_in;
    rq_index *values_out;
} sort_buffers;

/* `next` holds the place for each digit's next item. */
static inline void move_alone(sort_buffers buffers, radix_pass pass, rq_index tile, rq_index *next)
{
    const rq_index begin = tile * pass.tiles.tile_size, end = begin + tile_length(pass.tiles, tile);
    for (rq_index i = begin; i < end; i++) {
        const uint64_t bits = load_item(buffers.keys_in, i, pass.item_size);
        const rq_index place = next[digit_of(pass, bits)]++;
        store_item(buffers.keys_out, place, pass.item_size, bits);
        if (buffers.values_in) {
            buffers.values_out[place] = buffers.values_in[i];
        }
    }
}

/* A wide block sorts entries in place of items. An entry is an item's index in the tile, above its digit. */
static inline uint32_t digit_in(uint32_t entry)
{
    return entry & (DIGITS - 1);
}

static inline uint32_t origin_in(uint32_t entry)
{
    return entry >> DIGIT_BITS;
}

/* A thread's counter for a half digit. Counters lie in the order of half digits, then of threads, in padded rows. */
static inline uint32_t counter_of(uint32_t half_digit, rq_index thread)
{
    const uint32_t index = half_digit % HALF_DIGITS * WIDE_THREADS + (uint32_t)thread;
    return index / HALF_DIGITS * RANK_ROW + index % HALF_DIGITS;
}

/* Replaces the counters by their exclusive scan. */
static inline void scan_counters(rq_block block, uint16_t *counters, uint32_t *cells)
{
    RQ_EACH_THREAD(block, t) {
        uint32_t total = 0;
        for (int k = 0; k < HALF_DIGITS; k++) {
            total += counters[(int)t * RANK_ROW + k];
        }
        cells[cell_of((int)t)] = total;
    }
    scan_cells(block, cells, 0);
    RQ_EACH_THREAD(block, t) {
        uint32_t running = before_thread(cells, (int)t);
        for (int k = 0; k < HALF_DIGITS; k++) {
            const uint32_t count = counters[(int)t * RANK_ROW + k];
            counters[(int)t * RANK_ROW + k] = (uint16_t)running;
            running += count;
        }
    }
}

/* Sorts a tile's entries, stably, by the half digit above their lowest `shift` bits. */
static inline void sort_entries(rq_block block, const uint32_t *from, uint32_t *to, int shift, uint16_t *counters,
                                uint32_t *cells)
{
    RQ_EACH_THREAD(block, t) {
        for (uint32_t half_digit = 0; half_digit < HALF_DIGITS; half_digit++) {
            counters[counter_of(half_digit, t)] = 0;
        }
        for (int k = 0; k < WIDE_RUN; k++) {
            counters[counter_of(from[(int)t * WIDE_RUN + k] >> shift, t)]++;
        }
    }
    scan_counters(block, counters, cells);
    RQ_EACH_THREAD(block, t) {
        for (int k = 0; k < WIDE_RUN; k++) {
            const uint32_t entry = from[(int)t * WIDE_RUN + k];
            to[counters[counter_of(entry >> shift, t)]++] = entry;
        }
    }
}

/* Copies one thread's share of an array in the entries' order. Entry i goes to i plus its digit's offset. */
static inline void move_share(const void *in, void *out, int item_size, rq_index begin, int length, int thread,
                              const uint32_t *entries, const rq_index *offsets)
{
    uint64_t share[WIDE_RUN];
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        share[k] = i < length ? load_item(in, begin + origin_in(entries[i]), item_size) : 0;
    }
    for (int k = 0; k < WIDE_RUN; k++) {
        const int i = thread + k * WIDE_THREADS;
        if (i < length) {
            store_item(out, offsets[digit_in(entries[i])] + i, item_size, share[k]);
        }
    }
}

/* Sorts the tile in shared memory first, so that neighbouring threads write neighbouring places. */
static inline void move_wide(rq_block block, sort_buffers buffers, radix_pass pass, rq_index *places, uint32_t *entries,
                             uint16_t *counters)
{
    const rq_index begin = block.index * WIDE_TILE;
    const int length = (int)tile_length(pass.tiles, block.index);
    uint32_t *spare = entries + WIDE_TILE, *cells = spare + WIDE_TILE;
    RQ_EACH_THREAD(block, t) {
        uint32_t digits[WIDE_RUN];
        load_digits(buffers.keys_in, pass, block.index, (int)t, digits);
        for (int k = 0; k < WIDE_RUN; k++) {
            const uint32_t i = (uint32_t)((int)t + k * WIDE_THREADS);
            entries[i] = i << DIGIT_BITS | digits[k];
        }
    }
    for (int shift = 0; shift < DIGIT_BITS; shift += HALF_DIGIT_BITS) {
        sort_entries(block, shift ? spare : entries, shift ? entries : spare, shift, counters, cells);
    }
    RQ_EACH_INDEX(block, i, 0, length) {
        if (i == 0 || digit_in(entries[i]) != digit_in(entries[i - 1])) {
            places[digit_in(entries[i])] -= i;
        }
    }
    RQ_EACH_THREAD(block, t) {
        move_share(buffers.keys_in, buffers.keys_out, pass.item_size, begin, length, (int)t, entries, places);
        if (buffers.values_in) {
            move_share(buffers.values_in, buffers.values_out, 8, begin, length, (int)t, entries, places);
        }
    }
}

/*
 * `table` is count_digits', scanned. `places` has DIGITS items. Only a wide block needs `entries`, with room for two
 * tiles and SCAN_CELLS, and the RANK_COUNTERS `counters`.
 */
RQ_KERNEL void move_by_digit(rq_block block, const void *keys_in, void *keys_out, const rq_index *values_in,
                             rq_index *values_out, const rq_index *table, radix_pass pass, RQ_LOCAL rq_index *places,
                             RQ_LOCAL uint32_t *entries, RQ_LOCAL uint16_t *counters)
{
    const sort_buffers buffers = {keys_in, keys_out, values_in, values_out};
    RQ_EACH_INDEX(block, digit, 0, DIGITS) {
        places[digit] = table[digit * block.count + block.index];
    }
    if (block.size > 1) {
        move_wide(block, buffers, pass, places, entries, counters);
    } else {
        RQ_ONCE(block) {
            move_alone(buffers, pass, block.index, places);
        }
    }
}
