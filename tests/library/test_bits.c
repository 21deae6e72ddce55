/* The bit built-ins against the compiler's own, and against loops over the bits where gcc has none. */
#include "reference.h"

#include "library/bits.h"

/* First the ends of each width, then patterns with runs of equal bits at both ends. */
static uint64_t pattern(int round)
{
    static const uint64_t ends[] = {0, 1, INT32_MAX, 1UL << 31, UINT32_MAX, INT64_MAX, 1UL << 63, UINT64_MAX};
    if (round < (int)COUNT(ends)) {
        return ends[round];
    }
    uint64_t bits = random_bits();
    bits >>= random_between(0, 63);
    bits <<= random_between(0, 63);
    return round % 2 ? bits : ~bits;
}

#define assert_as_built_in(name, type, x) assert_int_equal(rq_gnu_##name((type)(x)), __builtin_##name((type)(x)))

#define assert_counts(type, suffix, x)                    \
    assert_as_built_in(ffs##suffix, type, x);             \
    assert_as_built_in(clrsb##suffix, type, x);           \
    assert_as_built_in(parity##suffix, unsigned type, x); \
    assert_int_equal(ffs##suffix((type)(x)), __builtin_ffs##suffix((type)(x)))

static void counts_match_the_compilers(void **state)
{
    (void)state;
    for (int round = 0; round < 20000; round++) {
        const uint64_t x = pattern(round);
        assert_counts(int, , x);
        assert_counts(long, l, x);
        assert_counts(long long, ll, x);
    }
}

static void bytes_are_swapped(void **state)
{
    (void)state;
    for (int round = 0; round < 20000; round++) {
        const uint64_t x = pattern(round), high = random_bits();
        assert_as_built_in(bswap16, uint16_t, x);
        assert_as_built_in(bswap32, uint32_t, x);
        assert_as_built_in(bswap64, uint64_t, x);

        const unsigned __int128 swapped = rq_gnu_bswap128((unsigned __int128)high << 64 | x);
        assert_int_equal((uint64_t)swapped, __builtin_bswap64(high));
        assert_int_equal((uint64_t)(swapped >> 64), __builtin_bswap64(x));
    }
}

/* Bit k of `x` goes to bit (first + step * k) modulo the width. */
static uint64_t moved(uint64_t x, uint64_t width, uint64_t first, int step)
{
    uint64_t result = 0;
    for (uint64_t k = 0; k < width; k++) {
        result |= (x >> k & 1) << (first + (uint64_t)step * k) % width;
    }
    return result;
}

#define assert_moves(type, width, x, count)                                                          \
    assert_int_equal(rq_gnu_bitreverse##width((type)(x)), moved(x, width, width - 1, -1));           \
    assert_int_equal(rq_gnu_rotateleft##width((type)(x), (type)(count)), moved(x, width, count, 1)); \
    assert_int_equal(rq_gnu_rotateright##width((type)(x), (type)(count)), moved(x, width, -(count), 1))

static void bits_are_reversed_and_rotated(void **state)
{
    (void)state;
    for (int round = 0; round < 5000; round++) {
        const uint64_t x = pattern(round), count = (uint64_t)random_between(-130, 130);
        assert_moves(uint8_t, 8, x, count);
        assert_moves(uint16_t, 16, x, count);
        assert_moves(uint32_t, 32, x, count);
        assert_moves(uint64_t, 64, x, count);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_match_the_compilers),
        cmocka_unit_test(bytes_are_swapped),
        cmocka_unit_test(bits_are_reversed_and_rotated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
