#include "solver.h"

#include "cg.rq.h"
#include "slab.h"

#include <math.h>

/* Rows start at multiples of this many doubles: a GPU's cache line, and two of a CPU's. */
#define ROW_ALIGNMENT 16

/* The least r.r worth reaching. Much below it the dot products underflow, and alpha would be 0 / 0. */
#define VANISHED 1e-200

/* Part of a dot product on its way through the host. */
typedef union partial_sum {
    double plain;
    rq_exact exact;
} partial_sum;

struct cg_solver {
    rq_queue *queue;
    const cg_peers *peers;
    bool exact;
    cg_slab slab;
    double b_dot_b, goal;
    double *x, *r, *p[2]; /* One allocation, from x on. Iterations read one p and write the other. */
    cg_scalars *scalars;  /* On the device. */
    partial_sum *parts;   /* Two, pinned. NULL if sums never leave the device. */
    rq_graph *batch;      /* CG_BATCH iterations from an even one. NULL if sums pass through the host. */
    bool odd;             /* Whether the next iteration is. */
};

static void *allocate(const cg_solver *solver, rq_memory_kind kind, size_t bytes)
{
    void *memory = rq_alloc(rq_queue_runner(solver->queue), kind, bytes);
    RQ_CHECK(memory ? RQ_OK : rq_last_status());
    return memory;
}

static cg_slab cut_slab(rq_index size, rq_index rank, rq_index count)
{
    const rq_index below = size * rank / count;
    const rq_index row = (size / ROW_ALIGNMENT + 1) * ROW_ALIGNMENT;
    return (cg_slab){size, size * (rank + 1) / count - below, below, row, row * (size + 1)};
}

/* The points of the planes from `first` to `last`, both included. */
static rq_range points(cg_slab slab, rq_index first, rq_index last)
{
    rq_range range = rq_range3(last + 1, slab.size, slab.size);
    range.begin[0] = first;
    return range;
}

/* Waits for parts of a dot product, adds them up over all processes, and hands the total to the next kernel. */
static void finish_sum(cg_solver *solver, int part_count, double *total)
{
    RQ_CHECK(rq_queue_barrier(solver->queue));
    rq_exact sum = {0};
    for (int k = 0; k < part_count; k++) {
        if (solver->exact) {
            rq_exact_merge(&sum, &solver->parts[k].exact);
        } else {
            rq_exact_add(&sum, solver->parts[k].plain);
        }
    }
    if (solver->peers) {
        solver->peers->add_exact(&sum);
    }
    RQ_CHECK(store_launch(solver->queue, rq_range1(1), rq_exact_value(&sum), total));
}

/* Turns p into the next direction on some planes. Their share of p.Ap goes to `part`, if sums pass through the host. */
static void turn_planes(cg_solver *solver, rq_index first, rq_index last, cg_factor beta, int part)
{
    const rq_range range = points(solver->slab, first, last);
    const double *r = solver->r, *p = solver->p[!solver->odd];
    double *next = solver->p[solver->odd];
    if (solver->exact) {
        RQ_CHECK(turn_exact_launch(solver->queue, range, solver->slab, r, p, next, beta, &solver->parts[part].exact));
    } else {
        double *sum = solver->parts ? &solver->parts[part].plain : &solver->scalars->p_dot_ap;
        RQ_CHECK(turn_launch(solver->queue, range, solver->slab, r, p, next, beta, sum));
    }
}

/* The first pass: p = r + beta p, and p.Ap. */
static void turn(cg_solver *solver)
{
    const cg_slab slab = solver->slab;
    const double *r_dot_r = solver->scalars->r_dot_r;
    const cg_factor beta = {&r_dot_r[solver->odd], &r_dot_r[!solver->odd], solver->goal, NULL, 0};
    if (solver->peers) {
        /* Only the top plane reads a ghost, so all the others are done while the ghosts travel. */
        solver->peers->begin_exchange(solver->queue, solver->r, slab.planes, slab.plane);
        turn_planes(solver, 1, slab.planes - 1, beta, 0);
        solver->peers->end_exchange(solver->queue);
        turn_planes(solver, slab.planes, slab.planes, beta, 1);
        RQ_CHECK(turn_ghosts_launch(solver->queue, rq_range2(2, slab.plane), slab, solver->r, solver->p[!solver->odd],
                                    solver->p[solver->odd], beta));
    } else {
        turn_planes(solver, 1, slab.planes, beta, 0);
    }
    if (solver->parts) {
        finish_sum(solver, solver->peers ? 2 : 1, &solver->scalars->p_dot_ap);
    }
}

/* The second pass: x += alpha p, r -= alpha A p, and r.r. */
static void step(cg_solver *solver)
{
    const cg_slab slab = solver->slab;
    const rq_range range = points(slab, 1, slab.planes);
    cg_scalars *scalars = solver->scalars;
    const cg_factor alpha = {&scalars->r_dot_r[solver->odd], &scalars->p_dot_ap, solver->goal, &scalars->iterations, 0};
    const double *p = solver->p[solver->odd];
    double *total = &scalars->r_dot_r[!solver->odd];
    if (solver->exact) {
        RQ_CHECK(step_exact_launch(solver->queue, range, slab, p, solver->x, solver->r, alpha, &solver->parts->exact));
    } else {
        double *sum = solver->parts ? &solver->parts->plain : total;
        RQ_CHECK(step_launch(solver->queue, range, slab, p, solver->x, solver->r, alpha, sum));
    }
    if (solver->parts) {
        finish_sum(solver, 1, total);
    }
}

void cg_iterate(cg_solver *solver, int64_t count)
{
    while (count > 0) {
        if (solver->batch && !solver->odd && count >= CG_BATCH) {
            RQ_CHECK(rq_graph_launch(solver->batch, solver->queue));
            count -= CG_BATCH;
        } else {
            turn(solver);
            step(solver);
            solver->odd = !solver->odd;
            count--;
        }
    }
}

cg_solver *cg_create(rq_queue *queue, cg_problem problem, const cg_peers *peers)
{
    cg_solver *solver = calloc(1, sizeof *solver);
    if (!solver) {
        perror("cg_create");
        exit(1);
    }
    solver->queue = queue;
    solver->peers = peers;
    solver->exact = problem.exact;
    solver->slab = cut_slab(problem.size, peers ? peers->rank : 0, peers ? peers->count : 1);
    solver->b_dot_b = (double)(problem.size * problem.size * problem.size);
    solver->goal = fmax(problem.tolerance * problem.tolerance * solver->b_dot_b, VANISHED);

    const size_t length = (size_t)((solver->slab.planes + 2) * solver->slab.plane);
    solver->x = allocate(solver, RQ_MEMORY_DEVICE, 4 * length * sizeof(double));
    solver->r = solver->x + length;
    solver->p[0] = solver->x + 2 * length;
    solver->p[1] = solver->x + 3 * length;
    solver->scalars = allocate(solver, RQ_MEMORY_DEVICE, sizeof *solver->scalars);

    if (peers || problem.exact) {
        solver->parts = allocate(solver, RQ_MEMORY_PINNED, 2 * sizeof *solver->parts);
    } else {
        RQ_CHECK(rq_graph_begin(queue));
        cg_iterate(solver, CG_BATCH);
        RQ_CHECK(rq_graph_end(queue, &solver->batch));
    }
    cg_restart(solver);
    return solver;
}

void cg_restart(cg_solver *solver)
{
    const cg_slab slab = solver->slab;
    const cg_scalars scalars = {.r_dot_r = {solver->b_dot_b, solver->b_dot_b}};
    RQ_CHECK(start_launch(solver->queue, rq_range3(slab.planes + 2, slab.size + 1, slab.row), slab, solver->x,
                          solver->r, solver->p[0], solver->p[1]));
    RQ_CHECK(reset_launch(solver->queue, rq_range1(1), scalars, solver->scalars));
    solver->odd = false;
}

cg_progress cg_wait(cg_solver *solver)
{
    cg_scalars scalars;
    RQ_CHECK(rq_copy(solver->queue, &scalars, solver->scalars, sizeof scalars));
    const double r_dot_r = scalars.r_dot_r[solver->odd];
    return (cg_progress){scalars.iterations, r_dot_r, r_dot_r <= solver->goal};
}

double cg_true_residual(cg_solver *solver)
{
    const cg_slab slab = solver->slab;
    if (solver->peers) {
        solver->peers->begin_exchange(solver->queue, solver->x, slab.planes, slab.plane);
        solver->peers->end_exchange(solver->queue);
    }
    rq_exact sum;
    RQ_CHECK(misfit_launch(solver->queue, points(slab, 1, slab.planes), slab, solver->x, &sum));
    if (solver->peers) {
        solver->peers->add_exact(&sum);
    }
    return sqrt(rq_exact_value(&sum) / solver->b_dot_b);
}

uint64_t cg_checksum(cg_solver *solver)
{
    uint64_t sum;
    RQ_CHECK(hash_launch(solver->queue, points(solver->slab, 1, solver->slab.planes), solver->slab, solver->x, &sum));
    if (solver->peers) {
        solver->peers->add_integer(&sum);
    }
    return sum;
}

void cg_destroy(cg_solver *solver)
{
    rq_runner *runner = rq_queue_runner(solver->queue);
    rq_graph_destroy(solver->batch);
    rq_free(runner, solver->parts);
    rq_free(runner, solver->scalars);
    rq_free(runner, solver->x);
    free(solver);
}
