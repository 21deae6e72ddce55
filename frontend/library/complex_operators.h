/*
 * The product and the quotient of two complex numbers, which the front end calls for * and /. Ordinary values take the
 * operations that gcc uses, and so get its bits. The rest go to cold functions, which keep the infinities of Annex G.
 */
#ifndef RUNQ_LIBRARY_COMPLEX_OPERATORS_H
#define RUNQ_LIBRARY_COMPLEX_OPERATORS_H

#define RQ_RARELY_CALLED __attribute__((cold, noinline, unused))

static inline double _Complex rq_complex(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

static inline double _Complex rq_widen(float _Complex z)
{
    return rq_complex(__real__ z, __imag__ z);
}

static inline float _Complex rq_narrow(double _Complex z)
{
    return __builtin_complex((float)__real__ z, (float)__imag__ z);
}

/* One infinite part is enough, even beside a NaN. */
static inline _Bool rq_is_infinite(double _Complex z)
{
    return __builtin_isinf(__real__ z) || __builtin_isinf(__imag__ z);
}

static inline _Bool rq_is_finite(double _Complex z)
{
    return __builtin_isfinite(__real__ z) && __builtin_isfinite(__imag__ z);
}

/* A finite number that points where `z` does, as far as that is known. */
static inline double _Complex rq_direction(double _Complex z)
{
    const double x = __real__ z, y = __imag__ z;

    if (rq_is_infinite(z)) {
        return rq_complex(copysign(__builtin_isinf(x) ? 1.0 : 0.0, x), copysign(__builtin_isinf(y) ? 1.0 : 0.0, y));
    }
    return rq_complex(__builtin_isnan(x) ? 0.0 : x, __builtin_isnan(y) ? 0.0 : y);
}

static inline double _Complex rq_plain_product(double _Complex z, double _Complex w)
{
    const double a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w;
    return rq_complex(a * c - b * d, a * d + b * c);
}

/* A product whose parts both came out as NaN. It is infinite if a factor is, or if a term is past `largest`. */
static RQ_RARELY_CALLED double _Complex rq_rare_product(double _Complex z, double _Complex w, double largest)
{
    const double greatest_term = fmax(fabs(__real__ z), fabs(__imag__ z)) * fmax(fabs(__real__ w), fabs(__imag__ w));

    if (rq_is_infinite(z) || rq_is_infinite(w) || greatest_term > largest) {
        return rq_plain_product(rq_direction(z), rq_direction(w)) * __builtin_inf();
    }
    return rq_plain_product(z, w);
}

static inline double _Complex rq_multiply_c64(double _Complex z, double _Complex w)
{
    const double _Complex product = rq_plain_product(z, w);

    if (__builtin_isnan(__real__ product) && __builtin_isnan(__imag__ product)) {
        return rq_rare_product(z, w, 0x1.fffffffffffffp1023);
    }
    return product;
}

static inline float _Complex rq_multiply_c32(float _Complex z, float _Complex w)
{
    const float a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w;
    const float x = a * c - b * d, y = a * d + b * c;

    if (__builtin_isnan(x) && __builtin_isnan(y)) {
        return rq_narrow(rq_rare_product(rq_widen(z), rq_widen(w), 0x1.fffffep127));
    }
    return __builtin_complex(x, y);
}

/* a * c + b * d of finite numbers, as the result times 2^exponent, which cannot leave the range of doubles. */
static inline double rq_scaled_dot(double a, double b, double c, double d, int *exponent)
{
    int of_a, of_b, of_c, of_d;
    const double first = frexp(a, &of_a) * frexp(c, &of_c), second = frexp(b, &of_b) * frexp(d, &of_d);
    const int of_first = of_a + of_c, of_second = of_b + of_d;

    *exponent = second == 0 || (first != 0 && of_first > of_second) ? of_first : of_second;
    return ldexp(first, of_first - *exponent) + ldexp(second, of_second - *exponent);
}

/* Any quotient, however large or small the parts are. */
static RQ_RARELY_CALLED double _Complex rq_rare_quotient(double _Complex z, double _Complex w)
{
    const double a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w;

    if (c == 0 && d == 0) {
        return z * copysign(__builtin_inf(), c);
    }
    if (rq_is_finite(z) && rq_is_finite(w)) {
        int of_norm, of_x, of_y;
        const double norm = rq_scaled_dot(c, d, c, d, &of_norm);
        const double x = rq_scaled_dot(a, b, c, d, &of_x), y = rq_scaled_dot(b, -a, c, d, &of_y);
        return rq_complex(ldexp(x / norm, of_x - of_norm), ldexp(y / norm, of_y - of_norm));
    }
    if (rq_is_infinite(z) && rq_is_finite(w)) {
        return rq_plain_product(rq_direction(z), rq_complex(c, -d)) * __builtin_inf();
    }
    if (rq_is_finite(z) && rq_is_infinite(w)) {
        const double _Complex way = rq_plain_product(z, rq_direction(rq_complex(c, -d)));
        return rq_complex(copysign(0.0, __real__ way), copysign(0.0, __imag__ way));
    }
    return rq_complex(__builtin_nan(""), __builtin_nan(""));
}

/* Whether `x` is so far from both ends of the range that its product with another such number is normal. */
static inline _Bool rq_is_moderate(double x)
{
    return fabs(x) > 0x1p-500 && fabs(x) < 0x1p500;
}

/* Smith's method, which divides through by the divisor's larger part. */
static inline double _Complex rq_divide_c64(double _Complex z, double _Complex w)
{
    const double a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w;
    const _Bool steep = fabs(c) < fabs(d);
    const double larger = steep ? d : c, smaller = steep ? c : d;
    const double ratio = smaller / larger, divisor = smaller * ratio + larger, size = fabs(a) + fabs(b);

    if (!rq_is_moderate(larger) || (smaller != 0 && !rq_is_moderate(ratio)) || (size != 0 && !rq_is_moderate(size))) {
        return rq_rare_quotient(z, w);
    }
    if (steep) {
        return rq_complex((a * ratio + b) / divisor, (b * ratio - a) / divisor);
    }
    return rq_complex((b * ratio + a) / divisor, (b - a * ratio) / divisor);
}

/* In double, where no product of floats is rounded. */
static inline float _Complex rq_divide_c32(float _Complex z, float _Complex w)
{
    const double a = __real__ z, b = __imag__ z, c = __real__ w, d = __imag__ w;
    const double norm = c * c + d * d, x = (a * c + b * d) / norm, y = (b * c - a * d) / norm;

    if (__builtin_isnan(x) && __builtin_isnan(y)) {
        return rq_narrow(rq_rare_quotient(rq_widen(z), rq_widen(w)));
    }
    return rq_narrow(rq_complex(x, y));
}

#endif
