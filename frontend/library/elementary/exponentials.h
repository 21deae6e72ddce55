/* exp and its kin. Each writes its argument as k log(2) + r, with a whole k and |r| up to log(2) / 2. */

/* Whether x is a NaN, or so large that its exponential is zero or infinite. If not, rq_scale can take its k. */
INLINE _Bool F(rq_is_past_exp)(REAL x)
{
    return F(rq_rank)(x) > F(rq_rank)(F(1.25) * BIAS);
}

/* The exponential of such a number. The product overflows, as it should, unless x is infinite. */
INLINE REAL F(rq_extreme_exp)(REAL x)
{
    return F(rq_choose)(F(rq_is_nan)(x), F(rq_nan)(), F(rq_choose)((SIGNED_WORD)BITS(x) < 0, 0, x) * POWER(BIAS));
}

INLINE struct F(rq_tamed) F(rq_tame_for_exp)(REAL x)
{
    struct F(rq_tamed) tamed = {BITS(x), 0};
    if (__builtin_expect(F(rq_is_past_exp)(x), 0)) {
        tamed.argument = 0;
        tamed.change = BITS(F(rq_extreme_exp)(x)) ^ POWER_BITS(0);
    }
    return tamed;
}

/* ROUNDER + k */
INLINE REAL F(rq_count_doublings)(REAL x)
{
    return FMA(x, F(rq_log2_of_e_high), ROUNDER);
}

/* r, for x = high + low. Its low part is its rounding error. */
INLINE PAIR F(rq_rest_of_doublings)(REAL high, REAL low, REAL rounded)
{
    const REAL k = rounded - ROUNDER;
    return F(rq_exact_sum_of)(FMA(k, -F(rq_log_of_2_high), high), FMA(k, -F(rq_log_of_2_low), low));
}

INLINE REAL F(rq_small_exp)(REAL r)
{
    return FMA(FMA(F(rq_exp_series)(r), r, 1), r, 1);
}

INLINE REAL F(rq_own_exp)(REAL any)
{
    const struct F(rq_tamed) tamed = F(rq_tame_for_exp)(any);
    const REAL x = FROM_BITS(tamed.argument), rounded = F(rq_count_doublings)(x), k = rounded - ROUNDER;
    const REAL r = FMA(k, -F(rq_log_of_2_low), FMA(k, -F(rq_log_of_2_high), x));
    return F(rq_changed)(F(rq_scale)(F(rq_small_exp)(r), rounded), tamed.change);
}

INLINE REAL F(rq_own_exp2)(REAL any)
{
    const struct F(rq_tamed) tamed = F(rq_tame_for_exp)(any);
    const REAL x = FROM_BITS(tamed.argument), rounded = x + ROUNDER, fraction = x - (rounded - ROUNDER);
    const REAL r = FMA(fraction, F(rq_log_of_2_high), fraction * F(rq_log_of_2_low));
    return F(rq_changed)(F(rq_scale)(F(rq_small_exp)(r), rounded), tamed.change);
}

/* start + exp(r) - 1, where `start` is zero or larger than r. Only its last rounding matters. */
INLINE REAL F(rq_add_small_expm1)(REAL start, PAIR r)
{
    const PAIR sum = F(rq_exact_sum_of)(start, r.high);
    return sum.high + FMA(r.high * r.high, F(rq_expm1_series)(r.high), FMA(r.low, r.high, r.low) + sum.low);
}

/* 2^(-times * k), or so little that it is as nothing beside 1. */
INLINE REAL F(rq_halvings)(REAL rounded, int times)
{
    const SIGNED_WORD k = (SIGNED_WORD)(BITS(rounded) - BITS(ROUNDER));
    return FROM_BITS((WORD)(BIAS - times * (k < WORD_BITS / times ? k : WORD_BITS / times)) << FRACTION_BITS);
}

/* 2^k (exp(r) - 2^-k) */
INLINE REAL F(rq_own_expm1)(REAL x)
{
    if (F(rq_is_past_exp)(x)) {
        return F(rq_is_nan)(x) ? F(rq_nan)() : F(rq_extreme_exp)(x) - 1;
    }
    const REAL bounded = x < -WORD_BITS ? -WORD_BITS : x, rounded = F(rq_count_doublings)(bounded);
    const PAIR r = F(rq_rest_of_doublings)(bounded, 0, rounded);
    return COPY_SIGN(F(rq_scale)(F(rq_add_small_expm1)(1 - F(rq_halvings)(rounded, 1), r), rounded), x);
}

/* (exp(x) + sign * exp(-x)) / 2^(k + 1), for an x that is not negative, as a cosh(r) + b sinh(r). */
INLINE PAIR F(rq_scaled_hyperbolic)(REAL x, REAL rounded, REAL sign)
{
    const PAIR r = F(rq_rest_of_doublings)(x, 0, rounded);
    const REAL decay = F(rq_halvings)(rounded, 2), square = r.high * r.high;
    const PAIR a = F(rq_add_product)(sign / 2, decay, F(0.5));
    const REAL b = FMA(-sign / 2, decay, F(0.5));

    const PAIR sum = F(rq_add_product)(b, r.high, a.high);
    const REAL rest_of_sinh = FMA(r.high * square, F(rq_sinh_series)(square), r.low);
    const REAL rest_of_cosh = FMA(square, F(rq_cosh_series)(square), r.high * r.low);
    return F(rq_pair_of)(sum.high, FMA(a.high, rest_of_cosh, FMA(b, rest_of_sinh, sum.low + a.low)));
}

INLINE REAL F(rq_hyperbolic)(REAL size, REAL sign)
{
    if (F(rq_is_past_exp)(size)) {
        return F(rq_extreme_exp)(size);
    }
    const REAL rounded = F(rq_count_doublings)(size);
    const PAIR scaled = F(rq_scaled_hyperbolic)(size, rounded, sign);
    return F(rq_scale)(scaled.high + scaled.low, rounded);
}

INLINE REAL F(rq_own_sinh)(REAL x)
{
    return F(rq_is_nan)(x) ? F(rq_nan)() : COPY_SIGN(F(rq_hyperbolic)(ABS(x), -1), x);
}

INLINE REAL F(rq_own_cosh)(REAL x)
{
    return F(rq_hyperbolic)(ABS(x), 1);
}

INLINE REAL F(rq_own_tanh)(REAL x)
{
    if (F(rq_is_nan)(x)) {
        return F(rq_nan)();
    }
    const REAL size = ABS(x) < WORD_BITS ? ABS(x) : WORD_BITS, rounded = F(rq_count_doublings)(size);
    const PAIR sine = F(rq_scaled_hyperbolic)(size, rounded, -1), cosine = F(rq_scaled_hyperbolic)(size, rounded, 1);
    return COPY_SIGN(F(rq_ratio)(sine, cosine), x);
}

INLINE REAL F(rq_own_erf)(REAL x)
{
    if (F(rq_rank)(x) < POWER_BITS(0)) {
        return COPY_SIGN(FMA(x, F(rq_erf_series)(x * x), x), x);
    }
    const REAL size = F(rq_rank)(x) < F(rq_rank)(F(rq_erf_end)) ? ABS(x) : F(rq_erf_end);
    const REAL erfc = F(rq_own_exp)(F(rq_log_erfc_series)(size - 1));
    return F(rq_is_nan)(x) ? F(rq_nan)() : COPY_SIGN(1 - erfc, x);
}
