/*
 * How to write a row of runq-bench. A row's function allocates, fills in a bench_work and calls bench_compare. It runs
 * in a worker process, so a failure needs no clean-up: bench_fail reports it and a new worker takes the next row.
 */
#ifndef RUNQ_BENCH_ROW_H
#define RUNQ_BENCH_ROW_H

#include "baselines/baseline.h"

#include <runq/runq.h>

/* Which backends a row is for. */
typedef enum bench_place {
    BENCH_GPU, /* Any but host. */
    BENCH_HOST
} bench_place;

typedef struct bench_trial bench_trial;

/* One line of the report. A table of rows ends with a NULL name. */
typedef struct bench_row { /* NOLINT(clang-analyzer-optin.performance.Padding): the order suits the tables. */
    bench_place place;
    const char *name;     /* For --only: lower case, with hyphens. */
    const char *title;    /* The work, in words. */
    const char *baseline; /* The baseline, in words. */
    rq_index size, quick_size;
    int32_t threads; /* On the host; 0 is all. */
    void (*run)(bench_trial *trial);
} bench_row;

/* A row, while it runs. */
struct bench_trial {
    const bench_row *row;
    rq_index size; /* The row's size, or its quick_size under --quick. */
    bool quick;
    rq_runner *runner;
    rq_queue *queue;
};

/* What bench_compare times. */
typedef struct bench_work bench_work;
struct bench_work {
    bench_operands operands;
    /* Issues runq's side once. The harness waits for the queue after the last step of a sample. */
    rq_status (*step)(rq_queue *queue, bench_work *work);
    const char *baseline; /* The name of a bench_baseline. With none of that name, runq is timed alone. */
    /* Calls bench_fail if a step left a wrong answer. Runs for each side. NULL if the work has no answer. */
    void (*check)(const bench_trial *trial, const bench_work *work, bool is_baseline);
    size_t
        out_bytes; /* Of the output and each temporary. Before a check they are set to 0xff, and the result to NaN. */
    double bytes_moved; /* By one operation, at the least; 0 if bandwidth means nothing here. */
    int32_t operations; /* In one step, if more than one. Times are reported for each. */
    rq_graph *graph;    /* For a step that replays one. */
    void *state;        /* The row's own. */
};

/* Times both sides in turns, checks their answers, and reports the row. */
void bench_compare(const bench_trial *trial, bench_work *work);

/* Device memory that is freed when the row ends. Skips the row if the device has too little to spare. */
void *bench_alloc(const bench_trial *trial, size_t bytes);

/* The same, of ordinary memory that is full of zeros. */
void *bench_alloc_on_host(size_t bytes);

/* Reports that the row failed, and ends the worker. */
__attribute__((noreturn, format(printf, 1, 2))) void bench_fail(const char *format, ...);

/* Reports that the row cannot run here, and ends the worker. */
__attribute__((noreturn, format(printf, 1, 2))) void bench_skip(const char *format, ...);

/* Fails the row, with runq's message, unless `status` is RQ_OK. */
void bench_require(rq_status status);

/* Fails the row unless `found` is within `tolerance` of `expected`. NaN never is. */
void bench_expect(const char *what, double found, double expected, double tolerance);

#endif
