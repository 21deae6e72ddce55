/* Formulas that the "strict" area works out twice: in a kernel built with --fp=strict, and on the host. */
#ifndef RUNQ_CONFORMANCE_STRICT_H
#define RUNQ_CONFORMANCE_STRICT_H

#include <math.h>
#include <stdint.h>

// clang-format off
/* Each is one that a compiler left to itself would fuse, reorder, approximate or flush. */
#define FORMULAS(X, root, fused)                                                                            \
    X((a * b) + c) X(c - (a * b)) X((a * b) - (b * c)) X(((a * b + c) * b + a) * b + c) X(fused(a, b, c))   \
    X((a + b) + c) X(a + (b + c)) X((a + b) - a) X((a * b) * c) X(a / b) X(1 / a) X(a / 3) X(a / b + c / b) \
    X(root(a)) X(1 / root(b)) X(root((a * a) + (b * b))) X(a * 0) X(a + 0) X(0 - a) X((float)a) X(a < b ? a : b)
// clang-format on

#define COUNT_FORMULA(formula) +1
enum {
    FORMULA_COUNT = 0 FORMULAS(COUNT_FORMULA, , )
};

#define STORE_FORMULA(formula) *out++ = (formula);

static inline void work_out_doubles(double a, double b, double c, double *out)
{
    FORMULAS(STORE_FORMULA, sqrt, fma)
}

static inline void work_out_floats(float a, float b, float c, double *out)
{
    FORMULAS(STORE_FORMULA, sqrtf, fmaf)
}

#endif
