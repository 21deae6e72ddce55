/* Powers and roots. */

/* A logarithm with a dozen more bits, as pow multiplies its error by up to 2^10: 2 atanh(s), for s = f / (2 + f). */
INLINE PAIR F(rq_fine_log)(WORD normal)
{
    const struct F(rq_parts) parts = F(rq_parts_of)(normal);
    const REAL f = parts.fraction, inverse = 1 / (2 + f);
    const REAL s = f * inverse, s_low = FMA(-s, f, FMA(-2, s, f)) * inverse;
    const REAL square = s * s, square_low = FMA(s, s, -square);
    const REAL cube = s * square, cube_low = FMA(s, square_low, FMA(s, square, -cube));

    const REAL series = F(rq_fine_atanh_series)(square);
    const PAIR factor = F(rq_add_product)(square, series, F(rq_two_thirds_high));
    const REAL factor_low = FMA(square_low, series, factor.low + F(rq_two_thirds_low));
    const PAIR sum = F(rq_add_product)(cube, factor.high, 2 * s);

    const REAL slope = FMA(FMA(2, square, 2), square, 2);
    const REAL low = FMA(s_low, slope, FMA(cube, factor_low, FMA(cube_low, factor.high, sum.low)));
    return F(rq_add_to_product)(parts.exponent, F(rq_short_log_of_2_high),
                                F(rq_pair_of)(sum.high, FMA(parts.exponent, F(rq_short_log_of_2_low), low)));
}

/* x^y, for the rq_normal_bits of a positive and finite x, and a y below 2^WORD_BITS. */
INLINE REAL F(rq_ordinary_pow)(WORD x, REAL y)
{
    const PAIR log = F(rq_fine_log)(x);
    const struct F(rq_tamed) tamed = F(rq_tame_for_exp)(y * log.high);
    const REAL high = FROM_BITS(tamed.argument), rounded = F(rq_count_doublings)(high);
    const REAL low = F(rq_choose)(tamed.change != 0, 0, FMA(y, log.low, FMA(y, log.high, -high)));
    const REAL near_one = F(rq_add_small_expm1)(1, F(rq_rest_of_doublings)(high, low, rounded));
    return F(rq_changed)(F(rq_scale)(near_one, rounded), tamed.change);
}

/* As rq_tamed, for both arguments. */
struct F(rq_power) {
    WORD x, y, change;
};

/* A special result is 1^y with other bits. A y that is cut down is still out of range for any x but 1. */
INLINE struct F(rq_power) F(rq_tame_for_pow)(REAL x, REAL y)
{
    const SIGNED_WORD rank = F(rq_rank)(x), y_rank = F(rq_rank)(y);
    const _Bool is_whole = F(__builtin_trunc)(y) == y, is_odd = is_whole & (F(__builtin_trunc)(y / 2) != y / 2);
    const _Bool is_negative = (SIGNED_WORD)BITS(x) < 0, is_inverse = (SIGNED_WORD)BITS(y) < 0;
    const _Bool is_finite = F(rq_is_positive_and_finite)(ABS(x)) & (y_rank < INFINITE_BITS);
    const _Bool has_nan = (rank > INFINITE_BITS) | (y_rank > INFINITE_BITS);
    const _Bool is_undefined = is_finite & is_negative & !is_whole;
    const _Bool is_one =
        (y_rank == 0) | (BITS(x) == POWER_BITS(0)) | ((rank == POWER_BITS(0)) & (y_rank == INFINITE_BITS));
    const _Bool is_pole = (rank == 0) & is_inverse & F(rq_is_positive_and_finite)(ABS(y));
    F(rq_raise_if)(is_undefined | is_pole, is_pole);

    const WORD sign = BITS(x) & SIGN_BIT & -(WORD)is_odd;
    const WORD limit = (WORD)INFINITE_BITS & -(WORD)((rank > POWER_BITS(0)) ^ is_inverse);
    const WORD special =
        F(rq_pick)(is_one, 0, POWER_BITS(0), F(rq_pick)(has_nan | is_undefined, 0, BITS(F(rq_nan)()), limit | sign));
    const WORD is_ordinary = is_finite & !is_undefined;
    const WORD bounded = (WORD)(y_rank < POWER_BITS(WORD_BITS) ? y_rank : POWER_BITS(WORD_BITS)) | (BITS(y) & SIGN_BIT);
    const struct F(rq_power) power = {F(rq_pick)(is_ordinary, 0, F(rq_normal_bits)(x), POWER_BITS(0)), bounded,
                                      F(rq_pick)(is_ordinary, 0, sign, special ^ POWER_BITS(0))};
    return power;
}

INLINE REAL F(rq_general_pow)(REAL x, REAL y)
{
    struct F(rq_power) power = {BITS(x), BITS(y), 0};
    const _Bool is_y_huge = F(rq_rank)(y) >= POWER_BITS(WORD_BITS);
    if (__builtin_expect(!F(rq_is_positive_and_normal)(x) | is_y_huge, 0)) {
        power = F(rq_tame_for_pow)(x, y);
    }
    return F(rq_changed)(F(rq_ordinary_pow)(power.x, FROM_BITS(power.y)), power.change);
}

/* Where y is the constant 2, a product is all that is left. */
INLINE REAL F(rq_own_pow)(REAL x, REAL y)
{
    const _Bool is_square = BITS(y) == POWER_BITS(1);
    const REAL base = F(rq_choose)(is_square, x, 0), square = F(rq_choose)(F(rq_is_nan)(x), F(rq_nan)(), base * base);
    return F(rq_choose)(is_square, square, F(rq_general_pow)(x, y));
}

/* A step towards x^(-1/3) that triples the digits. */
INLINE REAL F(rq_refine_inverse_cbrt)(REAL x, REAL guess)
{
    const REAL miss = FMA(-(x * guess), guess * guess, 1);
    return FMA(guess * miss, FMA(miss, (REAL)2 / 9, (REAL)1 / 3), guess);
}

INLINE REAL F(rq_own_cbrt)(REAL x)
{
    if (!F(rq_is_positive_and_finite)(ABS(x))) {
        return F(rq_is_nan)(x) ? F(rq_nan)() : x;
    }
    const struct F(rq_parts) parts = F(rq_parts_of)(F(rq_normal_bits)(x));
    const REAL rounded = FMA(parts.exponent, (REAL)1 / 3, ROUNDER);
    const REAL rest = F(rq_scale)(1 + parts.fraction, FMA(rounded - ROUNDER, -3, parts.exponent) + ROUNDER);

    REAL inverse = F(rq_refine_inverse_cbrt)(rest, F(rq_inverse_cbrt_series)(rest));
#if WORD_BITS == 64
    inverse = F(rq_refine_inverse_cbrt)(rest, inverse);
#endif
    const REAL slope = inverse * inverse, root = rest * slope, square = root * root;
    const REAL miss = FMA(-root, FMA(root, root, -square), FMA(-root, square, rest));
    return COPY_SIGN(F(rq_scale)(FMA(miss, slope * ((REAL)1 / 3), root), rounded), x);
}

INLINE REAL F(rq_own_hypot)(REAL x, REAL y)
{
    const SIGNED_WORD rank = F(rq_rank)(x), other_rank = F(rq_rank)(y);
    if ((rank >= INFINITE_BITS) | (other_rank >= INFINITE_BITS)) {
        const _Bool is_infinite = (rank == INFINITE_BITS) | (other_rank == INFINITE_BITS);
        return is_infinite ? FROM_BITS(INFINITE_BITS) : F(rq_nan)();
    }
    const struct F(rq_legs) legs = F(rq_legs_of)(rank, other_rank);
    return SQRT(FMA(legs.longer, legs.longer, legs.shorter * legs.shorter)) / 2 * legs.unit;
}

INLINE REAL F(rq_own_rsqrt)(REAL x)
{
    const REAL inverse = 1 / SQRT(x);
    return F(rq_is_nan)(inverse) ? F(rq_nan)() : inverse;
}
