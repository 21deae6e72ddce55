/* Gathers the bytes of one rq_print, so that a line reaches the device's printf whole and threads do not mix theirs. */
#ifndef RUNQ_LIBRARY_PRINTER_H
#define RUNQ_LIBRARY_PRINTER_H

#include "conversions.h"

#define RQ_OUT_OF_LINE __attribute__((noinline, unused))
#define RQ_PRINTER_ROOM 512

typedef struct rq_printer {
    long count;      /* Of all the bytes so far. */
    long zeros;      /* How many pad the number in hand, after its sign and its 0x. */
    int used;        /* Of `pending`. */
    _Bool measuring; /* Bytes are only counted. */
    _Bool capitals;  /* Small letters become capitals. */
    char pending[RQ_PRINTER_ROOM + 1];
} rq_printer;

static inline void rq_flush_printer(rq_printer *out)
{
    out->pending[out->used] = 0;
    out->used = 0;
    printf("%s", out->pending);
}

static RQ_OUT_OF_LINE void rq_emit(rq_printer *out, int byte)
{
    out->count++;
    if (out->measuring) {
        return;
    }
    if (out->used == RQ_PRINTER_ROOM || byte == 0) {
        rq_flush_printer(out);
    }
    if (byte == 0) {
        printf("%c", 0);
    } else {
        out->pending[out->used++] = (char)(out->capitals && byte >= 'a' ? byte - 'a' + 'A' : byte);
    }
}

static inline void rq_emit_repeated(rq_printer *out, int byte, long count)
{
    for (long k = 0; k < count; k++) {
        rq_emit(out, byte);
    }
}

static inline void rq_emit_text(rq_printer *out, const char *text)
{
    for (; *text != 0; text++) {
        rq_emit(out, *text);
    }
}

/* Zeros come first, to make `least` digits. The number 0 has no digit of its own. */
static RQ_OUT_OF_LINE void rq_emit_digits(rq_printer *out, uint64_t number, unsigned base, long least)
{
    char digits[22];
    int count = 0;

    for (; number != 0; number /= base) {
        digits[count++] = "0123456789abcdef"[number % base];
    }
    rq_emit_repeated(out, '0', least - count);
    while (count > 0) {
        rq_emit(out, digits[--count]);
    }
}

static inline void rq_emit_sign(rq_printer *out, const rq_conversion *conversion, _Bool negative)
{
    if (negative) {
        rq_emit(out, '-');
    } else if (conversion->plus || conversion->space) {
        rq_emit(out, conversion->plus ? '+' : ' ');
    }
}

#endif
