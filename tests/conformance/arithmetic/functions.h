/* The functions that give the same bits everywhere under --fp=strict. */
#ifndef RUNQ_CONFORMANCE_FUNCTIONS_H
#define RUNQ_CONFORMANCE_FUNCTIONS_H

// clang-format off
/* Each as X(name, arguments), where the arguments are some of x and y. rsqrt stands for rq_rsqrt. */
#define ELEMENTARY_FUNCTIONS(X)                                                                       \
    COMMON_FUNCTIONS(X) X(tan, (x)) X(exp2, (x)) X(expm1, (x)) X(log2, (x)) X(log10, (x)) X(log1p, (x)) \
    X(asin, (x)) X(acos, (x)) X(atan, (x)) X(atan2, (x, y)) X(sinh, (x)) X(cosh, (x)) X(tanh, (x))    \
    X(asinh, (x)) X(cbrt, (x)) X(hypot, (x, y)) X(erf, (x))

/* Those that are not just the vendors' in the other modes either. */
#define COMMON_FUNCTIONS(X) X(rsqrt, (x)) X(exp, (x)) X(log, (x)) X(pow, (x, y)) X(sin, (x)) X(cos, (x))

#define NUMBER_FUNCTION(name, arguments) FUNCTION_##name,
enum { ELEMENTARY_FUNCTIONS(NUMBER_FUNCTION) FUNCTION_COUNT };
// clang-format on

#endif
