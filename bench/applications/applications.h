/* The functions of the rows that time applications' kernels. Each kernel is written once, as for a GPU. */
#ifndef RUNQ_BENCH_APPLICATIONS_H
#define RUNQ_BENCH_APPLICATIONS_H

#include "../rows.h"

/* rows_particles.c */
void bench_docking(bench_trial *trial);
void bench_forces(bench_trial *trial);
void bench_deposit(bench_trial *trial);
void bench_deposit_locally(bench_trial *trial);

/* rows_matrices.c */
void bench_csr_32(bench_trial *trial);
void bench_csr_256(bench_trial *trial);
void bench_csr_uneven(bench_trial *trial);
void bench_sgemm(bench_trial *trial);
void bench_elements_4(bench_trial *trial);
void bench_elements_8(bench_trial *trial);

/* rows_functions.c */
void bench_search(bench_trial *trial);
void bench_exp(bench_trial *trial);
void bench_sin(bench_trial *trial);
void bench_strict_exp(bench_trial *trial);
void bench_strict_sin(bench_trial *trial);

#endif
