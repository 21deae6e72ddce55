/* The rows of librunq-algorithms. Scans are inclusive sums, and a select leaves its count after its output's room. */
#include "../rows.h"

#include "checks.rq.h"
#include "data.h"

#include <runq/algorithms.h>
#include <string.h>

/* Compares by the route that the row's name asks for. */
static void compare_by_route(const bench_trial *trial, bench_work *work, size_t out_bytes)
{
    work->operands.size = trial->size;
    work->operands.out = bench_alloc(trial, out_bytes);
    work->out_bytes = out_bytes;
    bench_require(rq_algorithms_set_route(strstr(trial->row->name, "portable") ? RQ_ROUTE_PORTABLE : RQ_ROUTE_BEST));
    bench_compare(trial, work);
}

static void expect_none_wrong(rq_status status, const int64_t *wrong)
{
    bench_require(status);
    bench_expect("the count of wrong items", (double)*wrong, 0, 0);
}

static rq_status step_scan_i64(rq_queue *queue, bench_work *work)
{
    return rq_inclusive_scan_i64(queue, RQ_OP_SUM, work->operands.x, work->operands.out, work->operands.size);
}

static void check_scan_i64(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    int64_t wrong = -1;
    expect_none_wrong(check_integer_sums_launch(trial->queue, rq_range1(on->size), on->x, on->out, &wrong), &wrong);
}

static void scan_i64(bench_trial *trial)
{
    const size_t bytes = (size_t)trial->size * sizeof(int64_t);
    int64_t *terms = bench_alloc(trial, bytes);
    bench_require(make_integers_launch(trial->queue, rq_range1(trial->size), terms));
    bench_work work = {.operands.x = terms, .step = step_scan_i64, .baseline = "scan-i64", .check = check_scan_i64};
    work.bytes_moved = 2.0 * (double)bytes;
    compare_by_route(trial, &work, bytes);
}

static rq_status step_scan_f64(rq_queue *queue, bench_work *work)
{
    return rq_inclusive_scan_f64(queue, RQ_OP_SUM, work->operands.x, work->operands.out, work->operands.size);
}

static void check_scan_f64(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    int64_t wrong = -1;
    expect_none_wrong(check_real_sums_launch(trial->queue, rq_range1(on->size), on->x, on->out, &wrong), &wrong);
}

static void scan_f64(bench_trial *trial)
{
    const size_t bytes = (size_t)trial->size * sizeof(double);
    bench_work work = {.step = step_scan_f64, .baseline = "scan-f64", .check = check_scan_f64};
    work.operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work.bytes_moved = 2.0 * (double)bytes;
    compare_by_route(trial, &work, bytes);
}

static rq_index *count_of(const bench_operands *on)
{
    return (rq_index *)on->out + on->size;
}

static rq_status step_select(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return rq_select_f64(queue, on->x, on->y, on->out, on->size, count_of(on));
}

static void check_select(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    const int64_t *flagged = work->state;
    int64_t count = -1, wrong = -1;
    bench_require(rq_copy(trial->queue, &count, count_of(on), sizeof count));
    bench_expect("the count", (double)count, (double)*flagged, 0);
    expect_none_wrong(check_selected_launch(trial->queue, rq_range1(count), on->size, on->x, on->y, on->out, &wrong),
                      &wrong);
}

static void select_f64(bench_trial *trial)
{
    const size_t n = (size_t)trial->size;
    double *items = bench_alloc(trial, n * sizeof *items);
    uint8_t *flags = bench_alloc(trial, n);
    int64_t flagged = 0;
    bench_require(make_flagged_launch(trial->queue, rq_range1(trial->size), items, flags, &flagged));
    bench_work work = {.operands = {.x = items, .y = flags},
                       .step = step_select,
                       .baseline = "select-f64",
                       .check = check_select,
                       .state = &flagged};
    work.bytes_moved = (double)(n + (n + (size_t)flagged) * sizeof *items);
    compare_by_route(trial, &work, n * sizeof *items + sizeof(rq_index));
}

static rq_status step_sort(rq_queue *queue, bench_work *work)
{
    return rq_sort_u32(queue, work->operands.x, work->operands.out, work->operands.size);
}

static void check_sort(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    int64_t wrong = -1;
    uint64_t balance = 1;
    expect_none_wrong(check_sorted_launch(trial->queue, rq_range1(on->size), on->x, on->out, &wrong, &balance), &wrong);
    bench_expect("the change in the keys' hash", (double)balance, 0, 0);
}

static void sort_u32(bench_trial *trial)
{
    const size_t bytes = (size_t)trial->size * sizeof(uint32_t);
    uint32_t *keys = bench_alloc(trial, bytes);
    bench_require(make_keys_launch(trial->queue, rq_range1(trial->size), keys));
    bench_work work = {.operands.x = keys, .step = step_sort, .baseline = "sort-u32", .check = check_sort};
    compare_by_route(trial, &work, bytes);
}

enum {
    ON_GPU = 1 << 27,
    ON_HOST = 10000000,
    QUICK = 70001
};

const bench_row bench_algorithm_rows[] = {
    {BENCH_GPU, "scan-i64", "scan i64, 2^27", "CUB", ON_GPU, QUICK, 0, scan_i64},
    {BENCH_GPU, "scan-f64", "scan f64 in a fixed order, 2^27", "CUB's, whose order varies", ON_GPU, QUICK, 0, scan_f64},
    {BENCH_GPU, "select", "select f64 by flags, 2^27", "CUB", ON_GPU, QUICK, 0, select_f64},
    {BENCH_GPU, "sort", "sort u32, 2^27", "CUB", ON_GPU, QUICK, 0, sort_u32},
    {BENCH_GPU, "select-portable", "select f64, portable route, 2^27", "CUB", ON_GPU, QUICK, 0, select_f64},
    {BENCH_GPU, "sort-portable", "sort u32, portable route, 2^27", "CUB", ON_GPU, QUICK, 0, sort_u32},
    {BENCH_HOST, "scan-i64", "scan i64, 10^7, two threads", "an OpenMP scan", ON_HOST, QUICK, 2, scan_i64},
    {BENCH_HOST, "scan-f64", "scan f64, 10^7, two threads", "an OpenMP scan", ON_HOST, QUICK, 2, scan_f64},
    {BENCH_HOST, "select", "select f64, 10^7, two threads", "an OpenMP select", ON_HOST, QUICK, 2, select_f64},
    {BENCH_HOST, "sort", "sort u32, 10^7, two threads", "an OpenMP radix sort", ON_HOST, QUICK, 2, sort_u32},
    {0},
};
