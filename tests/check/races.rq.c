/* Each kernel races if it is told to, and is otherwise as near to that as a correct one comes. `x` starts as zeros. */
#include "races.h"

#include <math.h>
#include <string.h>

/* ---- Iterations ---- */

RQ_KERNEL void histogram(rq_index i, bool races, int *x)
{
    if (races) {
        x[i % 8] += 1;
    } else {
        rq_atomic_add(&x[i % 8], 1);
    }
}

RQ_KERNEL void neighbour(rq_index i, bool races, int *x)
{
    const int next = x[races && i == 40 ? 41 : i];
    x[i] = next + 1;
}

/* Its own item would be safe, if the two pointers were not the same array. */
RQ_KERNEL void shift(rq_index i, const int *from, int *to)
{
    to[i] = from[i] + 1;
}

RQ_KERNEL void corner(rq_index row, rq_index column, bool races, int *x)
{
    if ((row == -3 && column == 5) || (races && row == 2 && column == 9)) {
        x[0] = (int)column;
    }
}

RQ_KERNEL void half_atomic(rq_index i, bool races, int *x)
{
    int seen;
    rq_atomic_max(&x[0], (int)i);
#pragma omp atomic read
    seen = x[0];
    x[1 + i] = races ? x[0] : seen;
}

RQ_KERNEL void same_value(rq_index i, bool races, int *x)
{
    x[0] = races && i == 77 ? 2 : 1;
    x[1 + i] = x[0];
}

RQ_KERNEL void same_value_in_the_end(rq_index i, bool races, int *x)
{
    if (races && i == 99) {
        x[0] = 5;
    }
    x[0] = 7;
}

RQ_KERNEL void test_and_set(rq_index i, bool races, int *x)
{
    if (!races || x[0] == 0) {
        x[0] = (int)(i >= 0);
    }
}

RQ_KERNEL void bytes(rq_index i, bool races, int *x)
{
    ((unsigned char *)x)[i] = 1;
    if (races && i == 0) {
        x[200] = x[0];
    }
}

static void add_through(int *place, int term)
{
    *place += term;
}

RQ_KERNEL void helper(rq_index i, bool races, int *x)
{
    static const int terms[] = {1, 2};
    int own[2] = {0};
    void (*const add)(int *, int) = add_through;
    add(&own[i % 2], *(i % 2 ? terms : terms + 1));
    add(&x[races ? i / 2 : i], own[0] + own[1]);
}

RQ_KERNEL void hooks(rq_index i, tally *state)
{
    *state->mine += i >= 0;
}

static void rq_racing_store(int *place, int value)
{
    *place = value;
}

RQ_KERNEL void any_wins(rq_index i, bool races, int *x)
{
    rq_racing_store(&x[1], (int)i);
    x[0] = races ? x[1] : 1;
}

/* ---- Other ways to touch memory ---- */

typedef struct padded {
    char tag;
    int number;
} padded;

RQ_KERNEL void structs(rq_index i, bool races, int *x)
{
    padded item;
    memset(&item, (int)i, sizeof item);
    item.tag = 1;
    item.number = races ? (int)i : 2;
    *(padded *)(x + 2) = item;
    x[0] = ((const padded *)(x + 2))->number;
}

RQ_KERNEL void members(rq_index i, bool races, int *x)
{
    padded *pair = (padded *)x + i / 2;
    if (i % 2) {
        pair->number = 3;
    } else {
        pair->tag = (char)(races ? (*pair).number : 1);
    }
}

typedef struct flags {
    unsigned low : 4, high : 4, : 0, apart : 4;
} flags;

RQ_KERNEL void bit_fields(rq_index i, bool races, int *x)
{
    flags *shared = (flags *)x;
    if (i != 50) {
        shared->low = 5;
    } else if (races) {
        shared->high = 1;
    } else {
        shared->apart++;
    }
}

RQ_KERNEL void copies(rq_index i, bool races, int *x)
{
    const int three[] = {1, 2, 3};
    memcpy(x + 2 * i, three, (races ? 3 : 2) * sizeof *x);
}

RQ_KERNEL void fills(rq_index i, bool races, int *x)
{
    memset(x + i, races ? (int)i : 1, 3000 * sizeof *x);
}

RQ_KERNEL void strings(rq_index i, bool races, int *x)
{
    strncpy((char *)x + 4 * i, "abc", races ? 5 : 4);
}

RQ_KERNEL void exponents(rq_index i, bool races, int *x)
{
    x[1 + i] = frexp(races ? (double)i : 8.0, &x[0]) > 0;
}

RQ_KERNEL void exact_sums(rq_index i, bool races, int *x)
{
    rq_exact *sums = (rq_exact *)x;
    rq_exact_add(&sums[races ? 0 : i], 1.0);
}

/* ---- Large ranges ---- */

/* In the order that the backend takes, these two lie far apart. */
RQ_KERNEL void far_apart(rq_index i, int64_t count, bool races, int *x)
{
    x[i % count] = (int)i;
    if (races && i == count / 2 + 12345) {
        x[count] = x[count - 1000];
    }
}

/* ---- Blocks ---- */

RQ_KERNEL void between_blocks(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        tile[0] = (int)block.index + 1;
    }
    RQ_EACH_THREAD(block, t) {
        x[(races ? 0 : block.index * block.size) + t] = tile[0];
    }
}

RQ_KERNEL void in_place(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_PRIVATE(int, mirrored);
    RQ_EACH_THREAD(block, t) {
        tile[t] = (int)t;
    }
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(mirrored, t) = tile[block.size - 1 - t];
        if (races) {
            tile[t] = RQ_MINE(mirrored, t) + 1;
        }
    }
    RQ_EACH_THREAD(block, t) {
        tile[t] = RQ_MINE(mirrored, t);
        x[block.index * block.size + t] = tile[t];
    }
}

RQ_KERNEL void no_wait(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_EACH_THREAD_NOWAIT(block, t) {
        tile[t] = (int)t + 1;
    }
    RQ_EACH_THREAD_NOWAIT(block, t) {
        tile[t] *= 2;
    }
    if (!races) {
        rq_block_barrier(block);
    }
    RQ_EACH_THREAD(block, t) {
        x[block.index * block.size + t] = tile[(t + 1) % block.size];
    }
}

/* The first of the readers is the one that writes. */
RQ_KERNEL void all_read(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_PRIVATE(int, seen);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        RQ_MINE(seen, t) = tile[t] = x[block.index] + 1;
    }
    const int total = races ? 0 : rq_block_sum(block, seen);
    RQ_ONCE(block) {
        x[block.index] = total;
    }
}

/* On a GPU, thread t has the indices t, t + size, and so on. */
RQ_KERNEL void strided(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_EACH_THREAD_NOWAIT(block, t) {
        tile[t] = 0;
    }
    RQ_EACH_INDEX(block, i, 5, 5 + 3 * block.size) {
        tile[races ? (i - 5) / 3 : (i - 5) % block.size]++;
    }
    RQ_ONCE(block) {
        x[block.index] = tile[0];
    }
}

RQ_KERNEL void host_only(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        tile[0] = 0;
    }
    RQ_EACH_THREAD(block, t) {
        if (RQ_ON_DEVICE) {
            rq_atomic_add(&tile[0], 1);
        } else {
            tile[0] += t >= 0;
        }
    }
    if (!RQ_ON_DEVICE) {
        x[races ? 0 : block.index] += tile[0];
    }
}

RQ_KERNEL void grid_barrier(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        x[block.index] = (int)block.index + 1;
    }
    rq_grid_barrier(block);
    RQ_ONCE(block) {
        tile[0] = x[(block.index + 1) % block.count];
    }
    if (!races) {
        rq_grid_barrier(block);
    }
    RQ_ONCE(block) {
        x[block.index] = tile[0];
    }
}

RQ_KERNEL RQ_THREADS(8) void collectives(rq_block block, RQ_SPECIALIZE(0, 1) int races, int *x)
{
    RQ_LOCAL int row[2][8];
    RQ_PRIVATE(int, vote);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        row[0][t] = RQ_MINE(vote, t) = 1;
    }
    const int total = rq_block_scan(block, vote);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        row[1][t] = row[0][7 - t] + total;
    }
    const int third = races ? 3 : rq_block_broadcast(block, vote, 3);
    RQ_EACH_THREAD_NOWAIT(block, t) {
        row[0][t] = row[1][7 - t] + third;
    }
    const bool any = rq_block_any(block, vote);
    RQ_ONCE(block) {
        rq_atomic_or(&x[0], any ? row[0][5] : 0);
    }
}

/* ---- Fences ---- */

static void fence_if(bool wanted)
{
    if (wanted) {
        rq_fence();
    }
}

static void add_under_lock(int *x, int *lock, bool acquires, bool releases)
{
    while (rq_atomic_compare_exchange(lock, 0, 1) != 0) {
    }
    fence_if(acquires);
    x[0]++;
    fence_if(releases);
    rq_atomic_exchange(lock, 0);
}

RQ_KERNEL void no_acquire(rq_index i, bool races, int *x)
{
    add_under_lock(x, &x[1], !races || i != 50, true);
}

RQ_KERNEL void no_release(rq_index i, bool races, int *x)
{
    add_under_lock(x, &x[1], true, !races || i != 50);
}

RQ_KERNEL void two_locks(rq_index i, bool races, int *x)
{
    add_under_lock(x, &x[races ? 1 + i % 2 : 1], true, true);
}

RQ_KERNEL void after_unlock(rq_index i, bool races, int *x)
{
    add_under_lock(x, &x[1], true, true);
    x[2 + i] = races ? x[0] : 0;
}

RQ_KERNEL void threads_lock(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        tile[0] = tile[1] = 0;
    }
    RQ_EACH_THREAD(block, t) {
        add_under_lock(tile, &tile[1], !races || t != 5, true);
        add_under_lock(x, &x[1], true, true);
    }
}

/* The last block to take a ticket adds up what all the threads wrote. One thread's fence serves after a barrier. */
RQ_KERNEL void last_block(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_EACH_THREAD_NOWAIT(block, t) {
        x[2 + block.index * block.size + t] = 1;
    }
    if (!races) {
        rq_block_barrier(block);
    }
    RQ_ONCE(block) {
        rq_fence();
        tile[0] = rq_atomic_add(&x[1], 1) == block.count - 1;
        rq_fence();
    }
    RQ_EACH_INDEX(block, part, 0, block.count * block.size) {
        if (tile[0]) {
            rq_atomic_add(&x[0], x[2 + part]);
            x[1] = 0;
        }
    }
}

/* The same with each thread's own fences, and only the ticket left to one. */
RQ_KERNEL void all_fence(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_EACH_THREAD(block, t) {
        x[2 + block.index * block.size + t] = 2;
        rq_fence();
    }
    RQ_ONCE(block) {
        tile[0] = rq_atomic_add(&x[1], 1) == block.count - 1;
    }
    RQ_EACH_THREAD(block, t) {
        fence_if(!races || t != 3);
        for (rq_index other = 0; tile[0] && other < block.count; other++) {
            rq_atomic_add(&x[0], x[2 + other * block.size + t]);
        }
    }
}

/* Each block waits for the one before it, which it can only do in a cooperative launch. */
RQ_KERNEL void ready_flags(rq_block block, bool races, int *x, RQ_LOCAL int *tile)
{
    RQ_ONCE(block) {
        tile[0] = 0;
        while (block.index > 0 && !((volatile int *)x)[block.index]) {
        }
        rq_fence();
        x[0] += 10;
        fence_if(!races);
        rq_atomic_exchange(&x[block.index + 1], 1);
    }
}

/* ---- Array sums ---- */

RQ_KERNEL void read_sum(rq_index i, const int *terms, rq_array_sum_i32 *sums)
{
    rq_combine_at(sums, 1 + terms[0], i % 8);
}

RQ_KERNEL void beside_sum(rq_index i, bool races, int *x, rq_array_sum_i32 *sums)
{
    rq_combine_at(sums, 1, 0);
    x[8 + (races ? i % 16 : i)] += 1;
}

RQ_KERNEL void outside_sum(rq_index i, int64_t last, rq_array_sum_i32 *sums)
{
    rq_combine_at(sums, 1, i == 7 ? last : 0);
}
