/* Functions of numbers that the dialect lacks: GNU's, and those that glibc's macros expand to. */
#ifndef RUNQ_LIBRARY_NUMBERS_H
#define RUNQ_LIBRARY_NUMBERS_H

static inline intmax_t imaxabs(intmax_t n)
{
    return n < 0 ? -n : n;
}

/* As in glibc, an infinity's test gives its sign, and the classes from FP_NAN to FP_NORMAL are 0 to 4. */
#define RQ_NUMBER_FUNCTIONS(type, f, least_normal)                 \
    static inline void sincos##f(type x, type *sine, type *cosine) \
    {                                                              \
        *sine = sin##f(x);                                         \
        *cosine = cos##f(x);                                       \
    }                                                              \
    static inline type exp10##f(type x)                            \
    {                                                              \
        return pow##f(10, x);                                      \
    }                                                              \
    static inline type rq_gnu_powi##f(type x, int n)               \
    {                                                              \
        type power = 1;                                            \
        for (int rest = n; rest != 0; rest /= 2) {                 \
            if (rest % 2 != 0) {                                   \
                power *= x;                                        \
            }                                                      \
            x *= x;                                                \
        }                                                          \
        return n < 0 ? 1 / power : power;                          \
    }                                                              \
    static inline int __isnan##f(type x)                           \
    {                                                              \
        return __builtin_isnan(x) != 0;                            \
    }                                                              \
    static inline int __isinf##f(type x)                           \
    {                                                              \
        return __builtin_isinf(x) ? (x > 0) - (x < 0) : 0;         \
    }                                                              \
    static inline int __finite##f(type x)                          \
    {                                                              \
        return __builtin_isfinite(x) != 0;                         \
    }                                                              \
    static inline int finite##f(type x)                            \
    {                                                              \
        return __finite##f(x);                                     \
    }                                                              \
    static inline int __signbit##f(type x)                         \
    {                                                              \
        return __builtin_signbit(x) != 0;                          \
    }                                                              \
    static inline int __fpclassify##f(type x)                      \
    {                                                              \
        if (!__builtin_isfinite(x)) {                              \
            return __builtin_isnan(x) ? 0 : 1;                     \
        }                                                          \
        if (x == 0) {                                              \
            return 2;                                              \
        }                                                          \
        return fabs##f(x) < least_normal ? 3 : 4;                  \
    }

RQ_NUMBER_FUNCTIONS(double, , 0x1p-1022)
RQ_NUMBER_FUNCTIONS(float, f, 0x1p-126F)

static inline int isnanf(float x)
{
    return __isnanf(x);
}

static inline int isinff(float x)
{
    return __isinff(x);
}

#endif
