/*
 * The rows that time runq-cg's solver. A step restarts it, runs some iterations and brings r.r to the host.
 *
 * The baseline is fused into the same two kernels, which add in a fixed order and keep their scalars on the device, and
 * it replays them as one graph. It is compiled for its size, where the solver takes any.
 */
#include "rows.h"
#include "solver.h"

#include <math.h>

_Static_assert(BENCH_CG_ITERATIONS % CG_BATCH == 0, "a step should replay whole graphs");

/* Solvers that add in different orders drift apart by more than one sum's rounding. */
#define RELATIVE_TOLERANCE 1e-5

static rq_status step_cg(rq_queue *queue, bench_work *work)
{
    (void)queue;
    cg_restart(work->state);
    cg_iterate(work->state, BENCH_CG_ITERATIONS);
    work->operands.result = cg_wait(work->state).r_dot_r;
    return RQ_OK;
}

/* Each side's r.r must be that of the residual computed afresh from runq's solution, so they also check each other. */
static void check_cg(const bench_trial *trial, const bench_work *work, bool is_baseline)
{
    (void)is_baseline;
    const double expected = pow(cg_true_residual(work->state), 2) * pow((double)trial->size, 3);
    bench_expect("r.r", work->operands.result, expected, RELATIVE_TOLERANCE * expected);
    bench_expect("the count of iterations", (double)cg_wait(work->state).iterations, BENCH_CG_ITERATIONS, 0);
}

void bench_cg(bench_trial *trial)
{
    const size_t points = (size_t)(trial->size * trial->size * trial->size);
    bench_work work = {.step = step_cg, .baseline = "cg", .check = check_cg, .operations = BENCH_CG_ITERATIONS};
    work.operands.size = trial->size;
    work.operands.out = bench_alloc(trial, 4 * points * sizeof(double)); /* The baseline's vectors. */
    work.bytes_moved = (double)(points * CG_BYTES_PER_POINT);
    work.state = cg_create(trial->queue, (cg_problem){.size = trial->size}, NULL);
    bench_compare(trial, &work);
    cg_destroy(work.state);
}
