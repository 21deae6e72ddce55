/* Random data as a function of the index, so that kernels make it in parallel and the host can predict results. */
#ifndef RUNQ_BENCH_DATA_H
#define RUNQ_BENCH_DATA_H

#include <stdint.h>

/* bench_value repeats after this many items, a prime, so the host can sum any number of them in a moment. */
#define BENCH_PERIOD 1000003

/* The seeds of a row's two inputs, and of its lists' lengths or indices. */
enum {
    BENCH_SEED_X = 1,
    BENCH_SEED_Y = 2,
    BENCH_SEED_LISTS = 3
};

/* 64 random bits: SplitMix64's output for the i-th state of a sequence. */
static inline uint64_t bench_random(uint64_t seed, int64_t i)
{
    uint64_t bits = ((seed << 48) + (uint64_t)i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

/* A random number from 1 up to 2. None is near zero, so a sum that drops or repeats one item is visibly wrong. */
static inline double bench_value(uint64_t seed, int64_t i)
{
    return 1.0 + (double)(int64_t)(bench_random(seed, i % BENCH_PERIOD) >> 12) / 4503599627370496.0;
}

#endif
