/* Bits, special results, and numbers of twice the precision. */

INLINE WORD BITS(REAL x)
{
    WORD word;
    __builtin_memcpy(&word, &x, sizeof word);
    return word;
}

INLINE REAL FROM_BITS(WORD word)
{
    REAL x;
    __builtin_memcpy(&x, &word, sizeof x);
    return x;
}

/* Rises with |x|, and is highest for a NaN. Unlike the numbers themselves, these can be compared with no trap. */
INLINE SIGNED_WORD F(rq_rank)(REAL x)
{
    return (SIGNED_WORD)(BITS(x) & ~SIGN_BIT);
}

INLINE _Bool F(rq_is_nan)(REAL x)
{
    return F(rq_rank)(x) > INFINITE_BITS;
}

/* `when_set` if a bit of the selector is, or else `when_clear`. No compiler makes a branch of it. */
INLINE WORD F(rq_pick)(WORD selector, int bit, WORD when_set, WORD when_clear)
{
    return when_clear ^ ((when_set ^ when_clear) & -(selector >> bit & 1));
}

/* `condition ? when_true : when_false`, likewise. */
INLINE REAL F(rq_choose)(_Bool condition, REAL when_true, REAL when_false)
{
    return FROM_BITS(F(rq_pick)(condition, 0, BITS(when_true), BITS(when_false)));
}

/* x, negated if the top bit of `sign` is set. */
INLINE REAL F(rq_flip_sign)(REAL x, WORD sign)
{
    return FROM_BITS(BITS(x) ^ (sign & SIGN_BIT));
}

/* ---- Special results ---- */

/* Divides by zero for the sake of the trap: 0 is invalid, and 1 a pole. An optimiser removes all this. */
INLINE void F(rq_raise_if)(_Bool condition, REAL dividend)
{
    const REAL quotient = dividend / (REAL)!condition;
    (void)quotient;
}

/* The one NaN. That of an operation has another sign on x86 than on Arm, and other bits on a GPU. */
INLINE REAL F(rq_nan)(void)
{
    return FROM_BITS((WORD)INFINITE_BITS | (WORD)1 << (FRACTION_BITS - 1));
}

/* The result for an argument that is a NaN, or outside the domain. */
INLINE REAL F(rq_undefined_at)(REAL x)
{
    F(rq_raise_if)(!F(rq_is_nan)(x), 0);
    return F(rq_nan)();
}

/*
 * An ordinary argument that stands in for any other, and the bits to flip in its result to get the true one.
 * Both are words: clang would make a vector of two floats, and then leave the loop scalar.
 */
struct F(rq_tamed) {
    WORD argument, change;
};

INLINE REAL F(rq_changed)(REAL result, WORD change)
{
    return FROM_BITS(BITS(result) ^ change);
}

/* ---- Pairs ---- */

/* The sum of two numbers, which has more digits than one would. */
struct F(rq_pair) {
    REAL high, low;
};

INLINE PAIR F(rq_pair_of)(REAL high, REAL low)
{
    const PAIR pair = {high, low};
    return pair;
}

/* a + b with no error, if a is the larger or is a multiple of b's ulp. */
INLINE PAIR F(rq_exact_sum_of)(REAL a, REAL b)
{
    const REAL sum = a + b;
    return F(rq_pair_of)(sum, (a - sum) + b);
}

/* a * b + c, where c is the larger term or the product is exact. */
INLINE PAIR F(rq_add_product)(REAL a, REAL b, REAL c)
{
    const REAL sum = FMA(a, b, c);
    return F(rq_pair_of)(sum, FMA(a, b, c - sum));
}

/* a * b + c, where the product is the larger term or zero. */
INLINE PAIR F(rq_add_to_product)(REAL a, REAL b, PAIR c)
{
    const REAL sum = FMA(a, b, c.high);
    return F(rq_pair_of)(sum, (FMA(a, b, -sum) + c.high) + c.low);
}

/* The divisor's low part must be no more than its rounding error. */
INLINE PAIR F(rq_divide_pairs)(PAIR dividend, PAIR divisor)
{
    const REAL inverse = 1 / divisor.high, quotient = dividend.high * inverse;
    const REAL remainder = FMA(-quotient, divisor.low, FMA(-quotient, divisor.high, dividend.high) + dividend.low);
    return F(rq_pair_of)(quotient, remainder * inverse);
}

/* The quotient of two pairs whose low parts may be large, though smaller than the high ones. */
INLINE REAL F(rq_ratio)(PAIR dividend, PAIR divisor)
{
    const PAIR quotient = F(rq_divide_pairs)(F(rq_exact_sum_of)(dividend.high, dividend.low),
                                             F(rq_exact_sum_of)(divisor.high, divisor.low));
    return quotient.high + quotient.low;
}

/* ---- Scaling ---- */

/* x * 2^k, where `rounded` is ROUNDER + k. It takes two steps, so it may overflow or give a denormal. */
INLINE REAL F(rq_scale)(REAL x, REAL rounded)
{
    const WORD whole = BITS(rounded) << FRACTION_BITS, half = BITS(rounded) >> 1 << FRACTION_BITS;
    return FROM_BITS(BITS(x) + half) * FROM_BITS(whole - half + POWER_BITS(0));
}

/* Two numbers, neither negative, divided by a power of two that leaves the larger below 4 and far from underflow. */
struct F(rq_legs) {
    REAL shorter, longer;
    REAL unit; /* Twice that power. */
};

INLINE struct F(rq_legs) F(rq_legs_of)(SIGNED_WORD rank, SIGNED_WORD other_rank)
{
    const SIGNED_WORD lower = rank < other_rank ? rank : other_rank, higher = rank < other_rank ? other_rank : rank;
    const SIGNED_WORD unit = (higher > POWER_BITS(1 - BIAS) ? higher : POWER_BITS(1 - BIAS)) & INFINITE_BITS;
    const REAL factor = FROM_BITS((WORD)(INFINITE_BITS - unit));
    const REAL shorter = FROM_BITS((WORD)lower) * factor, longer = FROM_BITS((WORD)higher) * factor;
    const struct F(rq_legs) legs = {shorter, longer, FROM_BITS((WORD)unit)};
    return legs;
}
