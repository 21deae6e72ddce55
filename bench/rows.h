/* The rows' functions and tables, and what they share. */
#ifndef RUNQ_BENCH_ROWS_H
#define RUNQ_BENCH_ROWS_H

#include "row.h"

/* The rows of runq itself, of librunq-algorithms, and those that --sweep runs at every size. */
extern const bench_row bench_rows[], bench_algorithm_rows[], bench_sweep_rows[];

/* `count` doubles of bench_value's sequence for that seed. */
const double *bench_input(const bench_trial *trial, uint64_t seed, rq_index count);

/* rows_loops.c */
void bench_triad_f64(bench_trial *trial);
void bench_triad_f32(bench_trial *trial);
void bench_stencil(bench_trial *trial);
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
void bench_graph(bench_trial *trial);
void bench_pool(bench_trial *trial);

/* rows_cg.c */
void bench_cg(bench_trial *trial);

#endif
