/* Each of these has one of the things that a round could get wrong. */
#include <assert.h>
#include <math.h>
#include <string.h>

LOOP_CASE(waiting_lanes_touch_nothing)
{
    if (i < 0 || i >= WORDS) {
        return;
    }
    uint32_t total = words[i];
    for (int k = 0; k < n; k++) {
        if (total & zero) {
            total += *nothing + 7 / zero;
        }
        total += i + k < WORDS ? words[i + k] : i & zero && nothing[k];
        if (i - k >= 0 && words[i - k] & 1) {
            out[k * ROW + i] = total;
        }
    }
}

LOOP_CASE(lanes_leave_loops_at_different_times)
{
    uint32_t value = (uint32_t)i * 2654435761U, passes = 0;
    int last = 0;
    for (int k = 0; k < n; k++) {
        last = k;
        if (value >> k & 1) {
            continue;
        }
        passes++;
        if (k == 9) {
            break;
        }
        do {
            value = value * 5 + words[k];
            if (value >> 28 == 3) {
                out[i] = value;
                return;
            }
            rq_combine(sum, reals[k] * (int)(value >> 8));
        } while (value >> 31);
    }
    out[i] = value + passes;
    results[i] = last;
}

typedef struct point {
    double x, sides[2];
    uint8_t marks;
} point;

static point nearer(point from, const double *to, int count, uint32_t *steps)
{
    static const double weights[] = {0.25, 0.5};
    for (int k = 0; k < count; k++, ++*steps) {
        from.sides[k & 1] += weights[k & 1] * sqrt(fabs(from.x - to[k]));
        if (from.sides[0] > 1) {
            return (point){.x = exp(-from.x), .sides[1] = from.sides[0], .marks = from.marks += 200};
        }
    }
    return from;
}

LOOP_CASE(helpers_take_structs_and_addresses)
{
    uint32_t steps[2];
    memset(steps, 0, sizeof steps);
    point both[2] = {{.x = reals[i & (REALS - 1)] * 4, .marks = 100}};
    both[1] = nearer(nearer(both[0], reals, n, steps), reals + n, n, &steps[1]);
    out[i] = steps[0] << 16 | steps[1] << 8 | both[1].marks;
    results[i] = both[1].x + both[1].sides[0] - both[1].sides[1];
}

LOOP_CASE(a_narrowed_index_wraps)
{
    const int narrow = (int)i;
    double total = 0;
    for (int k = 0; k < n; k++) {
        total += narrow < 0 ? reals[k] : narrow * reals[k];
    }
    results[i] = total;
}

/* What all lanes share is read after the one lane that runs has written it. */
LOOP_CASE(one_lane_reads_what_it_stored)
{
    assert(n > 0);
    if (i > 39 && i < 41) {
        out[40] = 5;
        for (int k = 0; k < n; k++) {
            out[i] += out[40] * words[k];
            results[i] += out[40] & 255;
        }
    }
}

GRID_CASE(each_kind_of_argument_is_fed)
{
    double total = 0;
    for (int k = 0; k < n; k++) {
        total += reals[k + row] * (int)(i & 63);
        rq_combine(exact, total);
        if ((i ^ k) & 4) {
            rq_combine(exact, reals[k] / (total + 1));
            rq_combine_at(peak, total, i + k);
        }
    }
    rq_combine_at(bins, (uint32_t)total, i & 3);
    results[row * ROW + i] = total;
}

THREAD_CASE(threads_keep_their_private_variables)
{
    const rq_index base = block.index * block.size;
    RQ_LOCAL double tile[THREADS];
    RQ_PRIVATE(double, force);
    RQ_EACH_THREAD(block, t) {
        tile[t] = reals[(base + t) % REALS];
    }
    RQ_EACH_THREAD(block, t) {
        RQ_MINE(force, t) = 0;
        if (t % 7 == 3) {
            continue;
        }
        for (int other = 0; other < block.size; other++) {
            if (other != (int)t) {
                RQ_MINE(force, t) += 1 / (tile[other] - tile[t]);
            }
        }
    }
    RQ_EACH_THREAD(block, t) {
        results[base + t] = RQ_MINE(force, t);
        for (int k = 0; k < n; k++) {
            rq_combine(sum, RQ_MINE(force, t) * reals[k]);
        }
    }
    RQ_EACH_INDEX(block, at, base + 2, base + block.size - block.index) {
        for (int base = 0; base < n; base++) {
            out[at] = out[at] * 3 + words[base];
        }
    }
}

LOOP_CASE(waiting_lanes_gather_nothing)
{
    const double own = reals[i & (REALS - 1)];
    double force = 0;
    for (int k = 0; k < (int)(i & 15); k++) {
        const uint32_t other = words[(i * 7 + k) & (WORDS - 1)] % (2 * REALS);
        if (other >= REALS) {
            continue;
        }
        double distance = own - reals[other];
        const uint32_t next = other / 2;
        distance = sqrt(distance * distance + 0.5) * reals[next];
        if (distance < 0.4) {
            force += exp(-distance) / (1 + reals[REALS - 1 - other]);
        }
    }
    results[i] = force;
}

/* The second load must stay after the store, and the third after what names its index. */
LOOP_CASE(a_gather_passes_nothing_that_it_needs)
{
    double total = 0, row[4] = {0};
    uint32_t at = (uint32_t)i;
    for (int k = 0; k < n; k++) {
        const double first = reals[words[at % WORDS] % REALS];
        row[k & 3] = sqrt(first);
        total += sqrt(row[at & 3]);
        at = (uint32_t)(total * 99);
        total += sqrt(reals[at % REALS]);
    }
    results[i] = total;
}

THREAD_CASE(strided_loops_and_tiles_keep_their_indices)
{
    const rq_index base = block.index * block.size;
    RQ_LOCAL uint32_t tile[4][16], turned[8][8];
    RQ_EACH_INDEX(block, at, 0, 64) {
        tile[at / 16][at % 16] = words[base / 2 + (at >> 4) * 20 + (at & 15)];
        turned[at % 8][at / 8] = words[at];
    }
    RQ_EACH_THREAD(block, t) {
        for (rq_index k = WORDS - base / 8 + t; k < WORDS; k += block.size) {
            out[base + t] += words[k] * tile[t / 16][k & 3];
        }
        for (int k = (int)t - 32; k < 20; k += 16) { /* Below 0, a quotient changes within 16 values. */
            out[base + t] = out[base + t] * 3 + (uint32_t)(k / 16 * 100 + k % 16) + turned[1][2];
        }
        for (unsigned k = (unsigned)t + 0xfffffffbU; k != (unsigned)t + 43; k += 16) { /* It wraps between two lanes. */
            out[base + t] += k < WORDS ? words[k] : (uint32_t)((uint64_t)k >> 31);
        }
        unsigned up = (unsigned)t - 32, down = (unsigned)t; /* These wrap in all lanes at once. */
        for (int k = 0; k < n; k++) {
            up += 32U;
            down -= 32U;
            out[base + t] += words[up] + (uint32_t)((uint64_t)down >> 5);
        }
    }
}

THREAD_CASE(lanes_that_leave_from_the_last_one_down_touch_nothing_more)
{
    const rq_index base = block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        uint32_t passes = 0;
        for (int k = WORDS - (int)block.index * 7 + (int)t; k < WORDS; k += 32) { /* The next page faults. */
            results[base + t] += reals[k - REALS] * reals[words[k] % REALS];
            passes++;
        }
        out[base + t] = passes;
        for (rq_index at = WORDS - 1 - block.index + t; at <= WORDS - 1; at++) {
            out[ROW + base + t] += words[at] * words[words[at] % WORDS];
            results[ROW + base + t] += reals[at - REALS];
        }
        uint32_t before_the_test = 0;
        for (rq_index at = t; before_the_test++, at < block.index * 3; at += n) {
            out[2 * ROW + base + t] += words[at];
        }
        out[3 * ROW + base + t] = before_the_test;
        for (rq_index none = t + n; none < 0; none++) {
            out[base + t] += *nothing;
        }
    }
}

/* The counter falls until it wraps, and so comes below the end in lanes that have left. */
THREAD_CASE(lanes_that_have_left_stay_out)
{
    const rq_index base = block.index * block.size;
    RQ_EACH_THREAD(block, t) {
        for (unsigned k = (unsigned)t + 32; k < 60; k -= 32) {
            out[base + t] += words[k];
        }
    }
}

LOOP_CASE(a_counter_that_wraps_between_lanes_lets_later_ones_run)
{
    for (size_t k = (size_t)i; k < (size_t)n; k += 4) {
        out[i] += words[k];
    }
    for (rq_index k = (rq_index)((uint64_t)i + INT64_MAX); k < INT64_MIN + n; k += 4) {
        out[ROW + i] += (uint32_t)k;
    }
    for (rq_index k = i; k < n; k++) {
        rq_combine(sum, reals[k + 21]);
    }
}

LOOP_CASE(loops_of_a_few_passes_are_unrolled_with_their_jumps)
{
    const double mine = reals[i & (REALS - 1)];
    double own[12], total = 0;
    for (int k = n - 14; k <= 8; k++) {
        total += own[k + 3] = (mine * k < 1 ? mine * k : reals[k + 3]);
    }
    if (i % 3 != 0) {
        for (int k = 0; k < 12; k++) {
            if (own[k] < 0.25) {
                continue;
            }
            if (k == n - 1) {
                break;
            }
            results[k * ROW + i] = own[k] + total / 8;
        }
    }
    for (int k = 20; k < 10; k++) {
        out[i] = *nothing;
    }
}

SCALAR_CASE(a_sparse_row_is_unrolled_in_order)
{
    double total = 0;
    for (int k = 0; k < (i & 15); k++) {
        total += reals[(i & 31) * 16 + k] * reals[((const uint8_t *)words)[k]];
    }
    results[i] = total;
}

SCALAR_CASE(a_row_that_a_compiler_can_vectorise_is_left_to_it)
{
    double total = 0;
    for (int k = 0; k < n; k++) {
        total += exp(reals[(i & 31) * 16 + k]);
    }
    results[i] = total;
}

SCALAR_CASE(a_tile_of_sums_is_unrolled)
{
    double tile[2][4] = {{0}};
    for (int k = 0; k < n; k++) {
        for (int row = 0; row < 2; row++) {
            for (int column = 0; column < 4; column++) {
                tile[row][column] += reals[k + row] * reals[(i & 63) * 4 + k + column];
            }
        }
    }
    results[i] = tile[0][0] - tile[0][3] * tile[1][1];
}

typedef union shifted {
    double rows[3][8];
    struct {
        double before, items[16];
    } later;
} shifted;

static void add_rows(int n, double (*to)[8], const double *from)
{
    for (int k = 0; k < n; k++) {
        for (int row = 0; row < 2; row++) {
            for (int column = 0; column < 8; column++) {
                to[row][column] += 0.5 * from[column];
            }
        }
    }
}

/* Each item needs the one before it, however that is reached. */
SCALAR_CASE(a_tile_that_reads_itself_keeps_its_order)
{
    shifted tile;
    for (int k = 0; k < 24; k++) {
        tile.rows[k / 8][k % 8] = reals[(i + k) & (REALS - 1)];
    }
    const double *alias = tile.rows[0];
    add_rows(n, (double(*)[8])tile.later.items, alias);
    for (int k = 0; k < n; k++) {
        for (int row = 0; row < 2; row++) {
            for (int column = 0; column < 8; column++) {
                tile.later.items[row * 8 + column] += 0.25 * alias[column];
            }
        }
        for (int row = 0; row < 2; row++) {
            for (int column = 0; column < 8; column++) {
                tile.later.items[row * 8 + column] -= tile.rows[row][column] * 0.125 + tile.rows[0][2] / 64;
            }
        }
    }
    results[i] = tile.rows[0][7] + tile.rows[1][5] + tile.rows[2][0];
}

typedef double __attribute__((may_alias)) any_double;
typedef struct overlay {
    double x, y;
} overlay;

#define ADD_TO_TILE(term)                                \
    for (int k = 0; k < n; k++) {                        \
        for (int row = 0; row < 2; row++) {              \
            for (int column = 0; column < 4; column++) { \
                tile.items[row][column] term;            \
            }                                            \
        }                                                \
    }

SCALAR_CASE(a_tile_may_be_read_as_another_type)
{
    struct {
        double items[2][4];
    } tile;
    for (int k = 0; k < 8; k++) {
        tile.items[k / 4][k % 4] = reals[(i + k) & (REALS - 1)];
    }
    const any_double *second = &tile.items[0][1];
    ADD_TO_TILE(+= *second / 64)
    ADD_TO_TILE(-= ((const overlay *)tile.items)->y / 32)
    ADD_TO_TILE(++)
    results[i] = tile.items[0][3] + tile.items[1][0];
}

SCALAR_CASE(a_pointer_walks_over_a_local_array)
{
    uint32_t row[12] = {(uint32_t)i}, *last = row;
    for (int k = 0; k < n; k++, last++) {
        last[1] = *last * 3 + words[k];
    }
    out[i] = *last;
}
