/* This file is built with --fp=fast, and a pragma in its last function makes all of it strict. */
#include <runq/kernel.h>

#include "spellings.h"

#include <math.h>

#define FOLD(x, y) {FOLDED(FOLD_ONE, x, y)},
#ifdef __clang__ /* The test is skipped. */
#define FOLD_ONE(function, is_float, expression) 0,
#else
#define FOLD_ONE(function, is_float, expression) expression,
#endif
static const double constants[CONSTANT_COUNT][FOLDED_COUNT] = {CONSTANTS(FOLD)};

RQ_KERNEL void read_constants(rq_index i, rq_index k, double *restrict results)
{
    results[i * FOLDED_COUNT + k] = constants[i][k];
}

void sincos(double angle, double *sine, double *cosine);
static double (*const addresses[])(double) = {sin, log1p};

static double exp_before_the_pragma(double x)
{
    return exp(x);
}

#include <tgmath.h>

#define STORE_SPELLING(function, is_float, expression) *results++ = expression;

RQ_KERNEL void spell(rq_index i, const double *restrict xs, const double *restrict ys, int first,
                     double *restrict results)
{
#pragma STDC FP_CONTRACT OFF
    const double x = xs[i], y = ys[i];
    double sine, cosine;
    sincos(x, &sine, &cosine);
    results += i * SPELLING_COUNT;
    SPELLINGS(STORE_SPELLING)
}
