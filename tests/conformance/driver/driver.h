/* How the parts of runq-conformance meet: the catalog of tests, the worker that runs them, and its supervisor. */
#ifndef RUNQ_CONFORMANCE_DRIVER_H
#define RUNQ_CONFORMANCE_DRIVER_H

#include "conformance.h"

/* ---- catalog.c ---- */

/* Every test, area by area, followed by NULL. */
const test_case *const *all_tests(void);

/* What the area's tests are about. */
const char *area_summary(const char *area);

/* ---- worker.c ---- */

typedef enum verdict {
    PASSED,
    FAILED,
    SKIPPED
} verdict;

/* What came of a test, or of opening the backend. */
typedef struct report {
    verdict verdict;
    rq_status status; /* Of opening the backend. */
    char detail[2048];
} report;

/* Runs a test in this process, and returns only if it did not fail. NULL opens the backend and describes its device. */
report run_here(const test_case *test);

/* ---- fixture.c ---- */

/* Makes `runner` and `queue`. */
void set_up(void);

/* Checks that they are sound, then destroys them and all that the test was lent. */
void tear_down(bool faulted);

/* ---- supervisor.c ---- */

/* Like run_here, but in a worker process, whose death or silence for `timeout` seconds is a failure. */
report run_in_worker(const test_case *test, double timeout);

/* Lets the worker exit, if there is one. Fails if it does so badly. */
report retire_worker(double timeout);

/* Forgets what workers have written since the last call, after printing it if `show` is set. */
void drain_worker_output(bool show);

/* A steady clock, in seconds. */
double seconds_now(void);

#endif
