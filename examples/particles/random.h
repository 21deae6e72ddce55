/* Random numbers in ordinary C. Nothing here knows of runq, and a kernel includes it as any other code would. */
#ifndef PARTICLES_RANDOM_H
#define PARTICLES_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct generator {
    uint64_t state;
} generator;

/* Makes each bit depend on all the others, with the constants of Steele, Lea and Flood's SplitMix64. */
static inline uint64_t scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* Each seed starts a sequence of its own. */
static inline generator seeded(uint64_t seed)
{
    return (generator){scramble(seed)};
}

/* Above 0, and at most 1. */
static inline double uniform(generator *source)
{
    source->state += 0x9e3779b97f4a7c15;
    return (double)((scramble(source->state) >> 11) + 1) * 0x1p-53;
}

/* With a mean of 0 and a variance of 1, by Box and Muller's method. */
static inline double normal(generator *source)
{
    const double radius = sqrt(-2 * log(uniform(source)));
    return radius * cos(2 * acos(-1.0) * uniform(source));
}

#endif
