/* A runner with a queue and some pinned numbers, for the tests of a program's life. */
#ifndef RUNQ_TESTS_SESSION_H
#define RUNQ_TESTS_SESSION_H

#include "support.h"

#include <runq/runq.h>

/* Enough for the host's team to take part. */
#define SESSION_ITEMS 300000

typedef struct session {
    rq_runner *runner;
    rq_queue *queue;
    double *x; /* SESSION_ITEMS of them. */
} session;

/* Opens a backend, or with NULL the one that RUNQ_BACKEND names, and sets each number to `value`. */
session open_session(const char *backend, double value);

void close_session(session opened);

#endif
