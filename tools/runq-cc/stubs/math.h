/* The double and float functions. Only their names matter here, so they have no prototypes. */
#pragma once

typedef float float_t;
typedef double double_t;
extern const double HUGE_VAL, HUGE_VALF, INFINITY, NAN;

#define RQ_STUB(name) name(), name##f()

double RQ_STUB(acos), RQ_STUB(acosh), RQ_STUB(asin), RQ_STUB(asinh), RQ_STUB(atan), RQ_STUB(atan2), RQ_STUB(atanh),
    RQ_STUB(cbrt), RQ_STUB(ceil), RQ_STUB(copysign), RQ_STUB(cos), RQ_STUB(cosh), RQ_STUB(erf), RQ_STUB(erfc),
    RQ_STUB(exp), RQ_STUB(exp2), RQ_STUB(expm1), RQ_STUB(fabs), RQ_STUB(fdim), RQ_STUB(floor), RQ_STUB(fma),
    RQ_STUB(fmax), RQ_STUB(fmin), RQ_STUB(fmod), RQ_STUB(frexp), RQ_STUB(hypot), RQ_STUB(ilogb), RQ_STUB(ldexp),
    RQ_STUB(lgamma), RQ_STUB(llrint), RQ_STUB(llround), RQ_STUB(log), RQ_STUB(log10), RQ_STUB(log1p), RQ_STUB(log2),
    RQ_STUB(logb), RQ_STUB(lrint), RQ_STUB(lround), RQ_STUB(modf), RQ_STUB(nan), RQ_STUB(nearbyint), RQ_STUB(nextafter),
    RQ_STUB(pow), RQ_STUB(remainder), RQ_STUB(remquo), RQ_STUB(rint), RQ_STUB(round), RQ_STUB(scalbln), RQ_STUB(scalbn),
    RQ_STUB(sin), RQ_STUB(sinh), RQ_STUB(sqrt), RQ_STUB(tan), RQ_STUB(tanh), RQ_STUB(tgamma), RQ_STUB(trunc);

int fpclassify(), isfinite(), isinf(), isnan(), isnormal(), signbit(), isgreater(), isgreaterequal(), isless(),
    islessequal(), islessgreater(), isunordered();

#define HUGE_VAL HUGE_VAL
#define HUGE_VALF HUGE_VALF
#define INFINITY INFINITY
#define NAN NAN
#define fpclassify fpclassify
#define isfinite isfinite
#define isinf isinf
#define isnan isnan
#define isnormal isnormal
#define signbit signbit
#define isgreater isgreater
#define isgreaterequal isgreaterequal
#define isless isless
#define islessequal islessequal
#define islessgreater islessgreater
#define isunordered isunordered

#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
