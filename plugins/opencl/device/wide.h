/* __int128, for frontend/opencl/wide.c. Each operator is told the sign, though few need it. Part of device.h. */
#ifndef RUNQ_OPENCL_DEVICE_WIDE_H
#define RUNQ_OPENCL_DEVICE_WIDE_H

typedef ulong2 rq_wide;

#define rq_wide_low_half(a) ((a).lo)

RQ_FUNCTION rq_wide rq_widen(long number, bool is_signed)
{
    return (rq_wide)(number, is_signed && number < 0 ? ~0UL : 0);
}

RQ_FUNCTION bool rq_wide_is_true(rq_wide a)
{
    return (a.lo | a.hi) != 0;
}

RQ_FUNCTION bool rq_wide_is_negative(rq_wide a, bool is_signed)
{
    return is_signed && (long)a.hi < 0;
}

/* Below, at or above 0. */
RQ_FUNCTION int rq_wide_compare(rq_wide a, rq_wide b, bool is_signed)
{
    const ulong flip = (ulong)is_signed << 63;
    return a.hi != b.hi ? ((a.hi ^ flip) < (b.hi ^ flip) ? -1 : 1) : (a.lo > b.lo) - (a.lo < b.lo);
}

RQ_FUNCTION rq_wide rq_wide_add(rq_wide a, rq_wide b, bool is_signed)
{
    return (rq_wide)(a.lo + b.lo, a.hi + b.hi + (a.lo + b.lo < a.lo));
}

RQ_FUNCTION rq_wide rq_wide_subtract(rq_wide a, rq_wide b, bool is_signed)
{
    return (rq_wide)(a.lo - b.lo, a.hi - b.hi - (a.lo < b.lo));
}

RQ_FUNCTION rq_wide rq_wide_negate(rq_wide a)
{
    return rq_wide_subtract(0, a, false);
}

RQ_FUNCTION rq_wide rq_wide_negate_if(rq_wide a, bool negates)
{
    return negates ? rq_wide_negate(a) : a;
}

RQ_FUNCTION rq_wide rq_wide_magnitude(rq_wide a, bool is_signed)
{
    return rq_wide_negate_if(a, rq_wide_is_negative(a, is_signed));
}

RQ_FUNCTION rq_wide rq_wide_multiply(rq_wide a, rq_wide b, bool is_signed)
{
    return (rq_wide)(a.lo * b.lo, mul_hi(a.lo, b.lo) + a.lo * b.hi + a.hi * b.lo);
}

/* OpenCL takes a shift's count modulo the width. */
RQ_FUNCTION rq_wide rq_wide_shift_left(rq_wide a, long count, bool is_signed)
{
    return count >= 64 ? (rq_wide)(0, a.lo << count)
                       : (rq_wide)(a.lo << count, a.hi << count | a.lo >> 1 >> (63 - count));
}

RQ_FUNCTION rq_wide rq_wide_shift_right(rq_wide a, long count, bool is_signed)
{
    const ulong fill = rq_wide_is_negative(a, is_signed) ? ~0UL : 0, high = a.hi >> count | fill << 1 << (63 - count);
    return count >= 64 ? (rq_wide)(high, fill) : (rq_wide)(a.lo >> count | a.hi << 1 << (63 - count), high);
}

RQ_FUNCTION int rq_wide_length(rq_wide a)
{
    return (int)(a.hi ? 128 - clz(a.hi) : 64 - clz(a.lo));
}

/* Divides without signs, bit by bit, and leaves the remainder in `rest`. */
RQ_FUNCTION rq_wide rq_wide_long_division(rq_wide *rest, rq_wide divisor)
{
    rq_wide quotient = 0;
    for (int place = rq_wide_length(*rest) - rq_wide_length(divisor); place >= 0; place--) {
        const rq_wide part = rq_wide_shift_left(divisor, place, false);
        quotient = rq_wide_shift_left(quotient, 1, false);
        if (rq_wide_compare(part, *rest, false) <= 0) {
            *rest = rq_wide_subtract(*rest, part, false);
            quotient.lo |= 1;
        }
    }
    return quotient;
}

RQ_FUNCTION rq_wide rq_wide_divide(rq_wide a, rq_wide b, bool is_signed)
{
    rq_wide rest = rq_wide_magnitude(a, is_signed);
    return rq_wide_negate_if(rq_wide_long_division(&rest, rq_wide_magnitude(b, is_signed)),
                             rq_wide_is_negative(a ^ b, is_signed));
}

RQ_FUNCTION rq_wide rq_wide_remainder(rq_wide a, rq_wide b, bool is_signed)
{
    rq_wide rest = rq_wide_magnitude(a, is_signed);
    rq_wide_long_division(&rest, rq_wide_magnitude(b, is_signed));
    return rq_wide_negate_if(rest, rq_wide_is_negative(a, is_signed));
}

/* To round once, it converts the leading 64 bits, the last of which is set if any later one is. */
#define RQ_WIDE_CONVERSIONS(type)                                                                             \
    RQ_FUNCTION type rq_wide_to_##type(rq_wide a, bool is_signed)                                             \
    {                                                                                                         \
        const rq_wide size = rq_wide_magnitude(a, is_signed);                                                 \
        const int dropped = max(rq_wide_length(size) - 64, 0);                                                \
        const ulong leading =                                                                                 \
            rq_wide_shift_right(size, dropped, false).lo | (dropped > 0 && size.lo << (64 - dropped));        \
        const type rounded = ldexp((type)leading, dropped);                                                   \
        return rq_wide_is_negative(a, is_signed) ? -rounded : rounded;                                        \
    }                                                                                                         \
    RQ_FUNCTION rq_wide rq_wide_from_##type(type number)                                                      \
    {                                                                                                         \
        const type high = trunc(fabs(number) * 0x1p-64F);                                                     \
        return rq_wide_negate_if((rq_wide)((ulong)(fabs(number) - high * 0x1p64F), (ulong)high), number < 0); \
    }

RQ_WIDE_CONVERSIONS(float)
#ifndef RQ_LACKS_DOUBLE
RQ_WIDE_CONVERSIONS(double)
#endif

#endif
