/* Rows whose step is a chain of launches. Each chain starts from the inputs, so every step gives the same answer. */
#include "baselines/formulas.h"
#include "data.h"
#include "data.rq.h"
#include "graphs.rq.h"
#include "kernels.rq.h"
#include "rows.h"

#include <math.h>

/* The fixed items beyond each end of a line. A sweep reads one, and the others keep the line aligned. */
#define MARGIN ((rq_index)32)

static rq_status replay(rq_queue *queue, bench_work *work)
{
    return rq_graph_launch(work->graph, queue);
}

/* Records the work's step as a graph, and makes a replay of that the step. The caller destroys the graph. */
static void record_step(const bench_trial *trial, bench_work *work)
{
    bench_require(rq_graph_begin(trial->queue));
    bench_require(work->step(trial->queue, work));
    bench_require(rq_graph_end(trial->queue, &work->graph));
    work->step = replay;
}

static void compare_as_graph(const bench_trial *trial, bench_work *work)
{
    record_step(trial, work);
    bench_compare(trial, work);
    rq_graph_destroy(work->graph);
}

/* Adds an output of `count` doubles, and that many temporaries. */
static void add_vectors(const bench_trial *trial, bench_work *work, rq_index count, int temporaries)
{
    work->out_bytes = (size_t)count * sizeof(double);
    work->operands.out = bench_alloc(trial, work->out_bytes);
    for (int k = 0; k < temporaries; k++) {
        work->operands.temporaries[k] = bench_alloc(trial, work->out_bytes);
    }
}

/* ---- Empty launches ---- */

static rq_status step_empty(rq_queue *queue, bench_work *work)
{
    rq_status status = RQ_OK;
    for (int k = 0; k < BENCH_GRAPH_LAUNCHES && status == RQ_OK; k++) {
        status = nothing_launch(queue, rq_range1(work->operands.size + k % 2)); /* So that none are joined. */
    }
    return status;
}

void bench_empty_graph(bench_trial *trial)
{
    bench_work work = {.step = step_empty, .baseline = "graph", .operations = BENCH_GRAPH_LAUNCHES};
    work.operands.size = trial->size;
    compare_as_graph(trial, &work);
}

/* ---- Sweeps ---- */

/* A step is 100 sweeps of a 3-point stencil, back and forth between two arrays. The time is for one sweep. */

static rq_status step_sweeps(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const double *in = on->x;
    rq_status status = RQ_OK;
    for (int k = 0; k < BENCH_SWEEPS && status == RQ_OK; k++) {
        double *out = k % 2 ? on->out : on->temporaries[0];
        status = sweep_launch(queue, rq_range1(on->size), in, out);
        in = out;
    }
    return status;
}

static const double *predict_sweeps(const bench_trial *trial, const double *x)
{
    double *line = bench_download(trial, x - 1, (size_t)(trial->size + 2) * sizeof *line);
    for (int k = 0; k < BENCH_SWEEPS; k++) {
        double left = line[0];
        for (rq_index i = 1; i <= trial->size; i++) {
            const double centre = line[i];
            line[i] = (left + 2 * centre + line[i + 1]) / 4;
            left = centre;
        }
    }
    return line + 1;
}

static double *make_line(const bench_trial *trial)
{
    return bench_input(trial, BENCH_SEED_X, trial->size + 2 * MARGIN) + MARGIN;
}

static void compare_sweeps(const bench_trial *trial, bool in_graph)
{
    bench_work work = {.step = step_sweeps, .baseline = in_graph ? "sweeps" : "sweeps-queue"};
    work.operations = BENCH_SWEEPS;
    work.bytes_moved = 2.0 * (double)trial->size * sizeof(double);
    work.operands.size = trial->size;
    work.operands.x = make_line(trial);
    work.operands.out = make_line(trial);
    work.operands.temporaries[0] = make_line(trial);
    if (in_graph) {
        record_step(trial, &work);
    }
    bench_answer answer = {.count = trial->size, .tolerance = 1e-13, .item = bench_item_of};
    answer.context = predict_sweeps(trial, work.operands.x);
    bench_compare_with_answer(trial, &work, answer);
    rq_graph_destroy(work.graph);
}

void bench_sweeps_in_queue(bench_trial *trial)
{
    compare_sweeps(trial, false);
}

void bench_sweeps_in_graph(bench_trial *trial)
{
    compare_sweeps(trial, true);
}

/* ---- Three pointwise loops ---- */

/* One graph of u = x + a y, v = u x and out = v + a y. The time is for all three, and each output is checked. */

static rq_status step_pointwise(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const rq_range all = rq_range1(on->size);
    double *u = on->temporaries[0], *v = on->temporaries[1];
    bench_require(triad_f64_launch(queue, all, on->scalar, on->x, on->y, u));
    bench_require(multiply_launch(queue, all, u, on->x, v));
    return triad_f64_launch(queue, all, on->scalar, v, on->y, on->out);
}

static void check_pointwise(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const bench_operands *on = &work->operands;
    int64_t right = 0;
    bench_require(check_pointwise_launch(trial->queue, rq_range1(on->size), on->scalar, on->temporaries[0],
                                         on->temporaries[1], on->out, &right));
    bench_expect_all(right, on->size);
}

void bench_pointwise(bench_trial *trial)
{
    bench_work work = {.step = step_pointwise, .baseline = "pointwise", .check = check_pointwise};
    work.operands.size = trial->size;
    work.operands.scalar = 0.75;
    work.operands.x = bench_input(trial, BENCH_SEED_X, trial->size);
    work.operands.y = bench_input(trial, BENCH_SEED_Y, trial->size);
    add_vectors(trial, &work, trial->size, 2);
    work.bytes_moved = 5.0 * (double)work.out_bytes;
    compare_as_graph(trial, &work);
}

/* ---- Textbook conjugate gradients ---- */

/*
 * A step is a restart and 48 iterations on the 7-point Poisson problem, as one graph, and the time is for one
 * iteration. That is A p, p.Ap, x += alpha p, r -= alpha Ap, r.r and p = r + beta p, with the scalars on the device.
 * The baseline that is fused by hand joins the first two and the next three.
 */

/* The right-hand side is the first input, and the solution is the output. */
static rq_status step_cg(rq_queue *queue, bench_work *work)
{
    const bench_operands *on = &work->operands;
    const rq_range all = rq_range1(on->size * on->size * on->size);
    double *x = on->out, *r = on->temporaries[0], *p = on->temporaries[1], *ap = on->temporaries[2];
    double *r_dot_r = &on->scalars[BENCH_R_DOT_R], *p_dot_ap = &on->scalars[BENCH_P_DOT_AP];
    bench_require(start_solve_launch(queue, all, on->x, x, r, p));
    bench_require(squares_launch(queue, all, r, r_dot_r));
    for (int k = 0; k < BENCH_CG_ITERATIONS; k++) {
        double *before = &r_dot_r[k % 2], *after = &r_dot_r[1 - k % 2];
        bench_require(apply_matrix_launch(queue, all, (uint32_t)on->size, p, ap));
        bench_require(dot_launch(queue, all, p, ap, p_dot_ap));
        bench_require(update_solution_launch(queue, all, before, p_dot_ap, p, x));
        bench_require(update_residual_launch(queue, all, before, p_dot_ap, ap, r));
        bench_require(squares_launch(queue, all, r, after));
        bench_require(update_direction_launch(queue, all, after, before, r, p));
    }
    return RQ_OK;
}

/*
 * The residual, computed afresh, must be as long as the solver says, and orthogonal to the solution, as it is only if
 * the directions were conjugate. The state keeps its length from runq's side, for the baseline to match.
 */
static void check_cg(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    const bench_operands *on = &work->operands;
    const double *x = bench_download(trial, on->out, work->out_bytes);
    const double *scalars = bench_download(trial, on->scalars, BENCH_CG_SCALARS * sizeof *scalars);
    double r_dot_r = 0, x_dot_r = 0, x_dot_b = 0;
    for (rq_index i = 0; i < on->size * on->size * on->size; i++) {
        const double b = bench_value(BENCH_SEED_X, i), r = b - bench_laplacian(i, (uint32_t)on->size, x);
        r_dot_r += r * r;
        x_dot_r += x[i] * r;
        x_dot_b += x[i] * b;
    }
    const double length = sqrt(r_dot_r), tolerance = 1e-5 * length + 1e-9;
    bench_expect("the residual's length", sqrt(scalars[BENCH_R_DOT_R]), length, tolerance);
    bench_expect("x.r over x.b", x_dot_r / x_dot_b, 0, 1e-8);
    double *runqs_length = work->state;
    if (is_baseline) {
        bench_expect("the residual's length, beside runq's,", length, *runqs_length, tolerance);
    } else {
        *runqs_length = length;
    }
}

static void compare_cg(const bench_trial *trial, const char *baseline)
{
    const rq_index points = trial->size * trial->size * trial->size;
    double length = NAN;
    bench_work work = {.step = step_cg, .baseline = baseline, .check = check_cg, .state = &length};
    work.operations = BENCH_CG_ITERATIONS;
    work.operands.size = trial->size;
    work.operands.x = bench_input(trial, BENCH_SEED_X, points);
    work.operands.scalars = bench_alloc(trial, BENCH_CG_SCALARS * sizeof(double));
    add_vectors(trial, &work, points, 3);
    work.bytes_moved = 11.0 * (double)work.out_bytes; /* Those of the three fused kernels. */
    compare_as_graph(trial, &work);
}

void bench_textbook_cg(bench_trial *trial)
{
    compare_cg(trial, "cg-six");
}

void bench_textbook_cg_against_fused(bench_trial *trial)
{
    compare_cg(trial, "cg-three");
}
