/* The conversions a, e, f and g. A double is written out in full as a decimal, and then rounded half to even. */
#ifndef RUNQ_LIBRARY_PRINTING_DOUBLES_H
#define RUNQ_LIBRARY_PRINTING_DOUBLES_H

#include "printer.h"

#define RQ_LIMB_BASE 1000000000

/* A whole number over 10^scale. Each limb holds nine digits, the lowest first. No double needs more than 767. */
typedef struct rq_decimal {
    uint32_t limbs[86];
    int count, scale;
} rq_decimal;

static inline uint32_t rq_small_power(uint32_t base, long exponent)
{
    uint32_t power = 1;
    for (long k = 0; k < exponent; k++) {
        power *= base;
    }
    return power;
}

/* Multiplies the limbs from `first` up by `factor`, and adds `carry` to them. */
static RQ_OUT_OF_LINE void rq_multiply_limbs(rq_decimal *number, long first, uint32_t factor, uint64_t carry)
{
    for (long k = first; k < number->count || carry != 0; k++) {
        if (k == number->count) {
            number->limbs[number->count++] = 0;
        }
        carry += (uint64_t)number->limbs[k] * factor;
        number->limbs[k] = (uint32_t)(carry % RQ_LIMB_BASE);
        carry /= RQ_LIMB_BASE;
    }
}

/* Sets it to significand * 2^exponent. A half is five tenths. */
static inline void rq_set_decimal(rq_decimal *number, uint64_t significand, int exponent)
{
    number->count = 0;
    number->scale = exponent < 0 ? -exponent : 0;
    rq_multiply_limbs(number, 0, 1, significand);
    for (int rest = abs(exponent); rest > 0; rest -= 13) {
        rq_multiply_limbs(number, 0, rq_small_power(exponent < 0 ? 5 : 2, rest < 13 ? rest : 13), 0);
    }
}

/* The digit that is worth 10^power. */
static RQ_OUT_OF_LINE int rq_digit_at(const rq_decimal *number, long power)
{
    const long place = power + number->scale;

    if (place < 0 || place / 9 >= number->count) {
        return 0;
    }
    return (int)(number->limbs[place / 9] / rq_small_power(10, place % 9) % 10);
}

/* The power of ten of the first digit, or 0 for zero. */
static inline long rq_leading_power(const rq_decimal *number)
{
    for (long power = 9L * number->count - number->scale - 1; power >= -number->scale; power--) {
        if (rq_digit_at(number, power) != 0) {
            return power;
        }
    }
    return 0;
}

/* Rounds to a multiple of 10^power. The digits below it mean nothing afterwards. */
static inline void rq_round_decimal(rq_decimal *number, long power)
{
    const int next = rq_digit_at(number, power - 1);
    _Bool half_goes_up = rq_digit_at(number, power) % 2 != 0;

    for (long lower = -number->scale; lower < power - 1; lower++) {
        half_goes_up |= rq_digit_at(number, lower) != 0;
    }
    if (next > 5 || (next == 5 && half_goes_up)) {
        const long place = power + number->scale;
        rq_multiply_limbs(number, place / 9, 1, rq_small_power(10, place % 9));
    }
}

static inline void rq_emit_exponent(rq_printer *out, char letter, long exponent, int least_digits)
{
    rq_emit(out, letter);
    rq_emit(out, exponent < 0 ? '-' : '+');
    rq_emit_digits(out, (uint64_t)labs(exponent), 10, least_digits);
}

static inline void rq_emit_decimal(rq_printer *out, const rq_conversion *conversion, rq_decimal *number)
{
    const _Bool fixed = rq_is_among(conversion->letter, "fF"), general = rq_is_among(conversion->letter, "gG");
    const long precision = conversion->precision < 0 ? 6 : conversion->precision;
    const long after_first = general && precision > 0 ? precision - 1 : precision;

    rq_round_decimal(number, fixed ? -precision : rq_leading_power(number) - after_first);

    const long leading = rq_leading_power(number);
    const _Bool scientific = general ? leading < -4 || leading > after_first : !fixed;
    const long units = scientific ? leading : 0;
    long last = fixed ? -precision : leading - after_first;

    while (general && !conversion->alternate && last < units && rq_digit_at(number, last) == 0) {
        last++;
    }
    rq_emit_repeated(out, '0', out->zeros);
    for (long power = leading > units ? leading : units; power >= last; power--) {
        rq_emit(out, '0' + rq_digit_at(number, power));
        if (power == units && (last < units || conversion->alternate)) {
            rq_emit(out, '.');
        }
    }
    if (scientific) {
        rq_emit_exponent(out, 'e', leading, 2);
    }
}

/* As in glibc, the first digit is 0 for a subnormal, and 2 where rounding carries into it. */
static inline void rq_emit_hexadecimal(rq_printer *out, const rq_conversion *conversion, uint64_t significand,
                                       int exponent)
{
    const int needed = 13 - __builtin_ctzl(significand | 1UL << 52) / 4;
    const long precision = conversion->precision < 0 ? needed : conversion->precision;
    const int kept = precision < 13 ? (int)precision : 13, dropped_bits = 52 - 4 * kept;
    uint64_t rounded = significand >> dropped_bits;

    if (dropped_bits > 0) {
        rounded = (significand + (1UL << (dropped_bits - 1)) - 1 + rounded % 2) >> dropped_bits;
    }
    rq_emit_text(out, "0x");
    rq_emit_digits(out, rounded >> 4 * kept, 16, out->zeros + 1);
    if (precision > 0 || conversion->alternate) {
        rq_emit(out, '.');
    }
    rq_emit_digits(out, rounded % (1UL << 4 * kept), 16, kept);
    rq_emit_repeated(out, '0', precision - kept);
    rq_emit_exponent(out, 'p', significand == 0 ? 0 : exponent, 1);
}

static inline _Bool rq_bits_are_finite(uint64_t bits)
{
    return (bits >> 52 & 0x7FF) != 0x7FF;
}

static inline void rq_emit_double(rq_printer *out, const rq_conversion *conversion, uint64_t bits)
{
    const int biased = (int)(bits >> 52 & 0x7FF), exponent = biased == 0 ? -1022 : biased - 1023;
    const uint64_t fraction = bits % (1UL << 52), significand = biased == 0 ? fraction : fraction | 1UL << 52;

    rq_emit_sign(out, conversion, bits >> 63 != 0);
    if (!rq_bits_are_finite(bits)) {
        rq_emit_text(out, fraction == 0 ? "inf" : "nan");
    } else if (rq_is_among(conversion->letter, "aA")) {
        rq_emit_hexadecimal(out, conversion, significand, exponent);
    } else {
        rq_decimal number;
        rq_set_decimal(&number, significand, exponent - 52);
        rq_emit_decimal(out, conversion, &number);
    }
}

#endif
