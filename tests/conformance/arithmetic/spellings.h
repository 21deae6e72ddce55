/* Other ways to come to the functions of --fp=strict, each as X(function, whether it is the float form, expression). */
#ifndef RUNQ_CONFORMANCE_SPELLINGS_H
#define RUNQ_CONFORMANCE_SPELLINGS_H

// clang-format off
#define SPELLINGS(X)                                                                                         \
    X(exp, 0, exp_before_the_pragma(x)) X(sin, 0, sine) X(cos, 0, cosine) X(log, 0, __builtin_log(x))        \
    X(pow, 0, __builtin_pow(x, y)) X(tanh, 1, tanh((float)x)) X(cos, 1, __builtin_cosf((float)x))            \
    X(sin, 0, addresses[first](x)) X(log1p, 0, addresses[first + 1](x))                                      \
    X(hypot, 0, cabs(__builtin_complex(x, y))) X(atan2, 0, carg(__builtin_complex(y, x)))                    \
    X(exp, 0, creal(cexp(__builtin_complex(x, 0.0)))) X(sin, 0, cimag(cexp(__builtin_complex(0.0, x))))      \
    X(asinh, 0, creal(casinh(__builtin_complex(x, 0.0))))

/* Calls in a static initializer, and X(x, y) for their arguments. */
#define FOLDED(X, x, y)                                                                                      \
    X(exp, 0, exp(x)) X(exp, 1, expf(x)) X(cos, 0, cos(x)) X(cos, 1, cosf(x)) X(pow, 0, pow(x, y))           \
    X(pow, 1, powf(x, y)) X(acos, 0, acos(x)) X(erf, 0, erf(x)) X(erf, 1, erff(x)) X(cbrt, 0, cbrt(x))       \
    X(hypot, 1, hypotf(x, y)) X(log10, 0, log10(x)) X(tanh, 0, tanh(x))
#define FOUR_CONSTANTS(X, x) X(x##1, 2) X(x##3, -1.5) X(x##6, 0.5) X(x##8, 7.25)
#define CONSTANTS(X) FOUR_CONSTANTS(X, 0.1) FOUR_CONSTANTS(X, 0.5) FOUR_CONSTANTS(X, 0.7) FOUR_CONSTANTS(X, 0.9)

#define COUNT_ONE(...) +1
enum {
    SPELLING_COUNT = 0 SPELLINGS(COUNT_ONE),
    FOLDED_COUNT = 0 FOLDED(COUNT_ONE, , ),
    CONSTANT_COUNT = 0 CONSTANTS(COUNT_ONE)
};
// clang-format on

#endif
