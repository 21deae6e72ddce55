/*
 * The host's baselines. Their files are built once for each instruction set, which stands in for -march=native in a
 * program that runs on other machines than the one that built it.
 */
#ifndef RUNQ_BENCH_OPENMP_H
#define RUNQ_BENCH_OPENMP_H

#include "baseline.h"

#include <omp.h>
#include <stddef.h>

/* The clauses of every parallel region. runq-bench finds the best size of team, and one thread needs no team. */
#define TEAM(on) num_threads((on)->threads) if (parallel : (on)->threads > 1)

/* For a function that is fast only in its caller, which passes it constants or its own variables. */
#define TEMPLATE __attribute__((always_inline)) static inline

/* The items from `first` up to `last`. */
typedef struct share {
    int64_t first, last;
} share;

/* The calling thread's part of those items. Parts meet at multiples of 64 items, and so never in a cache line. */
static inline share my_share(int64_t first, int64_t last)
{
    const int64_t size = ((last - first - 1) / omp_get_num_threads() / 64 + 1) * 64;
    const int64_t begin = first + size * omp_get_thread_num();
    return (share){begin < last ? begin : last, begin + size < last ? begin + size : last};
}

/* openmp_algorithms.c. A scan reads its input twice, either whole or in pieces that stay in the cache. */
const char *openmp_scan_i64_whole(bench_operands *on);
const char *openmp_scan_i64_in_pieces(bench_operands *on);
const char *openmp_scan_f64_whole(bench_operands *on);
const char *openmp_scan_f64_in_pieces(bench_operands *on);
const char *openmp_select_f64(bench_operands *on);
const char *openmp_sort_u32(bench_operands *on);

/* openmp_docking.c. Each takes that many probes side by side. */
const char *openmp_dock_16(bench_operands *on);
const char *openmp_dock_64(bench_operands *on);

/* openmp_applications.c */
const char *openmp_lennard_jones(bench_operands *on);
const char *openmp_lennard_jones_simd(bench_operands *on);
const char *openmp_deposit(bench_operands *on);
const char *openmp_csr(bench_operands *on);
const char *openmp_csr_simd(bench_operands *on);
const char *openmp_csr_dynamic(bench_operands *on);
const char *openmp_csr_dynamic_simd(bench_operands *on);
const char *openmp_sgemm(bench_operands *on);
const char *openmp_elements(bench_operands *on);
const char *openmp_elements_simd(bench_operands *on);
const char *openmp_search(bench_operands *on);
const char *openmp_exp(bench_operands *on);
const char *openmp_sin(bench_operands *on);

#endif
