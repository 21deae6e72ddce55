/* Reads what runq-cg and runq-cg-mpi print. */
#ifndef RUNQ_TESTS_CG_REPORT_H
#define RUNQ_TESTS_CG_REPORT_H

#include "support.h"

/* The VALUE on the one line "name = VALUE" of a run that succeeded. */
const char *field(outcome result, const char *name);

/* The same, as a number. */
double number(outcome result, const char *name);

/* Fails unless r.r is the known value for --size 64 --iterations 50. */
void assert_known_value(outcome result);

/* Fails unless two runs with --exact agree in every bit. */
void assert_same_bits(outcome result, outcome expected);

#endif
