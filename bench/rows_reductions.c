/* Rows whose kernels bring a value to the host. A plain loop over the data's one period predicts it. */
#include "data.h"
#include "data.rq.h"
#include "kernels.rq.h"
#include "rows.h"

#include <math.h>

/* Less than the smallest item, and far more than rounding loses from 10^9 of them. */
#define SUM_TOLERANCE(expected) (1e-10 * (expected))

typedef struct summary {
    double sum, dot, lowest, highest;
} summary;

static summary predict(rq_index count)
{
    summary all = {0, 0, INFINITY, -INFINITY};
    for (rq_index i = 0; i < count && i < BENCH_PERIOD; i++) {
        const rq_index repeats = (count - 1 - i) / BENCH_PERIOD + 1;
        const double x = bench_value(BENCH_SEED_X, i);
        all.sum += (double)repeats * x;
        all.dot += (double)repeats * x * bench_value(BENCH_SEED_Y, i);
        all.lowest = x < all.lowest ? x : all.lowest;
        all.highest = x > all.highest ? x : all.highest;
    }
    return all;
}

/* Adds the first input, unless the row made its own, and compares. */
static void compare_reduction(const bench_trial *trial, bench_work *work)
{
    work->operands.size = trial->size;
    if (!work->operands.x) {
        work->operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    }
    work->bytes_moved = (work->operands.y ? 2.0 : 1.0) * (double)trial->size * sizeof(double);
    bench_compare(trial, work);
}

static rq_status step_sum(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    return sum_launch(queue, rq_range1(on->size), on->x, &on->result);
}

static void check_sum(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const summary all = predict(trial->size);
    const double expected = work->operands.y ? all.dot : all.sum;
    bench_expect("the sum", work->operands.result, expected, SUM_TOLERANCE(expected));
}

void bench_sum(bench_trial *trial)
{
    bench_work work = {.step = step_sum, .baseline = "sum", .check = check_sum};
    compare_reduction(trial, &work);
}

static rq_status step_dot(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    return dot_launch(queue, rq_range1(on->size), on->x, on->y, &on->result);
}

void bench_dot(bench_trial *trial)
{
    bench_work work = {
        .step = step_dot, .baseline = trial->row->threads == 1 ? "dot-alone" : "dot", .check = check_sum};
    work.operands.y = bench_input(trial, BENCH_SEED_Y, trial->size);
    compare_reduction(trial, &work);
}

static rq_status step_max(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    return maximum_launch(queue, rq_range1(on->size), on->x, &on->result);
}

static void check_max(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    bench_expect("the maximum", work->operands.result, predict(trial->size).highest, 0);
}

void bench_max(bench_trial *trial)
{
    bench_work work = {.step = step_max, .baseline = "max-alone", .check = check_max};
    compare_reduction(trial, &work);
}

static rq_status step_summary(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    summary *found = work->state;
    return summarize_launch(queue, rq_range1(on->size), on->x, &on->result, &found->lowest, &found->highest);
}

static void check_summary(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    check_sum(trial, work, is_baseline);
    if (!is_baseline) {
        const summary *found = work->state;
        const summary expected = predict(trial->size);
        bench_expect("the minimum", found->lowest, expected.lowest, 0);
        bench_expect("the maximum", found->highest, expected.highest, 0);
    }
}

void bench_summary(bench_trial *trial)
{
    summary found = {0};
    bench_work work = {.step = step_summary, .baseline = "sum", .check = check_summary, .state = &found};
    compare_reduction(trial, &work);
}

static rq_status step_exact(rq_queue *queue, bench_work *work)
{
    bench_operands *on = &work->operands;
    rq_exact total;
    const rq_status status = exact_sum_launch(queue, rq_range1(on->size), on->x, &total);
    on->result = status == RQ_OK ? rq_exact_value(&total) : NAN;
    return status;
}

/* The scalar is the smallest magnitude, and the exact sum. A plain sum is lost in the rounding of the largest. */
static void check_exact(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    const double smallest = work->operands.scalar;
    const double tolerance = is_baseline ? SUM_TOLERANCE(sqrt((double)trial->size) / smallest) : 0;
    bench_expect("the sum", work->operands.result, smallest, tolerance);
}

static void compare_exact(const bench_trial *trial, int span)
{
    double *terms = bench_alloc(trial, (size_t)trial->size * sizeof *terms);
    bench_require(make_cancelling_launch(trial->queue, rq_range1(trial->size / 2), trial->size, span, terms));
    bench_work work = {.step = step_exact, .baseline = "sum", .check = check_exact};
    work.operands.x = terms;
    work.operands.scalar = ldexp(1.0, -span / 2);
    compare_reduction(trial, &work);
}

void bench_exact_narrow(bench_trial *trial)
{
    compare_exact(trial, 60);
}

void bench_exact_wide(bench_trial *trial)
{
    compare_exact(trial, 600);
}
