/* Block kernels that keep the rules, in ways that come close to breaking them. */
#include <string.h>

#define BLOCK_SIZE 70

typedef struct pair { int64_t x, y; } pair;

static uint64_t fold_tile(rq_block block, const uint64_t *tile)
{
    uint64_t hash = 0;
    for (int t = 0; t < block.size; t++) hash = mix(hash, tile[t]);
    return hash;
}

static void fill_tile(rq_block block, uint64_t *tile, int64_t first)
{
    RQ_EACH_THREAD(block, t) tile[t] = first + t * t;
}

static void add_to(int64_t *total, int64_t term) { *total += term; }

BLOCK_CASE(a_loop_may_overwrite_what_was_read_outside)
{
    fill_tile(block, tile, seed);
    const uint64_t first = tile[0], last = tile[block.size - 1];
    RQ_EACH_THREAD(block, t) tile[t] += first * 3 + last;
    const uint64_t hash = fold_tile(block, tile);
    RQ_ONCE(block) tile[0] = 0;
    const uint64_t again = tile[1];
    fill_tile(block, tile, hash % 1000);
    return ALL(hash, again, fold_tile(block, tile));
}

BLOCK_CASE(a_condition_may_read_what_its_body_writes)
{
    int rounds = 0;
    RQ_ONCE(block) tile[0] = (seed & 3) + 1;
    while (tile[0] > 0) {
        RQ_ONCE(block) tile[0]--;
        rounds++;
    }
    if (tile[0] == 0) {
        RQ_EACH_THREAD(block, t) tile[t] = t + 1;
    }
    RQ_EACH_INDEX(block, i, 0, 1) tile[0] += rounds;
    return fold_tile(block, tile);
}

BLOCK_CASE(code_outside_the_loops_changes_its_own_variables)
{
    int64_t total = 0, row[4] = {0}, *alias = row;
    pair p = {1, 2}, copy;
    for (int k = 0; k < 4; k++) alias[k] += seed * k, add_to(&total, k), add_to(&p.y, row[k]);
    memcpy(&copy, &p, sizeof p);
    RQ_EACH_THREAD(block, t) tile[t] = alias[t & 3] + total + copy.y;
    total++;
    RQ_EACH_THREAD(block, t) tile[t] *= total;
    return fold_tile(block, tile);
}

BLOCK_CASE(a_loop_changes_its_own_variables)
{
    const pair outer = {seed, 2};
    RQ_EACH_THREAD(block, t) {
        int64_t total = 0, *pointer = &total, row[2] = {0};
        pair copy = outer;
        add_to(pointer, t), add_to(&copy.x, t), (row)[t & 1]++, add_to(&(int64_t){0}, 1);
        for (int k = 0;; k++) {
            if (k > (t & 3)) break;
            total += ({ int64_t square = k; square *= k; square; });
        }
        tile[t] = total;
        if (t & 4) goto done;
        switch (t & 3) { case 0: continue; case 1: break; default: tile[t] += copy.x; }
        tile[t] += row[1];
    done:;
    }
    return fold_tile(block, tile);
}

BLOCK_CASE(private_variables_outlive_a_loop)
{
    RQ_PRIVATE(int64_t, total);
    RQ_PRIVATE(pair, both);
    RQ_EACH_THREAD(block, t) RQ_MINE(total, t) = seed, RQ_MINE(both, t) = (pair){t, -t};
    for (int round = 0; round < 3; round++) {
        RQ_EACH_THREAD_NOWAIT(block, t) {
            add_to(&RQ_MINE(total, t), RQ_MINE(both, (t)).x++);
            tile[t] = RQ_MINE(total, t);
        }
        rq_block_barrier(block);
        RQ_EACH_THREAD(block, u) RQ_MINE(total, u) += tile[block.size - 1 - u] & 7;
    }
    const int64_t sum = rq_block_sum(block, total), least = rq_block_min(block, total);
    return ALL(sum, least, rq_block_max(block, total));
}

BLOCK_CASE(jumps_outside_the_loops_take_the_whole_block)
{
    int rounds = 0;
    fill_tile(block, tile, 1);
    if (seed == 2) return 7;
again:
    switch (seed + rounds & 3) {
    case 0:
        RQ_EACH_THREAD(block, t) tile[t] += t;
    case 1:;
        const int factor = rounds + 2;
        RQ_EACH_INDEX(block, i, 3, 50) tile[i] *= factor;
        break;
    case 2:
        goto end;
    }
    if (++rounds < 3) goto again;
end:
    return fold_tile(block, tile);
}

static uint64_t *item_of(uint64_t *items, int k) { return items + k; }
static void store_double(uint64_t *place, uint64_t value) { *place = 2 * value; }
static void store_next(uint64_t *place, uint64_t value) { *place = value + 1; }

BLOCK_CASE(a_loop_stores_through_pointers_from_outside)
{
    struct { uint64_t *items; } view = {tile};
    const int width = 7;
    uint64_t (*rows)[width] = (void *)tile, *const halves[] = {tile, item_of(tile, 35)};
    void (*const store)(uint64_t *, uint64_t) = seed & 1 ? store_double : store_next;
    RQ_EACH_THREAD(block, t) view.items[t] = seed;
    RQ_EACH_THREAD(block, t) rows[t / width][t % width] += t;
    RQ_EACH_THREAD(block, t) halves[t / 35][t % 35] *= 3;
    RQ_EACH_THREAD(block, t) store(item_of(tile, t), tile[t]);
    RQ_EACH_INDEX(block, i, 1, block.size) rq_atomic_add(tile, tile[i]);
    return fold_tile(block, tile);
}

BLOCK_CASE(a_negated_number_of_the_thread_outlasts_barriers)
{
    RQ_PRIVATE(uint64_t, kept);
    RQ_EACH_THREAD(block, t) tile[t] = seed + t, RQ_MINE(kept, t) = t + (long)-(t % 8 * 1.0F);
    RQ_EACH_THREAD(block, t) {
        if (!(RQ_MINE(kept, t) & 1)) RQ_MINE(kept, t) += 4;
    }
    RQ_EACH_THREAD(block, t) tile[t] ^= RQ_MINE(kept, t);
    const uint64_t total = rq_block_sum(block, kept);
    return total + fold_tile(block, tile);
}
