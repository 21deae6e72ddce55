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

SCALAR_CASE(a_pointer_walks_over_a_local_array)
{
    uint32_t row[12] = {(uint32_t)i}, *last = row;
    for (int k = 0; k < n; k++, last++) {
        last[1] = *last * 3 + words[k];
    }
    out[i] = *last;
}
