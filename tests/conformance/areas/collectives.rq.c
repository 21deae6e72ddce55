#include <runq/kernel.h>

#include "collectives.h"

#undef NDEBUG
#include <assert.h>

/* Hands each thread's value to the next, through shared memory, so many times. */
static void pass_on(rq_block block, rq_index rounds, int64_t *ring)
{
    RQ_PRIVATE(int64_t, held);
    for (rq_index round = 0; round < rounds; round++) {
        RQ_EACH_THREAD(block, t) {
            RQ_MINE(held, t) = ring[t];
        }
        RQ_EACH_THREAD(block, t) {
            ring[(t + 1) % block.size] = RQ_MINE(held, t);
        }
    }
}

static inline void look(rq_block block, const int64_t *all, sighting *seen, int64_t *ring, int64_t *mirror)
{
    RQ_PRIVATE(int64_t, value);
    RQ_PRIVATE(double, half);
    RQ_PRIVATE(bool, is_negative);
    RQ_PRIVATE(char, is_even);
    RQ_PRIVATE(parcel, own);
    const rq_index base = block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        const int64_t given = ring[t] = mirror[t] = RQ_MINE(value, t) = all[base + t];
        RQ_MINE(half, t) = (double)given / 2;
        RQ_MINE(is_negative, t) = given < 0;
        RQ_MINE(is_even, t) = given % 2 == 0 ? 'y' : 0;
        RQ_MINE(own, t) = (parcel){(double)given, (char)(t % 100), {1, 2, (short)t}};
    }
    pass_on(block, rounds_of(block.index), ring);
    if (leaves_early(block.index)) {
        return;
    }
    sighting found = {.size = block.size, .has_run = true};
    found.sum = rq_block_sum(block, value);
    found.least = rq_block_min(block, value);
    found.most = rq_block_max(block, half);
    found.any_negative = rq_block_any(block, is_negative);
    found.all_even = rq_block_all(block, is_even);
    found.received = rq_block_broadcast(block, own, block.index - 3);
    found.total = rq_block_scan(block, value);
    found.real_total = rq_block_scan(block, half);
    RQ_EACH_THREAD(block, t) {
        sighting mine = found;
        mine.before = RQ_MINE(value, t);
        mine.real_before = RQ_MINE(half, t);
        mine.passed_on = ring[t];
        mine.mirrored = mirror[block.size - 1 - t];
        seen[base + t] = mine;
    }
}

RQ_KERNEL void look_at_any_size(rq_block block, const int64_t *all, sighting *seen, RQ_LOCAL int64_t *ring)
{
    RQ_LOCAL int64_t mirror[RQ_MAX_THREADS_PER_BLOCK];
    look(block, all, seen, ring, mirror);
}

#define LOOK(threads)                                                                                     \
    RQ_KERNEL RQ_THREADS(threads) void look_##threads(rq_block block, const int64_t *all, sighting *seen, \
                                                      RQ_LOCAL int64_t *ring)                             \
    {                                                                                                     \
        RQ_LOCAL int64_t mirror[threads];                                                                 \
        look(block, all, seen, ring, mirror);                                                             \
    }

DECLARED_SIZES(LOOK)

/* A sparse product, whose rows differ in length, with reducers beside it. */
RQ_KERNEL RQ_THREADS(6, 4) void sum_rows(rq_block block, const int64_t *starts, int64_t *sums, rq_sum_i64 *total,
                                         rq_exact_sum *halves, rq_array_sum_i32 *lengths)
{
    const int64_t begin = starts[block.index], end = starts[block.index + 1];
    if (begin == end) {
        return;
    }
    RQ_PRIVATE(int64_t, partial);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(partial, t) = 0;
        for (int64_t j = begin + t; j < end; j += block.size) {
            RQ_MINE(partial, t) += j;
        }
    }
    RQ_EACH_INDEX(block, j, begin, end) {
        rq_combine(halves, 0.5);
    }
    const int64_t sum = rq_block_sum(block, partial);
    RQ_ONCE(block) {
        sums[block.index] = sum;
        rq_combine(total, sum);
        rq_combine_at(lengths, 1, end - begin);
    }
}

/* Each tile of a square matrix is transposed in place. The variables have several shapes, and two share a name. */
RQ_KERNEL RQ_THREADS(TILE *TILE) void transpose_tiles(rq_block block, float (*tiles)[TILE][TILE], int64_t *facts)
{
    RQ_LOCAL char mark;
    RQ_LOCAL float tile[TILE][TILE + 1];
    _Alignas(64) RQ_LOCAL parcel aligned;
    RQ_EACH_THREAD(block, t) {
        tile[t / TILE][t % TILE] = tiles[block.index][t / TILE][t % TILE];
    }
    RQ_ONCE(block) {
        mark = 7;
        aligned.number = 11;
    }
    {
        RQ_LOCAL int mark[2];
        RQ_EACH_INDEX(block, k, 0, 2) {
            mark[k] = 100;
        }
        RQ_ONCE(block) {
            aligned.number += mark[1];
        }
    }
    RQ_EACH_THREAD(block, t) {
        tiles[block.index][t / TILE][t % TILE] = tile[t % TILE][t / TILE];
        if (t == 0 && block.index == 0) {
            facts[0] = sizeof tile;
            facts[1] = (int64_t)((uintptr_t)&aligned % 64);
            facts[2] = mark + (int64_t)aligned.number;
        }
    }
}

/* A megabyte, and whatever the launch adds. */
RQ_KERNEL void hoard(rq_block block, double *out, RQ_LOCAL double *more)
{
    RQ_LOCAL double most[1 << 17];
    RQ_ONCE(block) {
        *out = most[0] = more[0] = 1;
    }
}

RQ_KERNEL RQ_THREADS(96) void count_up(rq_index i, int64_t *x, rq_sum_i64 *total)
{
    x[i] = i;
    rq_combine(total, i);
}

RQ_KERNEL RQ_THREADS(4) void meet_in_fours(rq_block block, int64_t *x, int64_t *neighbours)
{
    RQ_EACH_THREAD(block, t) {
        x[block.index * 4 + t] = block.index;
    }
    rq_grid_barrier(block);
    RQ_EACH_THREAD(block, t) {
        neighbours[block.index * 4 + t] = x[(block.index + 1) % block.count * 4 + t];
    }
}

RQ_KERNEL RQ_THREADS(16) void insist(rq_block block, const int64_t *x)
{
    RQ_PRIVATE(bool, is_set);
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(is_set, t) = x[block.index * 16 + t];
    }
    assert(!rq_block_any(block, is_set));
}
