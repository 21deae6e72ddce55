/*
 * What a file of cases is written with.
 *
 * A case turns a seed, from -1000 to 1000, into a number. It is compiled as ordinary C, which says what the number is,
 * and into a kernel, which must give the same. So it must be free of undefined behaviour, and mean one thing to gcc and
 * clang. CASE or its kin starts a line, since that is how the build finds it.
 */
#ifndef RUNQ_TESTS_LANGUAGE_CASE_H
#define RUNQ_TESTS_LANGUAGE_CASE_H

#include <stdint.h>

#define CASE(name) CASE_GIVING(name, name(seed))

/* For what C leaves open and runq does not: `value`, an expression of the seed, takes the place of ordinary C's. */
#define CASE_GIVING(name, value)                  \
    static uint64_t name(int64_t seed);           \
    static uint64_t expected_##name(int64_t seed) \
    {                                             \
        return (uint64_t)(value);                 \
    }                                             \
    static uint64_t name(int64_t seed)

/*
 * A case that a whole block runs, with one item of the shared `tile` for each thread. Its file defines BLOCK_SIZE
 * first, and has no other kind of case.
 */
#define BLOCK_CASE(name)                                                \
    static uint64_t name(rq_block block, int64_t seed, uint64_t *tile); \
    EXPECT_OF_A_BLOCK(name)                                             \
    static uint64_t name(rq_block block, int64_t seed, uint64_t *tile)

static inline uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return (hash ^ hash >> 29) + 1;
}

typedef struct case_words {
    uint64_t words[20];
} case_words;

static inline uint64_t mix_words(case_words all)
{
    uint64_t hash = 0;
    for (int k = 0; k < 20; k++) {
        hash = mix(hash, all.words[k]);
    }
    return hash;
}

/* One number that depends on each of up to 20 integers. */
#define ALL(...) mix_words((case_words){{__VA_ARGS__}})

/* A number's representation. All NaNs have the same. */
static inline uint64_t bits(double x)
{
    const union {
        double real;
        uint64_t whole;
    } both = {x};
    return x == x ? both.whole : 1;
}

/* A number of modest size, without the last bits, in which math libraries differ. */
static inline int64_t roughly(double x)
{
    return (int64_t)(x * 64 + 1000000.37);
}

/* A number for the type of an expression. */
// clang-format off
#define TYPE_OF(...)                                                                                             \
    _Generic((__VA_ARGS__), _Bool: 1, char: 2, signed char: 3, unsigned char: 4, short: 5, unsigned short: 6,    \
             int: 7, unsigned: 8, long: 9, unsigned long: 10, long long: 11, unsigned long long: 12, float: 13,  \
             double: 14, float _Complex: 15, double _Complex: 16, char *: 17, const char *: 18, int *: 19,       \
             const int *: 20, void *: 21, const void *: 22, __int128: 23, unsigned __int128: 24, default: 0)
// clang-format on

#endif
