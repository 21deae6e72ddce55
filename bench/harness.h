/*
 * The parts of runq-bench around its rows. The first process never calls runq: it plans, forks a worker for each
 * backend and thread count, and reports what the workers send it.
 */
#ifndef RUNQ_BENCH_HARNESS_H
#define RUNQ_BENCH_HARNESS_H

#include "row.h"

/* The room for a short name, and for a message. */
enum {
    BENCH_NAME_SIZE = 64,
    BENCH_TEXT_SIZE = 1024
};

/* The exit status for a command line that makes no sense. */
#define BENCH_EXIT_USAGE 2

/* ---- options.c ---- */

/* The command line. The lists are split by commas, and NULL if not given. */
typedef struct bench_options {
    const char *backends, *only;
    bool json, list, quick, sweep;
} bench_options;

/* Reads the command line, or says what is wrong with it and exits. */
bench_options bench_parse_options(int argc, char **argv);

/* Says what is wrong with the command line and exits. */
__attribute__((noreturn, format(printf, 1, 2))) void bench_usage_error(const char *format, ...);

/* ---- plan.c ---- */

/* A row to run. Its `size` is the one to use, also under --quick or --sweep. */
typedef struct bench_entry {
    bench_row row;
    char backend[BENCH_NAME_SIZE]; /* Empty for the GPU that the settings choose, if there is one. */
} bench_entry;

/* The rows that the options ask for, in order. */
typedef struct bench_plan {
    bench_entry *entries; /* From malloc. */
    size_t count;
} bench_plan;

/* Chooses the rows. Exits if a pattern matches none. */
bench_plan bench_make_plan(const bench_options *options);

/* "gpu" or "host". */
const char *bench_place_name(bench_place place);

/* ---- worker.c ---- */

/* One side's time for one operation. `seconds` is 0 if the side was not measured. */
typedef struct bench_time {
    double seconds; /* The median. */
    double spread;  /* The interquartile range over the median. */
    int32_t samples;
} bench_time;

/* How a row ended. After any but the first, the worker is gone. */
typedef enum bench_outcome {
    BENCH_MEASURED,
    BENCH_SKIPPED,
    BENCH_FAILED
} bench_outcome;

/* What a worker sends for each row. */
typedef struct bench_result {
    bench_outcome outcome;
    bench_time runq, baseline;
    double bytes_moved;
    char backend[BENCH_NAME_SIZE]; /* Empty if the worker never had a runner. */
    rq_device_info device;
    char variant[2 * BENCH_NAME_SIZE]; /* Of the fastest baseline. */
    char message[BENCH_TEXT_SIZE];     /* Why the row was skipped or failed. */
} bench_result;

/* In a forked process: runs entries that share a backend and a thread count, and writes their results to `output`. */
void bench_work_through(const bench_entry *entries, size_t count, bool quick, int output);

/* Adds the worker's backend and device to a result, and sends it. */
void bench_send(bench_result *result);

/* ---- modules.c ---- */

/* Opens the backend's modules of baselines. It may have none. */
void bench_open_modules(const char *backend, int32_t device);

/* The index-th baseline of that name in the open modules, or NULL past the last. */
const bench_baseline *bench_baseline_at(const char *name, int index);

/* Stops the baselines' threads from spinning, until their next step. */
void bench_rest_baselines(void);

/* ---- threads.c ---- */

/* Returns once every other thread of this process sleeps, and fails the row if one will not. */
void bench_quiet_threads(void);

/* ---- report.c ---- */

/* Shows which row is running, if stderr is a terminal. */
void bench_report_progress(const bench_options *options, const bench_entry *entry, size_t index, size_t count);

/* Prints a row, as soon as it is known. */
void bench_report_row(const bench_options *options, const bench_entry *entry, const bench_result *result);

/* Prints what follows the last row. */
void bench_report_end(const bench_options *options);

/* Prints a row for --list. */
void bench_report_entry(const bench_options *options, const bench_entry *entry);

#endif
