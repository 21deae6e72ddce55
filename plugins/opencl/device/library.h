/* The C library of kernels, with C's signatures, as rq_std_NAME. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_LIBRARY_H
#define RUNQ_OPENCL_DEVICE_LIBRARY_H

#define RQ_DEFINE(result, name, parameters, expression) \
    RQ_FUNCTION result rq_std_##name parameters         \
    {                                                   \
        return expression;                              \
    }

/* Not every driver's functions take a generic pointer for their second result. */
#define RQ_DEFINE_WITH_SECOND(type, name, second_type, parameters, call) \
    RQ_FUNCTION type rq_std_##name parameters                            \
    {                                                                    \
        second_type second;                                              \
        const type first = call;                                         \
        *out = second;                                                   \
        return first;                                                    \
    }

/* The front end has converted the arguments, so each of these finds the overload of its own type. */
/* clang-format off */
#define RQ_ALIKE(X, type, f)                                                                                          \
    X(type, f, acos) X(type, f, asin) X(type, f, atan) X(type, f, cos) X(type, f, sin) X(type, f, tan)                \
    X(type, f, acosh) X(type, f, asinh) X(type, f, atanh) X(type, f, cosh) X(type, f, sinh) X(type, f, tanh)          \
    X(type, f, exp) X(type, f, exp2) X(type, f, expm1) X(type, f, log) X(type, f, log2) X(type, f, log10)             \
    X(type, f, log1p) X(type, f, logb) X(type, f, cbrt) X(type, f, fabs) X(type, f, erf) X(type, f, erfc)             \
    X(type, f, lgamma) X(type, f, tgamma) X(type, f, ceil) X(type, f, floor) X(type, f, trunc) X(type, f, round)      \
    X(type, f, rint)
#define RQ_ALIKE_OF_TWO(X, type, f)                                                                                   \
    X(type, f, atan2) X(type, f, pow) X(type, f, hypot) X(type, f, fmod) X(type, f, remainder) X(type, f, copysign)   \
    X(type, f, nextafter) X(type, f, fdim) X(type, f, fmax) X(type, f, fmin)
/* clang-format on */

#define RQ_OF_ONE(type, f, name)              \
    RQ_FUNCTION type rq_std_##name##f(type x) \
    {                                         \
        return name(x);                       \
    }
#define RQ_OF_TWO(type, f, name)                      \
    RQ_FUNCTION type rq_std_##name##f(type x, type y) \
    {                                                 \
        return name(x, y);                            \
    }

#define RQ_MATH(type, f)                                                               \
    RQ_ALIKE(RQ_OF_ONE, type, f)                                                       \
    RQ_ALIKE_OF_TWO(RQ_OF_TWO, type, f)                                                \
    RQ_DEFINE(type, fma##f, (type x, type y, type z), fma(x, y, z))                    \
    RQ_DEFINE(type, nearbyint##f, (type x), rint(x))                                   \
    RQ_DEFINE(type, nan##f, (const char *payload), __builtin_nanf(""))                 \
    RQ_DEFINE(int, ilogb##f, (type x), x == 0 || x != x ? INT_MIN : ilogb(x))          \
    RQ_DEFINE(long, lrint##f, (type x), (long)rint(x))                                 \
    RQ_DEFINE(long, llrint##f, (type x), (long)rint(x))                                \
    RQ_DEFINE(long, lround##f, (type x), (long)round(x))                               \
    RQ_DEFINE(long, llround##f, (type x), (long)round(x))                              \
    RQ_DEFINE(type, ldexp##f, (type x, int n), ldexp(x, n))                            \
    RQ_DEFINE(type, scalbn##f, (type x, int n), ldexp(x, n))                           \
    RQ_DEFINE(type, scalbln##f, (type x, long n), ldexp(x, convert_int_sat(n)))        \
    RQ_DEFINE_WITH_SECOND(type, frexp##f, int, (type x, int *out), frexp(x, &second))  \
    RQ_DEFINE_WITH_SECOND(type, modf##f, type, (type x, type * out), modf(x, &second)) \
    RQ_DEFINE_WITH_SECOND(type, remquo##f, int, (type x, type y, int *out), remquo(x, y, &second))

RQ_MATH(float, f)
#ifndef RQ_LACKS_DOUBLE
RQ_MATH(double, )
RQ_DEFINE(double, sqrt, (double x), sqrt(x))
#endif

/* OpenCL lets these two be off by several places. Rounding twice gives the same as rounding once. */
#if defined RQ_DIVIDES_EXACTLY || defined RQ_LACKS_DOUBLE
#define rq_divide_floats(a, b) ((a) / (b))
RQ_DEFINE(float, sqrtf, (float x), sqrt(x))
#else
#define rq_divide_floats(a, b) ((float)((double)(a) / (double)(b)))
RQ_DEFINE(float, sqrtf, (float x), (float)sqrt((double)x))
#endif

#define rq_rsqrt(x) (1 / rq_std_sqrt(x))
#define rq_rsqrtf(x) rq_divide_floats(1.0F, rq_std_sqrtf(x))
#define rq_rounded_sum(a, b) ((a) + (b))
#define rq_rounded_sumf rq_rounded_sum
#define rq_multiply_add rq_std_fma
#define rq_multiply_addf rq_std_fmaf

#define rq_std_isnan isnan
#define rq_std_isinf isinf
#define rq_std_isfinite isfinite
#define rq_std_isnormal isnormal
#define rq_std_signbit signbit
#define rq_std_isgreater isgreater
#define rq_std_isgreaterequal isgreaterequal
#define rq_std_isless isless
#define rq_std_islessequal islessequal
#define rq_std_islessgreater islessgreater
#define rq_std_isunordered isunordered

RQ_DEFINE(int, abs, (int n), n < 0 ? -n : n)
RQ_DEFINE(long, labs, (long n), n < 0 ? -n : n)
RQ_DEFINE(long, llabs, (long n), n < 0 ? -n : n)
RQ_DEFINE(void *, memcpy, (void *to, const void *from, size_t size), (__builtin_memcpy(to, from, size), to))
RQ_DEFINE(void *, memset, (void *to, int byte, size_t size), (__builtin_memset(to, byte, size), to))

/* The compiler's own would take a `long long`, which has 128 bits here. */
#define __builtin_popcountll __builtin_popcountl
#define __builtin_clzll __builtin_clzl
#define __builtin_ctzll __builtin_ctzl
#define __builtin_assume_aligned(pointer, ...) ((void *)(pointer))

#endif
