/* What the kernels that graphs may join share with their tests. */
#ifndef RUNQ_CONFORMANCE_JOINS_H
#define RUNQ_CONFORMANCE_JOINS_H

/* Pointers that no parameter shows. */
typedef struct hidden_views {
    const double *in;
    double *out;
} hidden_views;

#endif
