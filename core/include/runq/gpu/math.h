/*
 * The C library of kernels, with C's signatures. These hide C++'s overloads, which would take the root of a float in
 * single precision where C uses double. Part of <runq/gpu/device.h>.
 */
#ifndef RUNQ_GPU_MATH_H
#define RUNQ_GPU_MATH_H

#undef INFINITY
#undef NAN
#undef HUGE_VAL
#undef HUGE_VALF

/* They must be constants, for tables. A compiler without the built-ins folds the quotients, the second with a sign. */
#if defined(__clang__) || defined(__GNUC__)
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#else
#define INFINITY (1.0F / 0.0F)
#define NAN (-(0.0F / 0.0F))
#endif
#define HUGE_VAL ((double)INFINITY)
#define HUGE_VALF INFINITY

#define RQ_FORWARD(result, name, parameters, arguments) \
    static RQ_INLINE result name parameters             \
    {                                                   \
        return ::name arguments;                        \
    }

/* A function's double and float forms. In the result and the parameters, `type` stands for each in turn. */
#define RQ_BOTH(shape, name) shape(double, name) shape(float, name##f)
#define RQ_OF_ONE(type, name) RQ_FORWARD(type, name, (type x), (x))
#define RQ_OF_TWO(type, name) RQ_FORWARD(type, name, (type x, type y), (x, y))
#define RQ_OF_THREE(type, name) RQ_FORWARD(type, name, (type x, type y, type z), (x, y, z))
#define RQ_TO_INT(type, name) RQ_FORWARD(int, name, (type x), (x))
#define RQ_TO_LONG(type, name) RQ_FORWARD(long, name, (type x), (x))
#define RQ_TO_LONG_LONG(type, name) RQ_FORWARD(long long, name, (type x), (x))
#define RQ_WITH_INT(type, name) RQ_FORWARD(type, name, (type x, int n), (x, n))
#define RQ_WITH_LONG(type, name) RQ_FORWARD(type, name, (type x, long n), (x, n))
#define RQ_GIVING_INT(type, name) RQ_FORWARD(type, name, (type x, int *n), (x, n))
#define RQ_GIVING_PART(type, name) RQ_FORWARD(type, name, (type x, type * part), (x, part))
#define RQ_GIVING_QUOTIENT(type, name) RQ_FORWARD(type, name, (type x, type y, int *n), (x, y, n))

/* clang-format off */
RQ_BOTH(RQ_OF_ONE, acos) RQ_BOTH(RQ_OF_ONE, asin) RQ_BOTH(RQ_OF_ONE, atan)
RQ_OF_ONE(double, cos) RQ_OF_ONE(double, sin) RQ_BOTH(RQ_OF_ONE, tan)
RQ_BOTH(RQ_OF_ONE, acosh) RQ_BOTH(RQ_OF_ONE, asinh) RQ_BOTH(RQ_OF_ONE, atanh)
RQ_BOTH(RQ_OF_ONE, cosh) RQ_BOTH(RQ_OF_ONE, sinh) RQ_BOTH(RQ_OF_ONE, tanh)
RQ_OF_ONE(double, exp) RQ_BOTH(RQ_OF_ONE, exp2) RQ_BOTH(RQ_OF_ONE, expm1)
RQ_OF_ONE(double, log) RQ_BOTH(RQ_OF_ONE, log2) RQ_BOTH(RQ_OF_ONE, log10) RQ_BOTH(RQ_OF_ONE, log1p)
RQ_BOTH(RQ_OF_ONE, logb) RQ_BOTH(RQ_OF_ONE, cbrt) RQ_BOTH(RQ_OF_ONE, fabs)
RQ_BOTH(RQ_OF_ONE, erf) RQ_BOTH(RQ_OF_ONE, erfc) RQ_BOTH(RQ_OF_ONE, lgamma) RQ_BOTH(RQ_OF_ONE, tgamma)
RQ_BOTH(RQ_OF_ONE, ceil) RQ_BOTH(RQ_OF_ONE, floor) RQ_BOTH(RQ_OF_ONE, trunc) RQ_BOTH(RQ_OF_ONE, round)
RQ_BOTH(RQ_OF_ONE, rint) RQ_BOTH(RQ_OF_ONE, nearbyint)
RQ_BOTH(RQ_OF_TWO, atan2) RQ_OF_TWO(double, pow) RQ_BOTH(RQ_OF_TWO, hypot)
RQ_BOTH(RQ_OF_TWO, fmod) RQ_BOTH(RQ_OF_TWO, remainder) RQ_BOTH(RQ_OF_TWO, copysign) RQ_BOTH(RQ_OF_TWO, nextafter)
RQ_BOTH(RQ_OF_TWO, fdim) RQ_BOTH(RQ_OF_TWO, fmax) RQ_BOTH(RQ_OF_TWO, fmin) RQ_BOTH(RQ_OF_THREE, fma)
RQ_BOTH(RQ_TO_INT, ilogb) RQ_BOTH(RQ_TO_LONG, lrint) RQ_BOTH(RQ_TO_LONG, lround)
RQ_BOTH(RQ_TO_LONG_LONG, llrint) RQ_BOTH(RQ_TO_LONG_LONG, llround)
RQ_BOTH(RQ_WITH_INT, ldexp) RQ_BOTH(RQ_WITH_INT, scalbn) RQ_BOTH(RQ_WITH_LONG, scalbln)
RQ_BOTH(RQ_GIVING_INT, frexp) RQ_BOTH(RQ_GIVING_PART, modf) RQ_BOTH(RQ_GIVING_QUOTIENT, remquo)
RQ_OF_ONE(double, sqrt)
RQ_FORWARD(double, nan, (const char *payload), (payload))
RQ_FORWARD(float, nanf, (const char *payload), (payload))

#ifdef rq_rounded_sum
#define rq_multiply_add ::runq::fma
#define rq_multiply_addf ::runq::fmaf
#endif

#ifdef RQ_FAST
/* The hardware's estimates. Where these two are not defined, a module's source divides by the root. */
#define rq_rsqrt(x) ::rsqrt(x)
#define rq_rsqrtf(x) ::rsqrtf(x)
#define RQ_ESTIMATE(name) static RQ_INLINE float name(float x) { return ::__##name(x); }

RQ_ESTIMATE(cosf) RQ_ESTIMATE(sinf) RQ_ESTIMATE(expf) RQ_ESTIMATE(logf)

/* The vendors' own estimate is a NaN for any negative x, and for 0^0. */
static RQ_INLINE float powf(float x, float y)
{
    if (y == 2) {
        return x * x;
    }
    const float size = y == 0 || fabsf(x) == 1 ? 1 : exp2f(y * ::__log2f(fabsf(x)));
    if (truncf(y) != y) {
        return x < 0 && x > -INFINITY ? NAN : size;
    }
    return truncf(y / 2) == y / 2 ? size : copysignf(size, x);
}
#else
RQ_OF_ONE(float, cosf) RQ_OF_ONE(float, sinf) RQ_OF_ONE(float, expf) RQ_OF_ONE(float, logf) RQ_OF_TWO(float, powf)
#endif

/* A vendor whose sqrtf is approximate defines RQ_ROOT_IN_DOUBLE. Rounding twice gives the same root as rounding once. */
static RQ_INLINE float sqrtf(float x)
{
#if defined(RQ_ROOT_IN_DOUBLE) && !defined(RQ_FAST)
    return ::copysignf((float)::sqrt(rq_opaque((double)x)), x);
#else
    return ::sqrtf(x);
#endif
}
/* clang-format on */

#define RQ_MAGNITUDE(type, name)       \
    static RQ_INLINE type name(type n) \
    {                                  \
        return n < 0 ? -n : n;         \
    }

RQ_MAGNITUDE(int, abs)
RQ_MAGNITUDE(long, labs)
RQ_MAGNITUDE(long long, llabs)

/* C's macros for any floating type. A float's class survives the trip to double, but for being subnormal. */
#define RQ_TEST(name, parameters, expression) \
    static RQ_INLINE int name parameters      \
    {                                         \
        return expression;                    \
    }

RQ_TEST(isnan, (double x), x != x)
RQ_TEST(isinf, (double x), fabs(x) == HUGE_VAL)
RQ_TEST(isfinite, (double x), fabs(x) < HUGE_VAL)
RQ_TEST(signbit, (double x), copysign(1.0, x) < 0)
RQ_TEST(isnormal, (double x), isfinite(x) && fabs(x) >= 0x1p-1022)
RQ_TEST(isnormal, (float x), isfinite(x) && fabsf(x) >= 0x1p-126F)
RQ_TEST(isgreater, (double x, double y), x > y)
RQ_TEST(isgreaterequal, (double x, double y), x >= y)
RQ_TEST(isless, (double x, double y), x < y)
RQ_TEST(islessequal, (double x, double y), x <= y)
RQ_TEST(islessgreater, (double x, double y), x<y || x> y)
RQ_TEST(isunordered, (double x, double y), x != x || y != y)

/* FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL or FP_NORMAL. */
template <class Number>
RQ_TEST(fpclassify, (Number x),
        isnan(x)      ? 0
        : isinf(x)    ? 1
        : x == 0      ? 2
        : isnormal(x) ? 4
                      : 3)

#endif
