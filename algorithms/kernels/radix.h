/* What the radix sort's kernels share with their caller. */
#ifndef RUNQ_ALGORITHMS_RADIX_H
#define RUNQ_ALGORITHMS_RADIX_H

#include "keys.h"
#include "tile.h"

/* A pass sorts by a digit of one byte. A wide block ranks its tile by half a digit at a time. */
enum {
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    HALF_DIGIT_BITS = DIGIT_BITS / 2,
    HALF_DIGITS = 1 << HALF_DIGIT_BITS,
    RANK_ROW = HALF_DIGITS + 2, /* The counters that one thread scans, padded to start in a bank of their own. */
    RANK_COUNTERS = WIDE_THREADS * RANK_ROW
};

/* One pass. */
typedef struct radix_pass {
    tiling tiles;
    key_order order;
    int32_t item_size;
    int32_t shift; /* The bits of a key that lie below the digit. */
} radix_pass;

#endif
