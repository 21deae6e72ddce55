/*
 * The functions of <complex.h>, with the branch cuts, signed zeros and special values of Annex G. Each part of a result
 * is right to a few ulp, but for cpow, whose error grows with the exponent. Most float forms work in double.
 */
#ifndef RUNQ_LIBRARY_COMPLEX_H
#define RUNQ_LIBRARY_COMPLEX_H

#include "complex_operators.h"

#define RQ_LOG_OF_2 0x1.62e42fefa39efp-1
#define RQ_HALF_PI 0x1.921fb54442d18p0

/* The last whole number whose exponential is finite, and that exponential. */
#define RQ_EXP_LIMIT 709
#define RQ_EXP_OF_LIMIT 0x1.d422d2be5dc9bp1022

#define RQ_COMPLEX_PARTS(type, f)                          \
    static inline type creal##f(type _Complex z)           \
    {                                                      \
        return __real__ z;                                 \
    }                                                      \
    static inline type cimag##f(type _Complex z)           \
    {                                                      \
        return __imag__ z;                                 \
    }                                                      \
    static inline type cabs##f(type _Complex z)            \
    {                                                      \
        return hypot##f(__real__ z, __imag__ z);           \
    }                                                      \
    static inline type carg##f(type _Complex z)            \
    {                                                      \
        return atan2##f(__imag__ z, __real__ z);           \
    }                                                      \
    static inline type _Complex conj##f(type _Complex z)   \
    {                                                      \
        return __builtin_complex(__real__ z, -__imag__ z); \
    }

RQ_COMPLEX_PARTS(double, )
RQ_COMPLEX_PARTS(float, f)

static inline double _Complex cproj(double _Complex z)
{
    return rq_is_infinite(z) ? rq_complex(__builtin_inf(), copysign(0.0, cimag(z))) : z;
}

/* An odd function that is real on the real axis turns from circular to hyperbolic, or back, between two of these. */
static inline double _Complex rq_swap_parts(double _Complex z)
{
    return rq_complex(cimag(z), creal(z));
}

static inline double rq_larger_part(double _Complex z)
{
    return fmax(fabs(creal(z)), fabs(cimag(z)));
}

/* z * exp(x), which may be finite where exp(x) is not. */
static inline double _Complex rq_times_exp(double _Complex z, double x)
{
    for (int step = 0; step < 2 && x > RQ_EXP_LIMIT; step++) {
        z = z * RQ_EXP_OF_LIMIT;
        x -= RQ_EXP_LIMIT;
    }
    return z * exp(x);
}

static inline double _Complex cexp(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (y == 0) {
        return rq_complex(exp(x), y);
    }
    if (__builtin_isinf(x) && !__builtin_isfinite(y)) {
        return x < 0 ? rq_complex(0, copysign(0.0, y)) : rq_complex(x, __builtin_nan(""));
    }
    return rq_times_exp(rq_complex(cos(y), sin(y)), x);
}

/* Twiddle factors and phases are worth keeping in float. */
static inline float _Complex cexpf(float _Complex z)
{
    const float x = crealf(z), y = cimagf(z);

    if (fabsf(x) < 87) {
        return __builtin_complex(cosf(y), sinf(y)) * expf(x);
    }
    return rq_narrow(cexp(rq_widen(z)));
}

/* cosh(x) * a + i sinh(x) * b */
static inline double _Complex rq_hyperbolic_pair(double x, double a, double b)
{
    if (fabs(x) > RQ_EXP_LIMIT) {
        return rq_times_exp(rq_complex(a, x < 0 ? -b : b) * (RQ_EXP_OF_LIMIT / 2), fabs(x) - RQ_EXP_LIMIT);
    }
    return rq_complex(cosh(x) * a, sinh(x) * b);
}

static inline double _Complex ccosh(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (y == 0) {
        return rq_complex(cosh(x), copysign(1.0, x) * y);
    }
    if (x == 0 && !__builtin_isfinite(y)) {
        return rq_complex(__builtin_nan(""), 0);
    }
    if (__builtin_isinf(x) && !__builtin_isfinite(y)) {
        return rq_complex(__builtin_inf(), __builtin_nan(""));
    }
    return rq_hyperbolic_pair(x, cos(y), sin(y));
}

static inline double _Complex csinh(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (y == 0) {
        return rq_complex(sinh(x), y);
    }
    if ((x == 0 || __builtin_isinf(x)) && !__builtin_isfinite(y)) {
        return rq_complex(x, __builtin_nan(""));
    }
    return rq_swap_parts(rq_hyperbolic_pair(x, sin(y), cos(y)));
}

static inline double _Complex ctanh(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (y == 0) {
        return rq_complex(tanh(x), y);
    }
    if (__builtin_isinf(x) && !__builtin_isfinite(y)) {
        return rq_complex(copysign(1.0, x), copysign(0.0, y));
    }
    if (!__builtin_isfinite(y)) {
        return rq_complex(x == 0 ? x : __builtin_nan(""), __builtin_nan(""));
    }
    const double sine = sin(y), cosine = cos(y);
    if (fabs(x) > 20) { /* tanh(x) rounds to 1. */
        const double decay = exp(-fabs(x));
        return rq_complex(copysign(1.0, x), 4 * sine * cosine * decay * decay);
    }
    const double growth = sinh(x);
    return rq_complex(growth * cosh(x), sine * cosine) / (growth * growth + cosine * cosine);
}

static inline double _Complex ccos(double _Complex z)
{
    return ccosh(rq_complex(-cimag(z), creal(z)));
}

static inline double _Complex csin(double _Complex z)
{
    return rq_swap_parts(csinh(rq_swap_parts(z)));
}

static inline double _Complex ctan(double _Complex z)
{
    return rq_swap_parts(ctanh(rq_swap_parts(z)));
}

/* What rounding takes from a + b. */
static inline double rq_error_of_sum(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    return (a - (sum - from_b)) + (b - from_b);
}

/* x^2 + y^2 - 1 near the unit circle, with every rounding put back. An fma keeps each square from being contracted. */
static inline double rq_norm_less_one(double x, double y)
{
    const double xx = fma(x, x, 0.0), yy = fma(y, y, 0.0);
    const double xx_error = fma(x, x, -xx), yy_error = fma(y, y, -yy);
    return (xx + yy - 1) + rq_error_of_sum(xx, yy) + (xx_error + yy_error) + rq_error_of_sum(xx_error, yy_error);
}

/* log |z| */
static inline double rq_log_of_modulus(double _Complex z)
{
    const double modulus = cabs(z);

    if (modulus > 0.71 && modulus < 1.41) {
        return log1p(rq_norm_less_one(creal(z), cimag(z))) / 2;
    }
    if (modulus > 0x1p1000) {
        return log(cabs(z * 0.5)) + RQ_LOG_OF_2;
    }
    if (modulus < 0x1p-1000) {
        return log(cabs(z * 0x1p64)) - 64 * RQ_LOG_OF_2;
    }
    return log(modulus);
}

static inline double _Complex clog(double _Complex z)
{
    return rq_complex(rq_log_of_modulus(z), carg(z));
}

static inline double _Complex cpow(double _Complex z, double _Complex w)
{
    return cexp(rq_multiply_c64(w, clog(z)));
}

static inline float _Complex cpowf(float _Complex z, float _Complex w)
{
    return rq_narrow(cpow(rq_widen(z), rq_widen(w)));
}

/* The larger part of the square root of z. It is worked out for z * scale^2. */
static inline double rq_larger_part_of_root(double _Complex z, double scale)
{
    const double _Complex scaled = z * (scale * scale);
    return sqrt((fabs(creal(scaled)) + cabs(scaled)) / 2) / scale;
}

static inline double _Complex csqrt(double _Complex z)
{
    const double x = creal(z), y = cimag(z), size = rq_larger_part(z);

    if (__builtin_isinf(y)) {
        return rq_complex(__builtin_inf(), y);
    }
    if (x == 0 && y == 0) {
        return rq_complex(0, y);
    }
    const double scale = size > 0x1p1000 ? 0.5 : size < 0x1p-1000 ? 0x1p32 : 1.0;
    const double larger = rq_larger_part_of_root(z, scale), smaller = fabs(y) / (2 * larger);
    return x < 0 ? rq_complex(smaller, copysign(larger, y)) : rq_complex(larger, copysign(smaller, y));
}

/* Whether 1 is as nothing beside z. */
static inline _Bool rq_is_far(double _Complex z)
{
    return rq_larger_part(z) > 0x1p100;
}

/* casin and cacos are Kahan's: from the roots of 1 - z and 1 + z, in sums whose terms have one sign. */
static inline double _Complex casin(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (rq_is_far(z)) {
        return rq_complex(atan2(x, fabs(y)), copysign(rq_log_of_modulus(z) + RQ_LOG_OF_2, y));
    }
    if (x == 0) {
        return rq_complex(x, asinh(y));
    }
    const double _Complex below = csqrt(rq_complex(1 - x, -y)), above = csqrt(rq_complex(1 + x, y));
    return rq_complex(atan2(x, creal(rq_plain_product(below, above))),
                      asinh(cimag(rq_plain_product(conj(below), above))));
}

static inline double _Complex cacos(double _Complex z)
{
    const double x = creal(z), y = cimag(z);

    if (rq_is_far(z)) {
        return rq_complex(atan2(fabs(y), x), copysign(rq_log_of_modulus(z) + RQ_LOG_OF_2, -y));
    }
    if (x == 0) {
        return rq_complex(RQ_HALF_PI, -asinh(y));
    }
    const double _Complex below = csqrt(rq_complex(1 - x, -y)), above = csqrt(rq_complex(1 + x, y));
    return rq_complex(2 * atan2(creal(below), creal(above)), asinh(cimag(rq_plain_product(below, conj(above)))));
}

static inline double _Complex casinh(double _Complex z)
{
    return rq_swap_parts(casin(rq_swap_parts(z)));
}

static inline double _Complex cacosh(double _Complex z)
{
    const double _Complex angle = cacos(z);
    return rq_complex(fabs(cimag(angle)), copysign(creal(angle), cimag(z)));
}

static inline double _Complex catanh(double _Complex z)
{
    const double x = creal(z), y = cimag(z), size = fabs(x), gap = 1 - size;

    if (rq_is_infinite(z)) {
        return rq_complex(copysign(0.0, x), __builtin_isnan(y) ? y : copysign(RQ_HALF_PI, y));
    }
    if (x == 0) {
        return rq_complex(x, atan(y));
    }
    if (rq_is_far(z) && rq_is_finite(z)) {
        const double half_modulus = cabs(z * 0.5);
        return rq_complex(x / half_modulus / half_modulus / 4, copysign(RQ_HALF_PI, y));
    }
    const double angle = atan2(2 * y, gap * (1 + size) - y * y) / 2;
    if (gap == 0 && fabs(y) < 0x1p-100) { /* So near the pole, y * y may underflow. */
        return rq_complex(copysign((RQ_LOG_OF_2 - log(fabs(y))) / 2, x), angle);
    }
    return rq_complex(copysign(log1p(4 * size / (gap * gap + y * y)) / 4, x), angle);
}

static inline double _Complex catan(double _Complex z)
{
    return rq_swap_parts(catanh(rq_swap_parts(z)));
}

#define RQ_FLOAT_FORM(name)                                \
    static inline float _Complex name##f(float _Complex z) \
    {                                                      \
        return rq_narrow(name(rq_widen(z)));               \
    }

RQ_FLOAT_FORM(cproj)
RQ_FLOAT_FORM(clog)
RQ_FLOAT_FORM(csqrt)
RQ_FLOAT_FORM(ccos)
RQ_FLOAT_FORM(csin)
RQ_FLOAT_FORM(ctan)
RQ_FLOAT_FORM(ccosh)
RQ_FLOAT_FORM(csinh)
RQ_FLOAT_FORM(ctanh)
RQ_FLOAT_FORM(cacos)
RQ_FLOAT_FORM(casin)
RQ_FLOAT_FORM(catan)
RQ_FLOAT_FORM(cacosh)
RQ_FLOAT_FORM(casinh)
RQ_FLOAT_FORM(catanh)

#endif
