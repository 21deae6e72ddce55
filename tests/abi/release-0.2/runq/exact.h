/* Arithmetic on exact sums, for the host and for kernels. It uses integers alone, so no compiler flag changes it. */
#ifndef RUNQ_EXACT_H
#define RUNQ_EXACT_H

#if __INCLUDE_LEVEL__ && !defined RQ_CHECK_HEADERS && !defined RQ_FREESTANDING
#pragma GCC system_header /* A project's own warnings do not apply here. */
#endif

#include <runq/types.h>

/* A device's compiler would unroll a walk over the digits, and cost the whole kernel registers and compile time. */
#ifdef RQ_FREESTANDING
#define RQ_EXACT_WALK _Pragma("unroll 1")
#else
#define RQ_EXACT_WALK
#endif

/* Moves each digit's excess into the next, which gives the one form that equal sums share. */
static inline void rq_exact_normalize(rq_exact *sum)
{
    int64_t carry = 0;
    RQ_EXACT_WALK
    for (int k = 0; k < RQ_EXACT_DIGITS - 1; k++) {
        const int64_t digit = sum->digits[k] + carry;
        sum->digits[k] = digit & 0xffffffff;
        carry = digit >> 32;
    }
    sum->digits[RQ_EXACT_DIGITS - 1] += carry;
    sum->positive_infinity = sum->positive_infinity != 0;
    sum->negative_infinity = sum->negative_infinity != 0;
    sum->not_a_number = sum->not_a_number != 0;
}

/* Adds one exact sum to another. */
static inline void rq_exact_merge(rq_exact *into, const rq_exact *from)
{
    RQ_EXACT_WALK
    for (int k = 0; k < RQ_EXACT_DIGITS; k++) {
        into->digits[k] += from->digits[k];
    }
    into->positive_infinity |= from->positive_infinity;
    into->negative_infinity |= from->negative_infinity;
    into->not_a_number |= from->not_a_number;
    rq_exact_normalize(into);
}

/* A double, cut along the digits of an rq_exact. */
typedef struct rq_exact_term {
    uint32_t digits[3]; /* Of its magnitude. */
    int32_t place;      /* The index of the first of them. */
    bool negative, infinite, not_a_number;
} rq_exact_term;

/* Cuts a double. The digits mean nothing if it is not finite. */
static inline rq_exact_term rq_exact_split(double value)
{
    uint64_t bits;
    __builtin_memcpy(&bits, &value, sizeof bits);
    const int32_t exponent = (int32_t)(bits >> 52 & 0x7ff);
    const uint64_t fraction = bits & 0xfffffffffffff;
    const uint64_t significand = exponent ? fraction | 0x10000000000000 : fraction;
    const int32_t lowest_bit = exponent ? exponent - 1 : 0;
    const uint64_t upper = significand >> (32 - (lowest_bit & 31));

    rq_exact_term term;
    term.digits[0] = (uint32_t)significand << (lowest_bit & 31);
    term.digits[1] = (uint32_t)upper;
    term.digits[2] = (uint32_t)(upper >> 32);
    term.place = lowest_bit >> 5;
    term.negative = bits >> 63 != 0;
    term.infinite = exponent == 0x7ff && fraction == 0;
    term.not_a_number = exponent == 0x7ff && fraction != 0;
    return term;
}

/* Adds a term and leaves the carries for later: call rq_exact_normalize after at most 2^30 of these. */
static inline void rq_exact_deposit(rq_exact *sum, double value)
{
    const rq_exact_term term = rq_exact_split(value);
    if (term.not_a_number) {
        sum->not_a_number = 1;
    } else if (term.infinite) {
        *(term.negative ? &sum->negative_infinity : &sum->positive_infinity) = 1;
    } else {
        const int64_t sign = term.negative ? -1 : 1;
        for (int k = 0; k < 3; k++) {
            sum->digits[term.place + k] += sign * term.digits[k];
        }
    }
}

/* Adds one term to an exact sum. For many terms, a kernel with an rq_exact_sum is much faster. */
static inline void rq_exact_add(rq_exact *sum, double value)
{
    rq_exact_deposit(sum, value);
    rq_exact_normalize(sum);
}

/* The bits of the double nearest to a normalized sum that is finite and not negative. */
static inline uint64_t rq_exact_round(const rq_exact *sum)
{
    const uint64_t infinity = 0x7ff0000000000000;
    int top = RQ_EXACT_DIGITS - 1;
    RQ_EXACT_WALK
    while (top > 1 && sum->digits[top] == 0) {
        top--;
    }
    if (top == RQ_EXACT_DIGITS - 1) {
        return infinity;
    }
    uint64_t leading = (uint64_t)sum->digits[top] << 32 | (uint64_t)sum->digits[top - 1];
    if (top == 1 && leading >> 53 == 0) {
        return leading; /* Doubles this small count units of 2^-1074. */
    }

    int shift = 0;
    RQ_EXACT_WALK
    while ((leading << shift) >> 63 == 0) {
        shift++;
    }
    const uint64_t next = (top > 1 ? (uint64_t)sum->digits[top - 2] : 0) << shift;
    leading = leading << shift | next >> 32;
    bool beyond_half = (leading & 0x3ff) != 0 || (uint32_t)next != 0;
    RQ_EXACT_WALK
    for (int k = 0; k < top - 2; k++) {
        beyond_half = beyond_half || sum->digits[k] != 0;
    }

    const uint64_t significand = leading >> 11;
    const bool round_up = (leading & 0x400) != 0 && (beyond_half || (significand & 1) != 0);
    const int lowest_bit = 32 * (top - 1) - shift + 11;
    /* The significand's leading bit, and a carry out of it, each add one to the exponent. */
    const uint64_t bits = ((uint64_t)lowest_bit << 52) + significand + (round_up ? 1 : 0);
    return bits < infinity ? bits : infinity;
}

/*
 * Rounds the sum once, to nearest even. It is an infinity past DBL_MAX, NaN after a NaN or after infinities of both
 * signs, and +0.0 if it is zero.
 */
static inline double rq_exact_value(const rq_exact *sum)
{
    uint64_t bits = 0x7ff0000000000000;
    bool negative = sum->negative_infinity != 0;
    if (sum->not_a_number || (sum->positive_infinity && sum->negative_infinity)) {
        bits = 0x7ff8000000000000;
        negative = false;
    } else if (!sum->positive_infinity && !sum->negative_infinity) {
        rq_exact magnitude = *sum;
        rq_exact_normalize(&magnitude);
        negative = magnitude.digits[RQ_EXACT_DIGITS - 1] < 0;
        if (negative) {
            RQ_EXACT_WALK
            for (int k = 0; k < RQ_EXACT_DIGITS; k++) {
                magnitude.digits[k] = -magnitude.digits[k];
            }
            rq_exact_normalize(&magnitude);
        }
        bits = rq_exact_round(&magnitude);
    }
    bits |= (uint64_t)negative << 63;

    double value;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
