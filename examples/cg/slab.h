/* The types that the solver and its kernels share. */
#ifndef CG_SLAB_H
#define CG_SLAB_H

#include <runq/types.h>

/*
 * How a process's planes are laid out. Its own are 1 to `planes`, between two ghost planes. Each row ends in zeros and
 * each plane in a row of them, so every point has six neighbours and the stencil needs no branch.
 */
typedef struct cg_slab {
    rq_index size;       /* Points in a row, and rows in a plane. */
    rq_index planes;     /* Not counting the ghosts. */
    rq_index below;      /* The planes that lower ranks own. */
    rq_index row, plane; /* Strides, in doubles. */
} cg_slab;

/* What one kernel leaves on the device for the next. */
typedef struct cg_scalars {
    double r_dot_r[2]; /* Before the even and the odd iterations. */
    double p_dot_ap;
    int64_t iterations;
} cg_scalars;

/* Alpha or beta: r.r over a divisor, both on the device. It is 0 after convergence, which freezes x and r. */
typedef struct cg_factor {
    const double *r_dot_r, *divisor;
    double goal;         /* The r.r that counts as converged. */
    int64_t *iterations; /* If not NULL, counts the launches before convergence. */
    double value;
} cg_factor;

#endif
