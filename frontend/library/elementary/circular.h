/* sin, cos and tan. Each writes |x| as a whole number of quarter turns and a rest of at most pi / 4. */

struct F(rq_angle) {
    WORD quarters; /* Only the last two bits count. */
    PAIR rest;
};

/* Below rq_far_angle, three parts of pi / 2 have digits enough. */
INLINE struct F(rq_angle) F(rq_reduce_near_angle)(REAL x)
{
    const REAL rounded = FMA(x, F(rq_quarter_turns_per_radian), ROUNDER), k = rounded - ROUNDER;
    const PAIR rest = F(rq_add_product)(k, -F(rq_short_rest_of_quarter_turn_high), FMA(k, -F(rq_quarter_turn), x));
    const REAL low = FMA(k, -F(rq_short_rest_of_quarter_turn_low), rest.low);
    const struct F(rq_angle) angle = {BITS(rounded), {rest.high, low}};
    return angle;
}

/*
 * rq_turn_words[index + offset], for a constant offset. A load from there would keep a loop from vectorising, so each
 * of these picks by one bit of the index. Those for neighbouring offsets share most of their work.
 */
INLINE WORD F(rq_turn_word_by_fours)(WORD index, int offset)
{
    const WORD *const words = F(rq_turn_words) + offset;
#if WORD_BITS == 64
    return rq_pick(index, 2, rq_pick(index, 3, words[12], words[4]), rq_pick(index, 3, words[8], words[0]));
#else
    (void)index;
    return words[0];
#endif
}

INLINE WORD F(rq_turn_word_by_twos)(WORD index, int offset)
{
    return F(rq_pick)(index, 1, F(rq_turn_word_by_fours)(index, offset + 2), F(rq_turn_word_by_fours)(index, offset));
}

INLINE WORD F(rq_turn_word)(WORD index, int offset)
{
    return F(rq_pick)(index, 0, F(rq_turn_word_by_twos)(index, offset + 1), F(rq_turn_word_by_twos)(index, offset));
}

/* The word that starts `shift` bits into the first of two. */
INLINE WORD F(rq_word_across)(WORD first, WORD second, WORD shift)
{
    return first << shift | second >> 1 >> (WORD_BITS - 1 - shift);
}

/* The leading bits of a word, as a fraction of the power of two `unit`. */
INLINE REAL F(rq_fraction_of)(REAL unit, WORD word)
{
    return FROM_BITS(BITS(unit) | word >> (WORD_BITS - FRACTION_BITS)) - unit;
}

/* The angle of m times the fraction of a turn whose bits are in three words. m is whole, and has all its digits. */
INLINE struct F(rq_angle) F(rq_reduce_turns)(REAL m, WORD first, WORD second, WORD third)
{
    const REAL ulp = POWER(-FRACTION_BITS);
    const REAL a = FROM_BITS(POWER_BITS(0) | first >> (WORD_BITS - FRACTION_BITS));
    const REAL b = F(rq_fraction_of)(ulp, F(rq_word_across)(first, second, FRACTION_BITS));
    const REAL c = F(rq_fraction_of)(ulp * ulp, F(rq_word_across)(second, third, 2 * FRACTION_BITS - WORD_BITS));
    const REAL d = F(rq_fraction_of)(ulp * ulp * ulp, third << (3 * FRACTION_BITS - 2 * WORD_BITS));

    /* Rounded, m a is whole turns. The other products are cut at fixed places, so that the sums below are exact. */
    const REAL of_a = FMA(m, a, -(m * a)), of_b = FMA(m, b, 2) - 2, of_c = FMA(m, c, 2 * ulp) - 2 * ulp;
    const REAL rounded = FMA(of_a + of_b, 4, ROUNDER);
    const PAIR coarse = F(rq_exact_sum_of)(FMA(rounded - ROUNDER, -F(0.25), of_b) + of_a, of_c);
    const PAIR turns = F(rq_exact_sum_of)(coarse.high, FMA(m, b, -of_b));
    const REAL turns_low = (coarse.low + turns.low) + FMA(m, d, FMA(m, c, -of_c));

    const PAIR small = {FMA(turns_low, F(rq_turn_high), turns.high * F(rq_turn_low)), 0};
    const struct F(rq_angle) angle = {BITS(rounded), F(rq_add_to_product)(turns.high, F(rq_turn_high), small)};
    return angle;
}

/* Payne and Hanek's idea: of 1 / (2 pi), the bits that make whole turns of x's ulp can be left out. */
INLINE struct F(rq_angle) F(rq_reduce_far_angle)(REAL x)
{
    const WORD skipped = (BITS(x) - BITS(F(rq_far_angle))) >> FRACTION_BITS;
    const WORD index = skipped / WORD_BITS, shift = skipped % WORD_BITS;
    const WORD first = F(rq_turn_word)(index, 0), second = F(rq_turn_word)(index, 1);
    const WORD third = F(rq_turn_word)(index, 2), fourth = F(rq_turn_word)(index, 3);
    const REAL m = FROM_BITS((BITS(x) & (POWER_BITS(1 - BIAS) - 1)) | POWER_BITS(FRACTION_BITS));
    return F(rq_reduce_turns)(m, F(rq_word_across)(first, second, shift), F(rq_word_across)(second, third, shift),
                              F(rq_word_across)(third, fourth, shift));
}

/* A GPU needs one copy of it, and not one for each call. */
static __attribute__((noinline, unused)) struct F(rq_angle) F(rq_reduce_far_angle_apart)(REAL x)
{
    return F(rq_reduce_far_angle)(x);
}

INLINE struct F(rq_angle) F(rq_reduce_angle)(REAL x)
{
    if (__builtin_expect(F(rq_rank)(x) < F(rq_rank)(F(rq_far_angle)), 1)) {
        return F(rq_reduce_near_angle)(ABS(x));
    }
    return rq_on_device() ? F(rq_reduce_far_angle_apart)(ABS(x)) : F(rq_reduce_far_angle)(ABS(x));
}

/* The result if the angle x is finite, or else the NaN. */
INLINE REAL F(rq_if_finite)(REAL x, REAL result)
{
    F(rq_raise_if)(F(rq_rank)(x) == INFINITE_BITS, 0);
    return F(rq_choose)(F(rq_rank)(x) < INFINITE_BITS, result, F(rq_nan)());
}

/* sin(|x| + quarters * pi / 2), negated if the top bit of `sign` is set. */
INLINE REAL F(rq_shifted_sine)(REAL x, WORD quarters, WORD sign)
{
    const struct F(rq_angle) angle = F(rq_reduce_angle)(x);
    const REAL r = angle.rest.high, low = angle.rest.low, square = r * r;
    const REAL sine = r + FMA(r * square, F(rq_sin_series)(square), low);
    const REAL cosine = 1 + FMA(square, FMA(square, F(rq_cos_series)(square), -F(0.5)), -(r * low));
    const WORD quadrant = angle.quarters + quarters;
    const REAL size = FROM_BITS(F(rq_pick)(quadrant, 0, BITS(cosine), BITS(sine)));
    const REAL result = F(rq_flip_sign)(size, sign ^ quadrant << (WORD_BITS - 2));
    return F(rq_if_finite)(x, result);
}

INLINE REAL F(rq_own_sin)(REAL x)
{
    return F(rq_shifted_sine)(x, 0, BITS(x));
}

INLINE REAL F(rq_own_cos)(REAL x)
{
    return F(rq_shifted_sine)(x, 1, 0);
}

INLINE PAIR F(rq_pick_pair)(WORD selector, PAIR when_odd, PAIR when_even)
{
    return F(rq_pair_of)(FROM_BITS(F(rq_pick)(selector, 0, BITS(when_odd.high), BITS(when_even.high))),
                         FROM_BITS(F(rq_pick)(selector, 0, BITS(when_odd.low), BITS(when_even.low))));
}

INLINE REAL F(rq_own_tan)(REAL x)
{
    const struct F(rq_angle) angle = F(rq_reduce_angle)(x);
    const REAL r = angle.rest.high, low = angle.rest.low, square = r * r;
    const PAIR parabola = F(rq_add_product)(-r / 2, r, 1);
    const PAIR sine = {r, FMA(r * square, F(rq_sin_series)(square), low * parabola.high)};
    const PAIR cosine = {parabola.high, FMA(square * square, F(rq_cos_series)(square), FMA(-r, low, parabola.low))};
    const REAL ratio =
        F(rq_ratio)(F(rq_pick_pair)(angle.quarters, cosine, sine), F(rq_pick_pair)(angle.quarters, sine, cosine));
    const REAL result = F(rq_flip_sign)(ratio, BITS(x) ^ angle.quarters << (WORD_BITS - 1));
    return F(rq_if_finite)(x, result);
}
