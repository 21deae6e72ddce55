/* asin, acos, atan and atan2. Each is a whole number of eighth turns and a multiple of a small angle. */

/* eighths * pi / 4 + times * angle, where `times` is a power of two. */
INLINE REAL F(rq_add_eighth_turns)(REAL eighths, REAL times, PAIR angle)
{
    const PAIR rest = {times * angle.high, FMA(eighths, F(rq_short_eighth_turn_low), times * angle.low)};
    const PAIR sum = F(rq_add_to_product)(eighths, F(rq_short_eighth_turn_high), rest);
    return sum.high + sum.low;
}

/* asin(size) up to 1/2, and past that acos(size) / 2, which is asin(sqrt((1 - size) / 2)). */
INLINE PAIR F(rq_small_asin)(REAL size)
{
    const REAL versed = FMA(size, -F(0.5), F(0.5));
    const REAL square = size > F(0.5) ? versed : size * size, r = size > F(0.5) ? SQRT(versed) : size;
    return F(rq_pair_of)(r, r * square * F(rq_asin_series)(square));
}

INLINE REAL F(rq_own_asin)(REAL x)
{
    if (F(rq_rank)(x) > POWER_BITS(0)) {
        return F(rq_undefined_at)(x);
    }
    const _Bool is_steep = ABS(x) > F(0.5);
    return COPY_SIGN(F(rq_add_eighth_turns)(is_steep ? 2 : 0, is_steep ? -2 : 1, F(rq_small_asin)(ABS(x))), x);
}

INLINE REAL F(rq_own_acos)(REAL x)
{
    if (F(rq_rank)(x) > POWER_BITS(0)) {
        return F(rq_undefined_at)(x);
    }
    const REAL times = F(rq_flip_sign)(ABS(x) > F(0.5) ? 2 : -1, BITS(x));
    return F(rq_add_eighth_turns)(ABS(x) > F(0.5) ? 2 - times : 2, times, F(rq_small_asin)(ABS(x)));
}

/* eighths * pi / 4 + sign * atan(shorter / longer). Past 1/2, that tangent is turned back by an eighth. */
INLINE REAL F(rq_add_atan)(REAL eighths, REAL sign, REAL shorter, REAL longer)
{
    const REAL turned = shorter > longer / 2 ? 1 : 0;
    const PAIR tangent =
        F(rq_divide_pairs)(F(rq_pair_of)(FMA(-turned, longer, shorter), 0), F(rq_add_product)(turned, shorter, longer));
    const REAL r = tangent.high, square = r * r;
    const REAL rest = FMA(square, FMA(r, F(rq_atan_series)(square), -tangent.low), tangent.low);
    return F(rq_add_eighth_turns)(FMA(sign, turned, eighths), sign, F(rq_pair_of)(r, rest));
}

INLINE REAL F(rq_own_atan)(REAL x)
{
    const REAL size = F(rq_rank)(x) < POWER_BITS(WORD_BITS) ? ABS(x) : POWER(WORD_BITS);
    const _Bool is_steep = size > 1;
    const REAL angle = F(rq_add_atan)(is_steep ? 2 : 0, is_steep ? -1 : 1, is_steep ? 1 : size, is_steep ? size : 1);
    return F(rq_is_nan)(x) ? F(rq_nan)() : COPY_SIGN(angle, x);
}

/* Beside an infinity, that counts as 1 and any other number as 0. */
INLINE SIGNED_WORD F(rq_finite_rank)(REAL x, REAL other)
{
    const SIGNED_WORD if_finite = F(rq_rank)(other) < INFINITE_BITS ? F(rq_rank)(x) : 0;
    return F(rq_rank)(x) < INFINITE_BITS ? if_finite : POWER_BITS(0);
}

INLINE REAL F(rq_own_atan2)(REAL y, REAL x)
{
    const SIGNED_WORD rise = F(rq_finite_rank)(y, x), run = F(rq_finite_rank)(x, y);
    const struct F(rq_legs) legs = F(rq_legs_of)(rise, run);
    const REAL sign = F(rq_flip_sign)(rise > run ? -1 : 1, BITS(x));
    const REAL angle =
        F(rq_add_atan)(rise > run ? 2 : FMA(-2, sign, 2), sign, legs.shorter, legs.longer > 0 ? legs.longer : 1);
    return F(rq_is_nan)(x) || F(rq_is_nan)(y) ? F(rq_nan)() : COPY_SIGN(angle, y);
}
