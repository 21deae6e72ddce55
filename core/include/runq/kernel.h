/*
 * The kernel language. A kernel file includes this header and is built with runq-cc: see docs/kernels.md.
 *
 * These are the host's definitions. A header that holds RQ_REDUCER or RQ_HOOKS may also be included by ordinary C and
 * C++ code.
 */
#ifndef RUNQ_KERNEL_H
#define RUNQ_KERNEL_H

/* A project's warnings are for its own code. This covers the headers below too. */
#if __INCLUDE_LEVEL__
#pragma GCC system_header
#endif

#include <runq/exact.h>
#include <runq/types.h>

/* Begins a kernel's declaration: RQ_KERNEL void fill(rq_index i, double value, double *x) */
#define RQ_KERNEL inline __attribute__((gnu_inline, always_inline))

/* gnu_inline makes each kernel an ordinary definition, which may well use static helpers, and say `inline` again. */
#if defined(__clang__) && !defined(__cplusplus)
#pragma clang diagnostic ignored "-Wstatic-in-inline"
#pragma clang diagnostic ignored "-Wduplicate-decl-specifier"
#endif

/* After RQ_KERNEL: RQ_THREADS(n) fixes the size of a block, and RQ_THREADS(n, blocks) asks for room for that many. */
#define RQ_THREADS(...)

/* Marks a block's shared memory: the parameter `RQ_LOCAL double *tile`, or the variable `RQ_LOCAL float tile[32][33]`.
 */
#define RQ_LOCAL

/* Makes an integer parameter a constant inside the kernel, at least for the listed values: RQ_SPECIALIZE(4, 8) int n */
#define RQ_SPECIALIZE(...)

/* Whether this code runs on a device and not on the CPU. It is a constant for `if`, and an error in `#if`. */
#define RQ_ON_DEVICE ((bool)0)

#include <runq/host/lanes.h>

#include <runq/kernel/reducers.h>
#include <runq/kernel/remaining.h>

#include <runq/host/array_sums.h>
#include <runq/host/atomics.h>
#include <runq/host/block.h>
#include <runq/host/exact_sum.h>
#include <runq/host/guard.h>

#endif
