/*
 * What a kernel is written with that must give the same bits in vector rounds as unoptimised, where it has none.
 *
 *     n, zero         11 and 0, which no compiler knows
 *     words, reals    WORDS and REALS random items, between pages that fault. A real is from 0 up to 1.
 *     nothing         NULL
 *     out, results    ROWS rows each, in which item i is iteration i's or thread i's
 *
 * A loop's indices start below 0 and end past WORDS. In a second launch they pass INT32_MAX. A case starts a line.
 */
#ifndef RUNQ_TESTS_LANGUAGE_ROUND_CASE_H
#define RUNQ_TESTS_LANGUAGE_ROUND_CASE_H

#include <stdint.h>

enum {
    WORDS = 1024,
    REALS = 512,
    ROWS = 16,
    ROW = 1100,
    THREADS = 55
};

#define OPERANDS \
    uint32_t zero, const uint32_t *words, const double *reals, const uint32_t *nothing, uint32_t *out, double *results

#define LOOP_CASE(name) RQ_KERNEL void name(rq_index i, int n, OPERANDS, rq_sum_f64 *sum)

/* The same, for one that must be left as it was written. */
#define SCALAR_CASE(name) LOOP_CASE(name)

/* It has ROWS rows of iterations, a variant, and more to feed. */
#define GRID_CASE(name)                                                                                   \
    RQ_KERNEL void name(rq_index row, rq_index i, RQ_SPECIALIZE(11) int n, OPERANDS, rq_exact_sum *exact, \
                        rq_maxloc_f64 *peak, rq_array_sum_u32 *bins)

/* Its blocks have THREADS threads, and together fill a row. */
#define THREAD_CASE(name) RQ_KERNEL void name(rq_block block, int n, OPERANDS, rq_sum_f64 *sum)

#endif
