/* `a > b ? a - b : 0` is valid C even where a - b would overflow. Some optimisers subtract first and compare after. */
#define AREA "language"
#include "conformance.h"

#include "differences.h"
#include "differences.rq.h"

#include <inttypes.h>

/* Enough iterations to fill a CPU's vectors and a GPU's unrolled loop. */
enum {
    ITERATIONS = 700,
    ITEMS = ITERATIONS * SPELLING_COUNT
};

#define SPELL(S, name, ...) #__VA_ARGS__,
static const char *const spellings[] = {SPELLINGS(SPELL, )};

#define TEST_WIDTH(S)                                                                                                \
    TEST(an_overflow_of_##S##_bits_that_is_not_taken_does_no_harm)                                                   \
    {                                                                                                                \
        const int##S##_t least = INT##S##_MIN, most = INT##S##_MAX;                                                  \
        const struct {                                                                                               \
            int##S##_t a, b, excess;                                                                                 \
        } cases[] = {                                                                                                \
            {least, 1, 0}, {least, most, 0}, {-2, most, 0}, {most, 0, most}, {5, -3, 8}, {3, 5, 0}, {4, 4, 0}};      \
        int##S##_t *a = host_array(int##S##_t, ITEMS), *b = host_array(int##S##_t, ITEMS);                           \
        int##S##_t *out = device_array(int##S##_t, ITEMS);                                                           \
        for (size_t k = 0; k < ITEMS; k++) {                                                                         \
            a[k] = cases[k % COUNT(cases)].a;                                                                        \
            b[k] = cases[k % COUNT(cases)].b;                                                                        \
        }                                                                                                            \
        assert_ok(                                                                                                   \
            excess_##S##_launch(queue, rq_range1(ITERATIONS), ITERATIONS, upload(a, ITEMS), upload(b, ITEMS), out)); \
        const int##S##_t *got = download(out, ITEMS);                                                                \
        for (size_t k = 0; k < ITEMS; k++) {                                                                         \
            expect(got[k] == cases[k % COUNT(cases)].excess,                                                         \
                   "with a = %" PRId##S " and b = %" PRId##S ", `%s` gives %" PRId##S, a[k], b[k],                   \
                   spellings[k / ITERATIONS], got[k]);                                                               \
        }                                                                                                            \
    }

TEST_WIDTH(32)
TEST_WIDTH(64)

TEST(an_overflow_that_is_not_taken_does_no_harm_in_a_vector)
{
    int32_t *a = host_array(int32_t, ITERATIONS), *b = host_array(int32_t, ITERATIONS);
    int32_t *out = device_array(int32_t, ITERATIONS);
    for (int32_t i = 0; i < ITERATIONS; i++) {
        a[i] = i % 2 ? INT32_MIN : 3 * i;
        b[i] = i;
    }
    assert_ok(excess_alone_launch(queue, rq_range1(ITERATIONS), upload(a, ITERATIONS), upload(b, ITERATIONS), out));
    const int32_t *got = download(out, ITERATIONS);
    for (int32_t i = 0; i < ITERATIONS; i++) {
        assert_int_equal(got[i], i % 2 ? 0 : 2 * i);
    }
}
