/*
 * Plain C that the "language" area runs twice: in a kernel, and as ordinary code in the test. The compiler of the test
 * thus says what the language means.
 */
#ifndef RUNQ_CONFORMANCE_LANGUAGE_H
#define RUNQ_CONFORMANCE_LANGUAGE_H

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct point {
    double x, y;
} point;

enum shape {
    CIRCLE,
    SQUARE = 5,
    TRIANGLE
};

static const int primes[] = {2, 3, 5, 7, 11, 13, 17, 19};
static const double weights[2][3] = {{0.5, 1.5, 2.5}, {-1, -2, -4}};
static const point corners[] = {{0, 1}, {2, 3}, {4, 5}};

static inline double read_tables(int64_t i)
{
    static const char digits[] = "0123456789abcdef";
    const double *row = weights[i % 2];
    return primes[i % 8] * row[i % 3] + corners[i % 3].y + digits[i % 16] + "xyz"[i % 3];
}

static inline point add_points(point a, point b)
{
    return (point){a.x + b.x, a.y + b.y};
}

static inline double make_literals(int64_t i)
{
    const int whole = (int)i;
    point sum = add_points((point){whole, 0.5}, (point){.x = 2, .y = (double)i});
    sum = add_points(sum, (struct point){.y = 4});
    return 1000 * sum.x + sum.y + (int){3};
}

static inline double use_cplusplus_keywords(int64_t new)
{
    const struct {
        int64_t class, private;
    } this = {new, 2};
    int64_t template = 3, operator= 4, namespace = 5, delete = 6, try = 7, virtual = 8, using = 9, typename = 10;
    return (double)(this.class * this.private + template * operator+ namespace * delete + try * virtual +
                                                    using * typename);
}

/* Vendors' headers define these names too. */
typedef struct float2 {
    float first, second;
} float2;

static inline double norm(float2 pair)
{
    return pair.first + 2 * pair.second;
}

static inline int max(int a, int b)
{
    return a - b;
}

static inline double use_vendors_names(int64_t i)
{
    const int warpSize = 3, threadIdx = 4, dim3 = 5;
    const float2 pair = {(float)i, 1};
    return norm(pair) + max((int)i, warpSize) + threadIdx * dim3;
}

/* Each iteration sorts an array of its own. */
static inline double use_local_arrays(int64_t i)
{
    int items[11];
    for (int k = 0; k < 11; k++) {
        const int item = (int)((i + 1) * (k + 3) * 7919 % 101);
        int at = k;
        for (; at > 0 && items[at - 1] > item; at--) {
            items[at] = items[at - 1];
        }
        items[at] = item;
    }
    return items[i % 11];
}

/* With no branch, so that a compiler may run several iterations in one vector. */
static inline double count_in_a_local_array(int64_t i)
{
    double bins[4] = {0};
    bins[i & 3] += (double)i;
    bins[i >> 2 & 3] += 1;
    return bins[i >> 4 & 3];
}

static inline double steer(int64_t i)
{
    const enum shape kind = i % 3 == 0 ? CIRCLE : i % 3 == 1 ? SQUARE : TRIANGLE;
    register int steps = 0;
    switch (kind) {
    case CIRCLE:
        goto done;
    case SQUARE:
        steps = 10;
        break;
    default:
        do {
            steps++;
        } while (steps < i % 7);
    }
    steps += (int)kind;
done:
    return steps;
}

static inline double convert(int64_t i)
{
    _Static_assert(sizeof(long) == 8 && _Alignof(double) == 8 && offsetof(point, y) == 8, "the host's layout");
    const union {
        float real;
        uint32_t bits;
    } pun = {(float)i};
    const _Bool truth = i & 6;
    const char letter = (char)(i + 100);
    const int64_t negative = -i - 1;
    const int64_t whole = truth + letter + negative / 7 + negative % 7 + (negative >> 2) + (uint8_t)negative +
                          (int)(-0.75 * (double)i) + (int64_t)(UINT64_MAX / (uint64_t)(i + 1) >> 40);
    return (double)pun.bits + (double)whole;
}

static inline double read_limits(int64_t i)
{
    const double limits[] = {
        INT_MIN,   INT_MAX, UINT_MAX,           (double)INT64_MIN,   (double)SIZE_MAX, CHAR_BIT,    CHAR_MIN,
        DBL_MAX,   DBL_MIN, DBL_EPSILON,        DBL_TRUE_MIN,        FLT_MAX,          FLT_EPSILON, INFINITY,
        -HUGE_VAL, NAN,     (double)INT64_C(5), sizeof(int_fast16_t)};
    return limits[(size_t)i % (sizeof limits / sizeof *limits)];
}

/* In C++, each of these would take a float or keep an integer. */
static inline double keep_math_signatures(int64_t i)
{
    const float single = (float)i + 2;
    const double sizes = sizeof sqrt(single) + 10 * sizeof pow(single, single) + 100 * sizeof fabs(single) + // NOLINT
                         1000 * sizeof sqrtf(2.0) + 10000 * sizeof floor(single);                            // NOLINT
    return i % 3 == 0 ? sqrt(single) : i % 3 == 1 ? sizes : fmax(single, 0.1) / 3 + fabs((double)-i);        // NOLINT
}

static inline double classify(int64_t i)
{
    const double samples[] = {0.0, -0.0, 1, -DBL_TRUE_MIN, 1e-40, INFINITY, -INFINITY, NAN};
    const double x = samples[i % 8];
    const float single = (float)x;
    return !!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) + 8 * !!isnormal(x) + 16 * (!isnan(x) && signbit(x)) +
           32 * !!isnormal(single) + 64 * !!isgreater(x, 0.5) + 128 * !!isunordered(x, 1.0) +
           256 * (fpclassify(x) == FP_SUBNORMAL) + 512 * (fpclassify(single) == FP_SUBNORMAL);
}

static inline double call_the_library(int64_t i)
{
    unsigned char bytes[12];
    uint32_t word;
    memset(bytes, (int)i, sizeof bytes);
    bytes[i % 12] = 7;
    memcpy(&word, bytes + i % 8, sizeof word);

    int exponent;
    double whole;
    const __typeof__(whole) fraction = modf((double)i / 8, &whole), significand = frexp((double)i, &exponent);
    const long long distances = abs(100 - (int)i) + labs(200 - i) + llabs(-(i << 33));
    return (double)word + (double)distances + fraction + whole + significand + exponent;
}

/* The type of a difference depends on both operands, and on a bit-field's width. */
static inline double subtract(int64_t i)
{
    typedef uint8_t byte;
    enum {
        LAST = TRIANGLE - SQUARE
    };
    static const double step = DBL_EPSILON - DBL_MIN;
    struct __attribute__((packed)) {
        char first;
        int64_t wide;
        double real;
        unsigned narrow : 3;
    } mixed = {1, i, 0.5, i & 7};
    const int whole = (int)i;
    const unsigned positive = (unsigned)i;
    const int *prime = primes + 7;
    float zero = -0.0F;

    const int64_t promoted = mixed.narrow - whole, wrapped = whole - (positive + 1), mirrored = 9 - mixed.narrow * 2;
    const int64_t widened = -i - positive, cast = (byte)-whole - (byte)whole;
    mixed.wide -= promoted;
    mixed.real -= -whole;
    mixed.narrow -= whole - LAST;
    prime -= i % 4 - (i & 1);
    zero -= whole - (int)i; // NOLINT(bugprone-narrowing-conversions): the conversion is what is tested
    return (double)(promoted + wrapped + mirrored + widened + cast + mixed.wide + (prime - primes)) - mixed.real * 3 -
           mixed.narrow - *(prime - LAST) + !!signbit(zero - (float)(whole - (int)i)) + step / DBL_EPSILON;
}

// clang-format off
/* The functions above that take an index and must give the same bits everywhere. */
#define PHRASES(X)                                                                                              \
    X(read_tables) X(make_literals) X(use_cplusplus_keywords) X(use_vendors_names) X(use_local_arrays) X(steer) \
    X(convert) X(read_limits) X(keep_math_signatures) X(classify) X(call_the_library) X(subtract)
// clang-format on

#define NAME_PHRASE(function) PHRASE_##function,
enum {
    PHRASES(NAME_PHRASE) PHRASE_COUNT
};

// clang-format off
/* Calls of <math.h> on x, from 0.1 to 0.9, and y, from 1.1 to 9.9. F adds the suffix for a type to a name. */
#define MATH_CALLS(X, F)                                                                                         \
    X(F(sqrt)(y)) X(F(cbrt)(y)) X(F(exp)(y)) X(F(exp2)(y)) X(F(expm1)(x)) X(F(log)(y)) X(F(log2)(y))             \
    X(F(log10)(y)) X(F(log1p)(x)) X(F(pow)(y, x)) X(F(hypot)(x, y)) X(F(sin)(x)) X(F(cos)(x)) X(F(tan)(x))       \
    X(F(asin)(x)) X(F(acos)(x)) X(F(atan)(y)) X(F(atan2)(x, -y)) X(F(sinh)(y)) X(F(cosh)(y)) X(F(tanh)(x))       \
    X(F(erf)(x)) X(F(fabs)(-y)) X(F(floor)(-y)) X(F(ceil)(-y)) X(F(trunc)(-y)) X(F(round)(y)) X(F(rint)(y))      \
    X(F(lround)(-y)) X(F(fmod)(y, x)) X(F(remainder)(y, x)) X(F(fmin)(x, NAN)) X(F(fmax)(x, y)) X(F(fdim)(y, x)) \
    X(F(fma)(x, y, x)) X(F(copysign)(x, -y)) X(F(ldexp)(x, 5)) X(F(ilogb)(y)) X(F(nextafter)(x, y) - x)
// clang-format on
#define FOR_DOUBLE(name) name
#define FOR_FLOAT(name) name##f

#define STORE_CALL(call) *out++ = (double)(call);

static inline void call_double_math(double x, double y, double *out)
{
    MATH_CALLS(STORE_CALL, FOR_DOUBLE)
}

static inline void call_float_math(float x, float y, double *out)
{
    MATH_CALLS(STORE_CALL, FOR_FLOAT)
}

#endif
