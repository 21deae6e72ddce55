/*
 * Turns the host code's calls of exp, log, pow, sin and cos into those of runq's own, whose definitions follow it.
 *
 * The C library's stay where a fused multiply-add would be a call, and in unoptimised code, which does not vectorise.
 */
#ifndef RUNQ_KERNEL_VECTOR_MATH_H
#define RUNQ_KERNEL_VECTOR_MATH_H

#define rq_on_device() RQ_ON_DEVICE

#if defined(__OPTIMIZE__) && (defined(__FMA__) || defined(__FP_FAST_FMA) || defined(__ARM_FEATURE_FMA))

/* The constant powers that a compiler writes as products, quotients and roots. */
#ifdef RQ_FAST
#define RQ_IS_SIMPLE_POWER(y) (__builtin_fabs(y) <= 16 && 2 * (y) == __builtin_trunc(2 * (y)))
#else
#define RQ_IS_SIMPLE_POWER(y) ((y) == -1 || (y) == 0 || (y) == 1 || (y) == 2)
#endif

#define RQ_VECTOR_POW(type, f)                                                                         \
    static inline type rq_general_pow##f(type rq_x, type rq_y);                                        \
    static inline __attribute__((always_inline)) type rq_vector_pow##f(type rq_x, type rq_y)           \
    {                                                                                                  \
        return __builtin_constant_p(rq_y) && RQ_IS_SIMPLE_POWER(rq_y) ? __builtin_pow##f(rq_x, rq_y)   \
                                                                      : rq_general_pow##f(rq_x, rq_y); \
    }

RQ_VECTOR_POW(double, )
RQ_VECTOR_POW(float, f)

#define __builtin_exp rq_own_exp
#define __builtin_expf rq_own_expf
#define __builtin_log rq_own_log
#define __builtin_logf rq_own_logf
#define __builtin_pow rq_vector_pow
#define __builtin_powf rq_vector_powf
#define __builtin_sin rq_own_sin
#define __builtin_sinf rq_own_sinf
#define __builtin_cos rq_own_cos
#define __builtin_cosf rq_own_cosf

#endif

#endif
