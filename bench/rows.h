/* The rows' functions and tables, and what they share. */
#ifndef RUNQ_BENCH_ROWS_H
#define RUNQ_BENCH_ROWS_H

#include "row.h"

/* The rows of runq itself, of applications' kernels, of librunq-algorithms, and those that --sweep runs at every size.
 */
extern const bench_row bench_rows[], bench_application_rows[], bench_algorithm_rows[], bench_sweep_rows[];

/* ---- arrays.c ---- */

/* `count` items of bench_value's sequence for that seed. */
double *bench_input(const bench_trial *trial, uint64_t seed, rq_index count);
float *bench_input_f32(const bench_trial *trial, uint64_t seed, rq_index count);

/* A copy of host memory on the device, and the reverse. Each lasts as long as the row. */
void *bench_upload(const bench_trial *trial, const void *items, size_t bytes);
void *bench_download(const bench_trial *trial, const void *items, size_t bytes);

/* Fails the row unless all `count` items were right. */
void bench_expect_all(int64_t right, rq_index count);

/* What a step must leave. Every item of the output must be a number, also where none is predicted. */
typedef struct bench_answer {
    rq_index count;   /* Of the output's items. */
    bool is_f32;      /* Or else they are doubles. */
    rq_index samples; /* About how many are predicted, evenly spaced. 0 is all. */
    double tolerance; /* For an item or the result, over its magnitude plus 1. */
    double (*item)(const void *context, rq_index i);
    const void *context;
    const double *result; /* NULL if the step brings none to the host. */
} bench_answer;

/* Adds an output, unless the row made its own, and compares. The answer is the work's check. */
void bench_compare_with_answer(const bench_trial *trial, const bench_work *work, bench_answer answer);

/* An answer's `item`, for a context that is an array of doubles. */
double bench_item_of(const void *context, rq_index i);

/* ---- The rows' functions ---- */

/* rows_loops.c */
void bench_triad_f64(bench_trial *trial);
void bench_triad_f32(bench_trial *trial);
void bench_stencil(bench_trial *trial);
void bench_stencil_by_axes(bench_trial *trial);
void bench_transpose(bench_trial *trial);

/* rows_reductions.c */
void bench_sum(bench_trial *trial);
void bench_dot(bench_trial *trial);
void bench_max(bench_trial *trial);
void bench_summary(bench_trial *trial);
void bench_exact_narrow(bench_trial *trial);
void bench_exact_wide(bench_trial *trial);

/* rows_overheads.c */
void bench_launch(bench_trial *trial);
void bench_pool(bench_trial *trial);

/* rows_graphs.c */
void bench_empty_graph(bench_trial *trial);
void bench_sweeps_in_queue(bench_trial *trial);
void bench_sweeps_in_graph(bench_trial *trial);
void bench_pointwise(bench_trial *trial);
void bench_textbook_cg(bench_trial *trial);
void bench_textbook_cg_against_fused(bench_trial *trial);

/* rows_cg.c */
void bench_cg(bench_trial *trial);

#endif
