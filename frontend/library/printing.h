/*
 * puts and putchar, and rq_print: a printf that does its own formatting, for the calls that a device's would get wrong.
 * ../formats.h says which those are. It writes what glibc does in the C locale, but wide characters become UTF-8.
 */
#ifndef RUNQ_LIBRARY_PRINTING_H
#define RUNQ_LIBRARY_PRINTING_H

#include "printing_doubles.h"
#include "string.h"

static inline int puts(const char *line)
{
    printf("%s\n", line);
    return (int)strlen(line) + 1;
}

static inline int putchar(int byte)
{
    printf("%c", (unsigned char)byte);
    return (unsigned char)byte;
}

/* These three turn an argument into one of rq_print's. */
static inline uint64_t rq_print_integer(long value)
{
    return (uint64_t)value;
}

static inline uint64_t rq_print_double(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t rq_print_pointer(const void *value)
{
    return (uintptr_t)value;
}

static inline void rq_emit_integer(rq_printer *out, const rq_conversion *conversion, uint64_t value)
{
    const uint64_t mask = ~0UL >> (64 - conversion->bits);
    const _Bool is_signed = rq_is_among(conversion->letter, "di"), negative = is_signed && (value & mask) > mask / 2;
    const uint64_t magnitude = (negative ? -value : value) & mask;
    const long digits = conversion->precision < 0 ? 1 : conversion->precision;
    const unsigned base = conversion->letter == 'o' ? 8 : rq_is_among(conversion->letter, "xX") ? 16 : 10;
    const _Bool marks_octal = conversion->alternate && base == 8;

    if (is_signed) {
        rq_emit_sign(out, conversion, negative);
    } else if (marks_octal) {
        rq_emit(out, '0');
    } else if (conversion->alternate && base == 16 && magnitude != 0) {
        rq_emit_text(out, "0x");
    }
    rq_emit_repeated(out, '0', out->zeros);
    rq_emit_digits(out, magnitude, base, digits - marks_octal);
}

static inline void rq_emit_address(rq_printer *out, const rq_conversion *conversion, uint64_t address)
{
    if (address == 0) {
        rq_emit_text(out, "(nil)");
    } else {
        rq_emit_sign(out, conversion, 0);
        rq_emit_text(out, "0x");
        rq_emit_repeated(out, '0', out->zeros);
        rq_emit_digits(out, address, 16, conversion->precision);
    }
}

/* Emits a byte, or a wide character as UTF-8, if all of it fits in `room`. Returns its size. */
static inline int rq_emit_character(rq_printer *out, uint32_t code, _Bool wide, long room)
{
    const int more = wide ? (code >= 0x80) + (code >= 0x800) + (code >= 0x10000) : 0;

    if (more < room) {
        rq_emit(out, (unsigned char)(code >> 6 * more | (more > 0 ? 0xFF80U >> more : 0)));
        for (int k = more - 1; k >= 0; k--) {
            rq_emit(out, (int)(0x80 | (code >> 6 * k & 0x3F)));
        }
    }
    return more + 1;
}

/* With a precision, the array need not end in a zero. */
static inline void rq_emit_string(rq_printer *out, const rq_conversion *conversion, const void *string)
{
    const _Bool wide = rq_prints_wide(conversion);
    long room = conversion->precision < 0 ? 0x7FFFFFFFFFFFFFFF : conversion->precision;

    if (!string) {
        rq_emit_text(out, room >= 6 ? "(null)" : "");
        return;
    }
    for (size_t k = 0; room > 0; k++) {
        const uint32_t code = wide ? ((const uint32_t *)string)[k] : ((const unsigned char *)string)[k];
        if (code == 0) {
            return;
        }
        room -= rq_emit_character(out, code, wide, room);
    }
}

static RQ_OUT_OF_LINE void rq_emit_value(rq_printer *out, const rq_conversion *conversion, uint64_t value)
{
    out->capitals = conversion->letter < 'a';
    if (rq_prints_integer(conversion)) {
        rq_emit_integer(out, conversion, value);
    } else if (rq_prints_floating(conversion)) {
        rq_emit_double(out, conversion, value);
    } else if (conversion->letter == 'p') {
        rq_emit_address(out, conversion, value);
    } else if (conversion->letter == 'c') {
        rq_emit_character(out, (uint32_t)value, rq_prints_wide(conversion), 4);
    } else {
        rq_emit_string(out, conversion, (const void *)(uintptr_t)value); /* NOLINT(performance-no-int-to-ptr) */
    }
    out->capitals = 0;
}

static inline _Bool rq_pads_with_zeros(const rq_conversion *conversion, uint64_t value)
{
    if (!conversion->zeros || conversion->left) {
        return 0;
    }
    if (rq_prints_floating(conversion)) {
        return rq_bits_are_finite(value);
    }
    return conversion->precision < 0 && (rq_prints_integer(conversion) || (conversion->letter == 'p' && value != 0));
}

static inline long rq_measure_value(rq_printer *out, const rq_conversion *conversion, uint64_t value)
{
    const long start = out->count;

    out->measuring = 1;
    out->zeros = 0;
    rq_emit_value(out, conversion, value);
    out->measuring = 0;

    const long size = out->count - start;
    out->count = start;
    return size;
}

static inline void rq_emit_field(rq_printer *out, const rq_conversion *conversion, uint64_t value)
{
    const long spare = conversion->width > 0 ? conversion->width - rq_measure_value(out, conversion, value) : 0;

    out->zeros = spare > 0 && rq_pads_with_zeros(conversion, value) ? spare : 0;
    rq_emit_repeated(out, ' ', conversion->left ? 0 : spare - out->zeros);
    rq_emit_value(out, conversion, value);
    rq_emit_repeated(out, ' ', conversion->left ? spare : 0);
}

/* Returns false if it is no conversion that kernels have, or lacks an argument. */
static inline _Bool rq_emit_conversion(rq_printer *out, rq_conversion *conversion, const uint64_t *arguments, int count)
{
    if (!conversion->valid || rq_last_argument(conversion) >= count) {
        return 0;
    }
    if (conversion->width_argument >= 0) {
        const int width = (int)arguments[conversion->width_argument];
        conversion->left |= width < 0;
        conversion->width = labs(width);
    }
    if (conversion->precision_argument >= 0) {
        conversion->precision = (int)arguments[conversion->precision_argument];
    }
    rq_emit_field(out, conversion, arguments[conversion->argument]);
    return 1;
}

/* Returns the number of bytes. From a conversion that it cannot make, it prints the format as it is and returns -1. */
static RQ_OUT_OF_LINE int rq_print(const char *format, const uint64_t *arguments, int count)
{
    rq_printer out = {0};
    int next_argument = 0;

    while (*format != 0) {
        if (format[0] != '%' || format[1] == '%') {
            rq_emit(&out, *format);
            format += *format == '%' ? 2 : 1;
            continue;
        }
        rq_conversion conversion = rq_read_conversion(format, &next_argument);
        if (!rq_emit_conversion(&out, &conversion, arguments, count)) {
            break;
        }
        format = conversion.end;
    }
    rq_emit_text(&out, format);
    rq_flush_printer(&out);
    return *format == 0 && out.count <= 0x7FFFFFFF ? (int)out.count : -1;
}

#endif
