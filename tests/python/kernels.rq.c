/* Kernels for every way in which an argument is passed. */
#include <runq/kernel.h>

#include <assert.h>
#include <complex.h>

typedef struct point {
    float x, y, z;
} point;

typedef struct body {
    int8_t tag;
    double mass;
    point corners[2];
    int32_t grid[2][3];
} body;

typedef union word {
    uint32_t whole;
    uint8_t bytes[4];
} word;

typedef struct bounds {
    double low, high;
} bounds;

typedef struct tally {
    int64_t count, *total;
} tally;

RQ_KERNEL void fill(rq_index i, double value, double *x)
{
    x[i] = value;
}

RQ_KERNEL void triad(rq_index i, double a, const double *x, const double *y, double *out)
{
    out[i] = a * x[i] + y[i];
}

RQ_KERNEL void dot(rq_index i, const double *x, const double *y, rq_sum_f64 *total)
{
    rq_combine(total, x[i] * y[i]);
}

RQ_KERNEL void divide(rq_index i, const double *by, double *x)
{
    x[i] /= *by;
}

RQ_KERNEL void number(rq_index i, rq_index j, int64_t width, int64_t *out)
{
    out[i * width + j] = 100 * i + j;
}

RQ_KERNEL void count_cells(rq_index i, rq_index j, rq_index k, rq_index l, rq_sum_i64 *sum)
{
    rq_combine(sum, 1000 * i + 100 * j + 10 * k + l);
}

RQ_KERNEL void integers(rq_index i, bool b, int8_t i8, uint8_t u8, int16_t i16, uint16_t u16, int32_t i32, uint32_t u32,
                        int64_t i64, uint64_t u64, uint64_t *out)
{
    const uint64_t all[] = {b, i8, u8, i16, u16, i32, u32, i64, u64};
    for (int k = 0; k < 9; k++) {
        out[i + k] = all[k];
    }
}

RQ_KERNEL void reals(rq_index i, float narrow, double wide, double *out)
{
    out[i] = narrow;
    out[i + 1] = wide;
}

RQ_KERNEL void rotate(rq_index i, float complex by, double complex *z, rq_sum_c64 *sum, rq_sum_c32 *narrow)
{
    z[i] *= by;
    rq_combine(sum, z[i]);
    rq_combine(narrow, by);
}

#define SURVEY(T, type)                                                                                            \
    RQ_KERNEL void survey_##T(rq_index i, rq_sum_##T *sum, const type *x, rq_prod_##T *product, rq_min_##T *least, \
                              rq_max_##T *most, rq_minloc_##T *dip, rq_maxloc_##T *peak)                           \
    {                                                                                                              \
        rq_combine(sum, x[i]);                                                                                     \
        rq_combine(product, x[i]);                                                                                 \
        rq_combine(least, x[i]);                                                                                   \
        rq_combine(most, x[i]);                                                                                    \
        rq_combine_at(dip, x[i], i);                                                                               \
        rq_combine_at(peak, x[i], i);                                                                              \
    }

SURVEY(i32, int32_t)
SURVEY(u32, uint32_t)
SURVEY(i64, int64_t)
SURVEY(u64, uint64_t)
SURVEY(f32, float)
SURVEY(f64, double)

RQ_KERNEL void add_exactly(rq_index i, const double *x, rq_exact_sum *sum)
{
    rq_combine(sum, x[i]);
}

static bounds no_bounds(void)
{
    return (bounds){1e308, -1e308};
}

static bounds both_bounds(bounds a, bounds b)
{
    return (bounds){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

RQ_REDUCER(bounds_reducer, bounds, no_bounds, both_bounds);

RQ_KERNEL void span(rq_index i, const double *x, bounds_reducer *all)
{
    bounds_reducer_combine(all, (bounds){x[i], x[i]});
}

static void tally_begin(tally *mine, rq_index worker)
{
    (void)worker;
    mine->count = 0;
}

static void tally_end(tally *mine, rq_index worker)
{
    (void)worker;
    rq_atomic_add(mine->total, mine->count);
}

RQ_HOOKS(tally, tally_begin, tally_end, true);

RQ_KERNEL void count_positive(rq_index i, const double *x, tally *mine)
{
    mine->count += x[i] > 0;
}

RQ_KERNEL void histogram(rq_index i, const int32_t *bins, rq_array_sum_i64 *counts)
{
    rq_combine_at(counts, 1, bins[i]);
}

RQ_KERNEL void shift(rq_index i, point by, point *points)
{
    points[i] = (point){points[i].x + by.x, points[i].y + by.y, points[i].z + by.z};
}

RQ_KERNEL void clone(rq_index i, body model, body *bodies)
{
    bodies[i] = model;
    bodies[i].mass = model.tag + model.mass + model.corners[1].y + model.grid[1][0];
}

RQ_KERNEL void open_word(rq_index i, word given, const word *words, uint32_t *out)
{
    out[i] = given.whole + words[i].bytes[1];
}

RQ_KERNEL void first_bytes(rq_index i, const void *anything, uint8_t *out)
{
    out[i] = ((const uint8_t *)anything)[i];
}

RQ_KERNEL void masked(rq_index i, const bool *mask, int64_t length, double *x)
{
    if (i < length && (!mask || mask[i])) {
        x[i] = 1;
    }
}

RQ_KERNEL void raise(rq_index i, RQ_SPECIALIZE(2, 3) int order, const double *in, double *extent)
{
    extent[i] = 1;
    for (int k = 0; k < order; k++) {
        extent[i] *= in[i];
    }
}

RQ_KERNEL void reverse(rq_block block, const int *in, int *out, RQ_LOCAL int *tile)
{
    RQ_LOCAL int offset[1];
    const rq_index base = block.index * block.size;
    RQ_ONCE(block) {
        offset[0] = 1000;
    }
    RQ_EACH_THREAD(block, t) {
        tile[t] = in[base + t];
    }
    RQ_EACH_THREAD(block, t) {
        out[base + t] = tile[block.size - 1 - t] + offset[0];
    }
}

RQ_KERNEL void meet(rq_block block, int64_t *slots, rq_sum_i64 *seen)
{
    RQ_ONCE(block) {
        slots[block.index] = 7;
    }
    rq_grid_barrier(block);
    RQ_ONCE(block) {
        rq_combine(seen, slots[(block.index + 1) % block.count]);
    }
}

RQ_KERNEL void insist(rq_index i, const double *x)
{
    assert(x[i] >= 0);
}

/* Sets the first flag, and waits for another thread to set the second. It gives up in the end. */
RQ_KERNEL void handshake(rq_index i, volatile int64_t *flags, rq_sum_i64 *answered)
{
    flags[i] = 1;
    for (int64_t k = 0; k < 20000000000 && !flags[1]; k++) {
    }
    rq_combine(answered, flags[1]);
}

/* Adds one to each item, after that many steps that cannot overlap. */
RQ_KERNEL void add_slowly(rq_index i, int64_t steps, const double *x, double *out)
{
    double one = 0;
    for (int64_t k = 0; k < steps; k++) {
        one = 0.5 * one + 0.5;
    }
    out[i] = x[i] + one;
}

enum colour {
    RED,
    GREEN
};

typedef struct summary {
    double min;
    int64_t size;
} summary;

static summary no_summary(void)
{
    return (summary){1e308, 0};
}

static summary both_summaries(summary a, summary b)
{
    return (summary){a.min < b.min ? a.min : b.min, a.size + b.size};
}

RQ_REDUCER(summary_reducer, summary, no_summary, both_summaries);

RQ_KERNEL void summarize(rq_index i, const double (*rows)[3], const char *text, const enum colour *colours,
                         summary_reducer *all)
{
    summary_reducer_combine(all, (summary){rows[i][2], text[i] + colours[i]});
}
