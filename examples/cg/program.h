/* What runq-cg and runq-cg-mpi share around the solver: the command line, and the run with its report. */
#ifndef CG_PROGRAM_H
#define CG_PROGRAM_H

#include "solver.h"

/* What the command line asks for. */
typedef struct cg_options {
    cg_problem problem;
    int64_t iterations; /* The most to run. */
} cg_options;

/* What cg_read_options returns if the program should go on. */
#define CG_PROCEED (-1)

/* Gives CG_PROCEED, or the exit status after --help or a mistake. Prints only if it `speaks`. */
int cg_read_options(int argc, char **argv, bool speaks, cg_options *out);

/* Solves the problem, reports from rank 0, and gives the exit status. `peers` is NULL for a process alone. */
int cg_run(rq_runner *runner, cg_options options, const cg_peers *peers);

#endif
