/* What the tests of the portable library share: glibc's functions to compare with, and seeded inputs. */
#ifndef RUNQ_TESTS_LIBRARY_REFERENCE_H
#define RUNQ_TESTS_LIBRARY_REFERENCE_H

#include "support.h"

#include <dlfcn.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static inline void *glibc_function(const char *name)
{
    void *function = dlsym(RTLD_DEFAULT, name);
    assert_non_null(function);
    return function;
}

/* glibc's function of the same name and type as one of the library's. */
#define GLIBC(name) ((__typeof__(&name))glibc_function(#name))

static inline uint64_t random_bits(void)
{
    static uint64_t state = 0x2545F4914F6CDD1D;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

static inline int random_between(int lowest, int highest)
{
    return lowest + (int)(random_bits() % (uint64_t)(highest - lowest + 1));
}

/* A number of either sign whose leading bit is worth from 2^lowest to 2^highest. */
static inline double random_number(int lowest, int highest)
{
    const double fraction = 1 + (double)(random_bits() >> 12) * 0x1p-52;
    return __builtin_ldexp(random_between(0, 1) ? fraction : -fraction, random_between(lowest, highest));
}

#endif
