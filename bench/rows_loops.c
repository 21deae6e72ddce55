/* Rows whose kernels write an array. */
#include "data.h"
#include "data.rq.h"
#include "kernels.rq.h"
#include "rows.h"

/* Adds an output of `bytes`, as large as each input, and compares. */
static void compare_with_output(const bench_trial *trial, bench_work *work, size_t bytes)
{
    work->operands.size = trial->size;
    work->operands.scalar = 0.75;
    work->operands.out = bench_alloc(trial, bytes);
    work->out_bytes = bytes;
    work->bytes_moved = (work->operands.y ? 3.0 : 2.0) * (double)bytes;
    bench_compare(trial, work);
}

static rq_status step_triad_f64(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return triad_f64_launch(queue, rq_range1(on->size), on->scalar, on->x, on->y, on->out);
}

static rq_status step_triad_f32(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return triad_f32_launch(queue, rq_range1(on->size), (float)on->scalar, on->x, on->y, on->out);
}

static void check_triad(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    const bool is_f64 = work->step == step_triad_f64;
    int64_t right = 0;
    bench_require(check_triad_launch(trial->queue, rq_range1(on->size), on->scalar, is_f64 ? on->out : NULL,
                                     is_f64 ? NULL : on->out, &right));
    bench_expect_all(right, on->size);
}

void bench_triad_f64(bench_trial *trial)
{
    bench_work work = {.step = step_triad_f64, .baseline = "triad-f64", .check = check_triad};
    work.operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work.operands.y = bench_input(trial, BENCH_SEED_Y, trial->size);
    compare_with_output(trial, &work, (size_t)trial->size * sizeof(double));
}

void bench_triad_f32(bench_trial *trial)
{
    bench_work work = {.step = step_triad_f32, .baseline = "triad-f32", .check = check_triad};
    work.operands.x = bench_input_f32(trial, BENCH_SEED_X, trial->size);
    work.operands.y = bench_input_f32(trial, BENCH_SEED_Y, trial->size);
    compare_with_output(trial, &work, (size_t)trial->size * sizeof(float));
}

static rq_range interior(rq_index edge)
{
    return (rq_range){.rank = 3, .begin = {1, 1, 1}, .end = {edge - 1, edge - 1, edge - 1}};
}

static rq_status step_stencil(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return stencil_launch(queue, interior(on->size), on->size, on->x, on->out);
}

static rq_status step_stencil_by_axes(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    return stencil_by_axes_launch(queue, interior(on->size), on->size, on->x, on->out);
}

static void check_stencil(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    const rq_index count = on->size * on->size * on->size;
    int64_t right = 0;
    bench_require(check_stencil_launch(trial->queue, rq_range1(count), on->size, on->x, on->out, &right));
    bench_expect_all(right, count);
}

static void compare_stencil(bench_trial *trial, rq_status (*step)(rq_queue *queue, bench_work *work))
{
    const rq_index count = trial->size * trial->size * trial->size;
    bench_work work = {.step = step, .baseline = "stencil", .check = check_stencil};
    work.operands.x = bench_input(trial, BENCH_SEED_X, count);
    compare_with_output(trial, &work, (size_t)count * sizeof(double));
}

void bench_stencil(bench_trial *trial)
{
    compare_stencil(trial, step_stencil);
}

void bench_stencil_by_axes(bench_trial *trial)
{
    compare_stencil(trial, step_stencil_by_axes);
}

static rq_status step_transpose(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const int n = (int)on->size;
    return transpose_launch(queue, rq_blocks(n / 32 * (n / 32), 32 * 8), n, on->x, on->out, (rq_index)32 * 33);
}

static void check_transpose(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    int64_t right = 0;
    bench_require(check_transpose_launch(trial->queue, rq_range1(on->size * on->size), on->size, on->out, &right));
    bench_expect_all(right, on->size * on->size);
}

void bench_transpose(bench_trial *trial)
{
    const rq_index count = trial->size * trial->size;
    bench_work work = {.step = step_transpose, .baseline = "transpose", .check = check_transpose};
    work.operands.x = bench_input_f32(trial, BENCH_SEED_X, count);
    compare_with_output(trial, &work, (size_t)count * sizeof(float));
}
