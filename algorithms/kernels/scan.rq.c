/* Reductions and scans. Six sets of kernels serve the eighteen pairs of a type and an operation. */
#include <runq/kernel.h>

#include "keys.h"
#include "tile.h"

enum {
    FOLD_LANES = 16,            /* The values that a fold keeps side by side. Their square is WIDE_THREADS. */
    FOLD_STEP = 4 * FOLD_LANES, /* The items that one thread's rounded sum takes at a time ... */
    SERIAL_RUN = 8,             /* ... and its rounded scan. */
    SERIAL_RADIX = 16           /* The totals that make the next greater one. */
};

/* Sums. Signed integers wrap just as unsigned ones do. The identity is -0.0, since adding +0.0 to -0.0 gives +0.0. */
#define COMBINE(a, b) ((a) + (b))
#define IDENTITY(order) ((void)(order), -(ITEM)0)
#define OF_NO_ITEMS(order) ((ITEM)0)
#define ENCODE(order, item) ((void)(order), (item))
#define DECODE(order, value) ((void)(order), (value))
#define ROUNDS false

#define ITEM uint32_t
#define NAME(name) name##_sum_32
#include "scan_tiles.h"

#define ITEM uint64_t
#define NAME(name) name##_sum_64
#include "scan_tiles.h"

#undef ROUNDS
#define ROUNDS true

#define ITEM float
#define NAME(name) name##_sum_f32
#include "scan_tiles.h"

#define ITEM double
#define NAME(name) name##_sum_f64
#include "scan_tiles.h"

#undef COMBINE
#undef ROUNDS
#undef IDENTITY
#undef OF_NO_ITEMS
#undef ENCODE
#undef DECODE

/* Minima and maxima: both are the item with the greatest key, in a falling or a rising order. */
#define COMBINE(a, b) ((a) > (b) ? (a) : (b))
#define ROUNDS false
#define IDENTITY(order) ((ITEM)least_key(order))
#define OF_NO_ITEMS(order) DECODE(order, IDENTITY(order))
#define ENCODE(order, item) ((ITEM)key_of(order, item))
#define DECODE(order, value) ((ITEM)item_of(order, value))

#define ITEM uint32_t
#define NAME(name) name##_extreme_32
#include "scan_tiles.h"

#define ITEM uint64_t
#define NAME(name) name##_extreme_64
#include "scan_tiles.h"
