/* Maps the bits of any item to an unsigned key with the same order, so that one kernel compares all types of a width.
 */
#ifndef RUNQ_ALGORITHMS_KEYS_H
#define RUNQ_ALGORITHMS_KEYS_H

#include <runq/types.h>

/* An order on items of one type. Every NaN has the greatest key. */
typedef struct key_order {
    uint64_t magnitude;     /* All of an item's bits but the highest. */
    uint64_t infinity;      /* Any greater magnitude is a NaN. For integers, none is greater. */
    uint64_t flip;          /* The bits to invert in every item ... */
    uint64_t negative_flip; /* ... and those to invert again if its highest bit is set. */
} key_order;

/* A key with all of an item's bits set. */
static inline uint64_t greatest_key(key_order order)
{
    return 2 * order.magnitude + 1;
}

/* The least key that any item has. */
static inline uint64_t least_key(key_order order)
{
    return order.magnitude - order.infinity;
}

/* Whether an item is a NaN. */
static inline bool is_unordered(key_order order, uint64_t bits)
{
    return (bits & order.magnitude) > order.infinity;
}

/* Turns the magnitudes of negative floating-point numbers round, or back. It has no branch to mispredict. */
static inline uint64_t reflect(key_order order, uint64_t bits)
{
    return bits ^ (order.negative_flip & (0 - (uint64_t)(bits > order.magnitude)));
}

/* An item's key. */
static inline uint64_t key_of(key_order order, uint64_t bits)
{
    return is_unordered(order, bits) ? greatest_key(order) : reflect(order, bits) ^ order.flip;
}

/* The item that has a key. For a NaN's key, it is some quiet NaN. */
static inline uint64_t item_of(key_order order, uint64_t key)
{
    return reflect(order, key ^ order.flip);
}

#endif
