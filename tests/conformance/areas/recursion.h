/* Functions that recurse, for kernels and for the tests that know their answers. None is a tail call. */
#ifndef RUNQ_CONFORMANCE_RECURSION_H
#define RUNQ_CONFORMANCE_RECURSION_H

#include <stdint.h>

// NOLINTBEGIN(misc-no-recursion)

/* Keeps eight words in each frame. */
static inline uint32_t descend(int64_t depth, uint32_t seed)
{
    volatile uint32_t kept[8];
    for (uint32_t k = 0; k < 8; k++) {
        kept[k] = seed + k * k;
    }
    if (depth == 0) {
        return seed;
    }
    const uint32_t below = descend(depth - 1, seed * 5 + 1);
    return below ^ kept[below % 8] << 3;
}

static inline uint32_t tock(int64_t depth, uint32_t seed);

static inline uint32_t tick(int64_t depth, uint32_t seed)
{
    const volatile uint32_t kept = seed;
    const uint32_t below = depth == 0 ? 1 : tock(depth - 1, seed + 3);
    return below * 7 + kept;
}

static inline uint32_t tock(int64_t depth, uint32_t seed)
{
    const volatile uint32_t kept = seed;
    const uint32_t below = depth == 0 ? 2 : tick(depth - 1, seed * 3);
    return below / 2 ^ kept;
}

static inline uint32_t arrive(int64_t depth, uint32_t seed)
{
    return seed + (uint32_t)depth;
}

static inline uint32_t hop(int64_t depth, uint32_t seed)
{
    uint32_t (*const volatile next)(int64_t, uint32_t) = depth == 0 ? arrive : hop;
    return next(depth - 1, seed + 1) / 2 ^ seed;
}

/* A second frame would reach past the end of a GPU's stack. */
static inline uint32_t sprawl(int64_t depth, uint32_t seed)
{
    volatile uint32_t kept[2500];
    for (uint32_t k = 0; k < 2500; k += 100) {
        kept[k] = seed + k;
    }
    const uint32_t below = depth == 0 ? seed : sprawl(depth - 1, seed + 1);
    return below + kept[(uint64_t)below % 25 * 100];
}

// NOLINTEND(misc-no-recursion)

#endif
