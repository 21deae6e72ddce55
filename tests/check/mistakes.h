/* The types in the signatures of mistakes.rq.c. */
#ifndef RUNQ_TESTS_MISTAKES_H
#define RUNQ_TESTS_MISTAKES_H

#include <stdint.h>

/* A pointer inside a struct. */
typedef struct span {
    int64_t length;
    double *items;
} span;

#endif
