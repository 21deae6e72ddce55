/* Bit-fields, for frontend/opencl/bit_fields.c. They go byte by byte, so that no other member is written. Part of
 * device.h. */
#ifndef RUNQ_OPENCL_DEVICE_BIT_FIELDS_H
#define RUNQ_OPENCL_DEVICE_BIT_FIELDS_H

#include "wide.h"

typedef struct rq_field {
    uchar *bytes;
    int first, width; /* In bits, and the first is below 8. */
    bool is_signed, is_volatile;
} rq_field;

RQ_FUNCTION rq_field rq_field_at(const volatile void *whole, ulong bit, int width, bool is_signed, bool is_volatile)
{
    const rq_field field = {(uchar *)whole + bit / 8, bit % 8, width, is_signed, is_volatile};
    return field;
}

/* The value of a field that holds the low bits of this word. */
RQ_FUNCTION ulong rq_field_value(rq_field field, ulong bits)
{
    const int spare = 64 - field.width;
    return field.is_signed ? (ulong)((long)(bits << spare) >> spare) : bits << spare >> spare;
}

RQ_FUNCTION uchar rq_field_byte(rq_field field, int k)
{
    return field.is_volatile ? ((volatile uchar *)field.bytes)[k] : field.bytes[k];
}

RQ_FUNCTION ulong rq_read_field(rq_field field)
{
    ulong bits = rq_field_byte(field, 0) >> field.first;
    for (int k = 1; 8 * k < field.first + field.width; k++) {
        bits |= (ulong)rq_field_byte(field, k) << (8 * k - field.first);
    }
    return rq_field_value(field, bits);
}

/* Returns the value that the field then has. */
RQ_FUNCTION ulong rq_write_field(rq_field field, ulong bits)
{
    const ulong mask = ~0UL >> (64 - field.width);
    for (int k = 0; 8 * k < field.first + field.width; k++) {
        const uchar part = k == 0 ? bits << field.first : bits >> (8 * k - field.first);
        const uchar own = k == 0 ? mask << field.first : mask >> (8 * k - field.first);
        const uchar byte = (rq_field_byte(field, k) & ~own) | (part & own);
        if (field.is_volatile) {
            ((volatile uchar *)field.bytes)[k] = byte;
        } else {
            field.bytes[k] = byte;
        }
    }
    return rq_field_value(field, bits);
}

/* ---- Those of a wide type, which may have two halves ---- */

RQ_FUNCTION rq_field rq_half_of_field(rq_field field, bool is_high)
{
    field.bytes += is_high ? 8 : 0;
    field.width = is_high ? field.width - 64 : min(field.width, 64);
    return field;
}

RQ_FUNCTION rq_wide rq_read_wide_field(rq_field field)
{
    const ulong low = rq_read_field(rq_half_of_field(field, false));
    return field.width > 64 ? (rq_wide)(low, rq_read_field(rq_half_of_field(field, true)))
                            : rq_widen(low, field.is_signed);
}

RQ_FUNCTION rq_wide rq_write_wide_field(rq_field field, rq_wide bits)
{
    const ulong low = rq_write_field(rq_half_of_field(field, false), bits.lo);
    return field.width > 64 ? (rq_wide)(low, rq_write_field(rq_half_of_field(field, true), bits.hi))
                            : rq_widen(low, field.is_signed);
}

#endif
