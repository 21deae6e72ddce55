/* Reductions and scans. Six pairs of kernels serve the eighteen pairs of a type and an operation. */
#include <runq/kernel.h>

#include "keys.h"
#include "tile.h"

enum {
    FOLD_LANES = 16
};

/* Sums. Signed integers wrap just as unsigned ones do. */
#define COMBINE(a, b) ((a) + (b))
#define BLOCK_FOLD rq_block_sum
#define IDENTITY(order) ((void)(order), (ITEM)0)
#define ENCODE(order, item) ((void)(order), (item))
#define DECODE(order, value) ((void)(order), (value))

#define ITEM uint32_t
#define NAME(name) name##_sum_32
#include "scan_tiles.h"

#define ITEM uint64_t
#define NAME(name) name##_sum_64
#include "scan_tiles.h"

#define ITEM float
#define NAME(name) name##_sum_f32
#include "scan_tiles.h"

#define ITEM double
#define NAME(name) name##_sum_f64
#include "scan_tiles.h"

#undef COMBINE
#undef BLOCK_FOLD
#undef IDENTITY
#undef ENCODE
#undef DECODE

/* Minima and maxima: both are the item with the greatest key, in a falling or a rising order. */
#define COMBINE(a, b) ((a) > (b) ? (a) : (b))
#define BLOCK_FOLD rq_block_max
#define IDENTITY(order) ((ITEM)least_key(order))
#define ENCODE(order, item) ((ITEM)key_of(order, item))
#define DECODE(order, value) ((ITEM)item_of(order, value))

#define ITEM uint32_t
#define NAME(name) name##_extreme_32
#include "scan_tiles.h"

#define ITEM uint64_t
#define NAME(name) name##_extreme_64
#include "scan_tiles.h"
