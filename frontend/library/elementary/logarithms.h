/* log and its kin. Each writes its argument as 2^exponent (1 + fraction). */

struct F(rq_parts) {
    REAL exponent;
    REAL fraction; /* From sqrt(1/2) - 1 to sqrt(2) - 1. */
};

INLINE _Bool F(rq_is_positive_and_finite)(REAL x)
{
    return BITS(x) - 1 < (WORD)INFINITE_BITS - 1;
}

INLINE _Bool F(rq_is_positive_and_normal)(REAL x)
{
    return BITS(x) - POWER_BITS(1 - BIAS) < (WORD)(INFINITE_BITS - POWER_BITS(1 - BIAS));
}

/* The bits of |x|. Those of a denormal are as if it were normal, with an exponent that goes below zero. */
INLINE WORD F(rq_normal_bits)(REAL x)
{
    const _Bool is_denormal = F(rq_rank)(x) < POWER_BITS(1 - BIAS);
    const WORD shift = -(WORD)is_denormal & (WORD)FRACTION_BITS << FRACTION_BITS;
    return BITS(ABS(x) * FROM_BITS(POWER_BITS(0) + shift)) - shift;
}

/* Of the number with such bits. Adding to them moves the step from one exponent to the next down to sqrt(1/2). */
INLINE struct F(rq_parts) F(rq_parts_of)(WORD normal)
{
    const WORD least = BITS(F(rq_root_of_half)), moved = normal + (SIGN_BIT - least);
    const REAL exponent = FROM_BITS(BITS(ROUNDER) | moved >> FRACTION_BITS) - (ROUNDER + 2 * (BIAS + 1));
    const struct F(rq_parts) parts = {exponent, FROM_BITS((moved & (POWER_BITS(1 - BIAS) - 1)) + least) - 1};
    return parts;
}

/* The logarithm, to any base, of a number that is not positive and finite. */
INLINE REAL F(rq_extreme_log)(REAL x)
{
    const _Bool is_zero = F(rq_rank)(x) == 0, is_negative = (SIGNED_WORD)BITS(x) < 0, is_nan = F(rq_is_nan)(x);
    F(rq_raise_if)(is_zero | (is_negative & !is_nan), is_zero);
    return F(rq_choose)(is_zero, -FROM_BITS(INFINITE_BITS), F(rq_choose)(BITS(x) == INFINITE_BITS, x, F(rq_nan)()));
}

INLINE struct F(rq_tamed) F(rq_tame_for_log)(REAL x)
{
    struct F(rq_tamed) tamed = {BITS(x), 0};
    if (__builtin_expect(!F(rq_is_positive_and_normal)(x), 0)) {
        const _Bool is_tiny = F(rq_rank)(x) < POWER_BITS(1 - BIAS), is_denormal = ((SIGNED_WORD)BITS(x) > 0) & is_tiny;
        tamed.argument = is_denormal ? F(rq_normal_bits)(x) : POWER_BITS(0);
        tamed.change = is_denormal ? 0 : BITS(F(rq_extreme_log)(x));
    }
    return tamed;
}

/* log(1 + f) - f + extra. For double, 2 atanh(s) has a far shorter series, where 2 s = f - s f. */
INLINE REAL F(rq_rest_of_log1p)(REAL f, REAL extra)
{
#if WORD_BITS == 64
    const REAL s = f / (2 + f), square = s * s;
    return FMA(s, FMA(square, rq_atanh_series(square), -f), extra);
#else
    return FMA(f * f, rq_log1p_seriesf(f), extra);
#endif
}

/* The logarithm of the number with those bits, plus `extra`. The low part may be a fifth of the high one. */
INLINE PAIR F(rq_log_plus)(WORD normal, REAL extra)
{
    const struct F(rq_parts) parts = F(rq_parts_of)(normal);
    const REAL rest = F(rq_rest_of_log1p)(parts.fraction, FMA(parts.exponent, F(rq_short_log_of_2_low), extra));
    return F(rq_add_to_product)(parts.exponent, F(rq_short_log_of_2_high), F(rq_pair_of)(parts.fraction, rest));
}

INLINE REAL F(rq_own_log)(REAL x)
{
    const struct F(rq_tamed) tamed = F(rq_tame_for_log)(x);
    const PAIR natural = F(rq_log_plus)(tamed.argument, 0);
    return F(rq_changed)(natural.high + natural.low, tamed.change);
}

/* log(x) * (high + low) */
INLINE REAL F(rq_log_times)(REAL x, REAL high, REAL low)
{
    const struct F(rq_tamed) tamed = F(rq_tame_for_log)(x);
    const PAIR natural = F(rq_log_plus)(tamed.argument, 0);
    const REAL rest = FMA(natural.low, high, (natural.high + natural.low) * low);
    return F(rq_changed)(FMA(natural.high, high, rest), tamed.change);
}

INLINE REAL F(rq_own_log2)(REAL x)
{
    return F(rq_log_times)(x, F(rq_log2_of_e_high), F(rq_log2_of_e_low));
}

INLINE REAL F(rq_own_log10)(REAL x)
{
    return F(rq_log_times)(x, F(rq_log10_of_e_high), F(rq_log10_of_e_low));
}

/* log(argument) + extra, with the sign of x. */
INLINE REAL F(rq_signed_log)(PAIR argument, REAL extra, REAL x)
{
    const PAIR natural = F(rq_log_plus)(BITS(argument.high), argument.low / argument.high + extra);
    return COPY_SIGN(natural.high + natural.low, x);
}

/* Past 2^FRACTION_BITS the sum is not exact, and need not be. */
INLINE REAL F(rq_own_log1p)(REAL x)
{
    const REAL sum = 1 + x;
    if (!F(rq_is_positive_and_finite)(sum)) {
        return F(rq_extreme_log)(sum);
    }
    return F(rq_signed_log)(F(rq_exact_sum_of)(1, x), 0, x);
}

/* log(|x| + sqrt(x^2 + 1)), which for a large x is log |x| + log(2). */
INLINE REAL F(rq_own_asinh)(REAL x)
{
    if (F(rq_rank)(x) >= INFINITE_BITS) {
        return F(rq_is_nan)(x) ? F(rq_nan)() : x;
    }
    const _Bool is_large = F(rq_rank)(x) > POWER_BITS(WORD_BITS / 2);
    const REAL size = is_large ? 0 : ABS(x);
    const PAIR square =
        size < 1 ? F(rq_add_product)(size, size, 1) : F(rq_add_to_product)(size, size, F(rq_pair_of)(1, 0));
    const REAL root = SQRT(square.high), root_low = (FMA(-root, root, square.high) + square.low) / (2 * root);
    const PAIR sum = F(rq_exact_sum_of)(root, size);
    return F(rq_signed_log)(F(rq_pair_of)(is_large ? ABS(x) : sum.high, sum.low + root_low),
                            is_large ? F(rq_log_of_2_high) : 0, x);
}
