/*
 * Conjugate gradients for the 7-point Poisson problem on a cube, with zero boundaries and a right side of ones.
 *
 * Any failure ends the program with its message, as RQ_CHECK does.
 */
#ifndef CG_SOLVER_H
#define CG_SOLVER_H

#include <runq/runq.h>

/* The iterations in one graph. Multiples of it run fastest. */
#define CG_BATCH 16

/* What an iteration reads and writes for each point: r, p and the next p; then p, and x and r both ways. */
#define CG_BYTES_PER_POINT (8 * sizeof(double))

/* What to solve. */
typedef struct cg_problem {
    rq_index size;    /* Points along each edge. */
    double tolerance; /* Iterations change nothing once |r| <= tolerance |b|. With 0, once r has all but vanished. */
    bool exact;       /* Sum without rounding, so that every machine gives the same bits. */
} cg_problem;

/* The processes that share a problem, a slab of planes each. There are no more of them than planes. */
typedef struct cg_peers {
    int rank, count;

    /* Starts sending the slab's first and last planes to its neighbours, for their ghost planes. */
    void (*begin_exchange)(rq_queue *queue, double *vector, rq_index planes, rq_index plane_size);

    /* Makes the neighbours' planes visible to the queue's next command. */
    void (*end_exchange)(rq_queue *queue);

    /* Replace a value with its sum over all the processes. */
    void (*add_exact)(rq_exact *sum);
    void (*add_integer)(uint64_t *sum);
} cg_peers;

/* How far a solver has come. */
typedef struct cg_progress {
    int64_t iterations; /* Not counting those after convergence. */
    double r_dot_r;
    bool converged;
} cg_progress;

/* A problem's vectors and scalars on a device. */
typedef struct cg_solver cg_solver;

/* Sets a problem up on the queue's device, at x = 0. `peers` is NULL for a process that works alone. */
cg_solver *cg_create(rq_queue *queue, cg_problem problem, const cg_peers *peers);

/* Goes back to x = 0. */
void cg_restart(cg_solver *solver);

/* Issues more iterations. Alone and with plain sums, it does not wait for them. */
void cg_iterate(cg_solver *solver, int64_t count);

/* Waits for the iterations so far. */
cg_progress cg_wait(cg_solver *solver);

/* |b - A x| / |b|, computed afresh from the solution. */
double cg_true_residual(cg_solver *solver);

/* A hash of every bit of the solution, whichever way it is cut into slabs. */
uint64_t cg_checksum(cg_solver *solver);

/* Frees the solver, but not its queue. */
void cg_destroy(cg_solver *solver);

#endif
