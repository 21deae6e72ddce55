/* <tgmath.h> by _Generic. The compilers' own use extensions that would have to be read just for this. */
#pragma once
#pragma GCC system_header

#include <complex.h>
#include <math.h>

/* A value of the type that an argument counts as: an integer is a double. */
#define RQ_AS(x)                                                                        \
    _Generic((x), float : 0.0F, long double : 0.0L, float _Complex : 0.0F * _Complex_I, \
             double _Complex : 0.0 * _Complex_I, long double _Complex : 0.0L * _Complex_I, default : 0.0)

#define RQ_REAL(name, like) _Generic((like), float : name##f, double : name, long double : name##l)
#define RQ_EITHER(name, other, like)       \
    _Generic((like), float                 \
             : name##f, double             \
             : name, long double           \
             : name##l, float _Complex     \
             : other##f, double _Complex   \
             : other, long double _Complex \
             : other##l)
#define RQ_COMPLEX(name, like) RQ_EITHER(name, name, like)

#define acos(x) RQ_EITHER(acos, cacos, RQ_AS(x))(x)
#define asin(x) RQ_EITHER(asin, casin, RQ_AS(x))(x)
#define atan(x) RQ_EITHER(atan, catan, RQ_AS(x))(x)
#define acosh(x) RQ_EITHER(acosh, cacosh, RQ_AS(x))(x)
#define asinh(x) RQ_EITHER(asinh, casinh, RQ_AS(x))(x)
#define atanh(x) RQ_EITHER(atanh, catanh, RQ_AS(x))(x)
#define cos(x) RQ_EITHER(cos, ccos, RQ_AS(x))(x)
#define sin(x) RQ_EITHER(sin, csin, RQ_AS(x))(x)
#define tan(x) RQ_EITHER(tan, ctan, RQ_AS(x))(x)
#define cosh(x) RQ_EITHER(cosh, ccosh, RQ_AS(x))(x)
#define sinh(x) RQ_EITHER(sinh, csinh, RQ_AS(x))(x)
#define tanh(x) RQ_EITHER(tanh, ctanh, RQ_AS(x))(x)
#define exp(x) RQ_EITHER(exp, cexp, RQ_AS(x))(x)
#define log(x) RQ_EITHER(log, clog, RQ_AS(x))(x)
#define sqrt(x) RQ_EITHER(sqrt, csqrt, RQ_AS(x))(x)
#define fabs(x) RQ_EITHER(fabs, cabs, RQ_AS(x))(x)
#define pow(x, y) RQ_EITHER(pow, cpow, RQ_AS(x) + RQ_AS(y))(x, y)

#define cbrt(x) RQ_REAL(cbrt, RQ_AS(x))(x)
#define ceil(x) RQ_REAL(ceil, RQ_AS(x))(x)
#define erf(x) RQ_REAL(erf, RQ_AS(x))(x)
#define erfc(x) RQ_REAL(erfc, RQ_AS(x))(x)
#define exp2(x) RQ_REAL(exp2, RQ_AS(x))(x)
#define expm1(x) RQ_REAL(expm1, RQ_AS(x))(x)
#define floor(x) RQ_REAL(floor, RQ_AS(x))(x)
#define ilogb(x) RQ_REAL(ilogb, RQ_AS(x))(x)
#define lgamma(x) RQ_REAL(lgamma, RQ_AS(x))(x)
#define llrint(x) RQ_REAL(llrint, RQ_AS(x))(x)
#define llround(x) RQ_REAL(llround, RQ_AS(x))(x)
#define log10(x) RQ_REAL(log10, RQ_AS(x))(x)
#define log1p(x) RQ_REAL(log1p, RQ_AS(x))(x)
#define log2(x) RQ_REAL(log2, RQ_AS(x))(x)
#define logb(x) RQ_REAL(logb, RQ_AS(x))(x)
#define lrint(x) RQ_REAL(lrint, RQ_AS(x))(x)
#define lround(x) RQ_REAL(lround, RQ_AS(x))(x)
#define nearbyint(x) RQ_REAL(nearbyint, RQ_AS(x))(x)
#define rint(x) RQ_REAL(rint, RQ_AS(x))(x)
#define round(x) RQ_REAL(round, RQ_AS(x))(x)
#define tgamma(x) RQ_REAL(tgamma, RQ_AS(x))(x)
#define trunc(x) RQ_REAL(trunc, RQ_AS(x))(x)
#define atan2(x, y) RQ_REAL(atan2, RQ_AS(x) + RQ_AS(y))(x, y)
#define copysign(x, y) RQ_REAL(copysign, RQ_AS(x) + RQ_AS(y))(x, y)
#define fdim(x, y) RQ_REAL(fdim, RQ_AS(x) + RQ_AS(y))(x, y)
#define fmax(x, y) RQ_REAL(fmax, RQ_AS(x) + RQ_AS(y))(x, y)
#define fmin(x, y) RQ_REAL(fmin, RQ_AS(x) + RQ_AS(y))(x, y)
#define fmod(x, y) RQ_REAL(fmod, RQ_AS(x) + RQ_AS(y))(x, y)
#define hypot(x, y) RQ_REAL(hypot, RQ_AS(x) + RQ_AS(y))(x, y)
#define nextafter(x, y) RQ_REAL(nextafter, RQ_AS(x) + RQ_AS(y))(x, y)
#define remainder(x, y) RQ_REAL(remainder, RQ_AS(x) + RQ_AS(y))(x, y)
#define frexp(x, y) RQ_REAL(frexp, RQ_AS(x))(x, y)
#define ldexp(x, y) RQ_REAL(ldexp, RQ_AS(x))(x, y)
#define nexttoward(x, y) RQ_REAL(nexttoward, RQ_AS(x))(x, y)
#define scalbln(x, y) RQ_REAL(scalbln, RQ_AS(x))(x, y)
#define scalbn(x, y) RQ_REAL(scalbn, RQ_AS(x))(x, y)
#define fma(x, y, z) RQ_REAL(fma, RQ_AS(x) + RQ_AS(y) + RQ_AS(z))(x, y, z)
#define remquo(x, y, z) RQ_REAL(remquo, RQ_AS(x) + RQ_AS(y))(x, y, z)

#define carg(x) RQ_COMPLEX(carg, RQ_AS(x))(x)
#define cimag(x) RQ_COMPLEX(cimag, RQ_AS(x))(x)
#define conj(x) RQ_COMPLEX(conj, RQ_AS(x))(x)
#define cproj(x) RQ_COMPLEX(cproj, RQ_AS(x))(x)
#define creal(x) RQ_COMPLEX(creal, RQ_AS(x))(x)
