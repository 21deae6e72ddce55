/*
 * Arguments from the whole domain of every function, and hashes of the results for them. The conformance suite holds
 * each backend to the hashes, and tests/library/test_elementary.c holds the results behind them to MPFR.
 */
#ifndef RUNQ_CONFORMANCE_SAMPLES_H
#define RUNQ_CONFORMANCE_SAMPLES_H

#include "functions.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    FEW_SAMPLES = 1 << 14,
    MANY_SAMPLES = 1 << 20
};

/* Of the results for the first few samples, and for the first many. Each is for double, and then for float. */
static const struct {
    uint64_t of_few[2], of_many[2];
} recorded_hashes[FUNCTION_COUNT] = {
#include "hashes.def"
};

/* A floating type, whose numbers are kept in doubles here. */
typedef struct number_format {
    const char *suffix;
    int digits, least_exponent, greatest_exponent; /* Those of the leading bit of the smallest and largest number. */
    double least_normal, largest;
} number_format;

static const number_format number_formats[2] = {{"", 53, -1074, 1023, DBL_MIN, DBL_MAX},
                                                {"f", 24, -149, 127, FLT_MIN, FLT_MAX}};

typedef struct sample {
    double x, y;
} sample;

static inline double rounded_to(const number_format *format, double x)
{
    return format->digits == DBL_MANT_DIG ? x : (float)x;
}

/* Each bit of the result depends on all of those given. */
static inline uint64_t scrambled(uint64_t bits)
{
    for (int round = 0; round < 3; round++) {
        bits = (bits ^ bits >> 29) * 0x5851f42d4c957f2d + 1;
    }
    return bits ^ bits >> 32;
}

/* The hash after one more result, of `size` bytes. */
static inline uint64_t hash_with(uint64_t hash, const void *result, size_t size)
{
    uint64_t bits = 0;
    memcpy(&bits, result, size);
    return scrambled(hash ^ bits);
}

static inline int draw_between(uint64_t *state, int lowest, int highest)
{
    *state = scrambled(*state);
    return lowest + (int)(*state % (uint64_t)(highest - lowest + 1));
}

/* A number of either sign whose leading bit is worth from 2^lowest to 2^highest. */
static inline double draw_number(uint64_t *state, int lowest, int highest)
{
    const int exponent = draw_between(state, lowest, highest);
    *state = scrambled(*state);
    return ldexp((*state & 1 ? -0x1p-52 : 0x1p-52) * (double)(*state >> 11 | 1ULL << 52), exponent);
}

/* The numbers at which C has special rules, or the functions change their method. */
#define SPECIAL_COUNT 36
static inline double special_number(const number_format *format, uint64_t index)
{
    const double ulp = ldexp(1, 1 - format->digits), least = ldexp(1, format->least_exponent);
    const double sizes[SPECIAL_COUNT / 2] = {
        0,    least,  format->least_normal, 0.5,     1 - ulp / 2,     1,        1 + ulp, 2, 2.5, 3, 10,
        4096, 0x1p20, 1 / ulp + 1,          2 / ulp, format->largest, INFINITY, NAN};
    return index % 2 ? -sizes[index / 2] : sizes[index / 2];
}

static inline double draw_argument(const number_format *format, uint64_t *state)
{
    switch (draw_between(state, 0, 9)) {
    case 0:
    case 1:
        return draw_number(state, format->least_exponent, format->greatest_exponent);
    case 2:
        return draw_between(state, 0, 1) ? draw_number(state, format->least_exponent, format->least_exponent + 60)
                                         : draw_number(state, format->greatest_exponent - 3, format->greatest_exponent);
    case 3:
        return draw_number(state, -format->digits - 3, format->digits + 3);
    case 4:
        return (draw_between(state, 0, 3) ? 1 : -1) + draw_number(state, -format->digits, -1);
    case 5:
        return floor(draw_number(state, 0, 24)) * M_PI_2;
    case 6:
        return draw_number(state, 0, 10);
    default:
        return draw_number(state, -3, 1);
    }
}

/* The pairs of special numbers come first. A later y may suit atan2 and hypot, or spread x^y over the whole range. */
static inline sample sample_at(const number_format *format, uint64_t index)
{
    if (index / SPECIAL_COUNT < SPECIAL_COUNT) {
        return (sample){special_number(format, index % SPECIAL_COUNT), special_number(format, index / SPECIAL_COUNT)};
    }
    uint64_t state = index;
    const double x = rounded_to(format, draw_argument(format, &state));
    int exponent = 0;
    const double fraction = frexp(fabs(x), &exponent), rough_log2 = (exponent - 2) + 2 * fraction;
    const double power = draw_number(&state, -2, -1) * format->least_exponent / rough_log2;
    const double near_x = x * draw_number(&state, -3, 2);
    const double choices[] = {draw_argument(format, &state), near_x, power, floor(power)};
    return (sample){x, rounded_to(format, choices[draw_between(&state, 0, 3)])};
}

#endif
