#define AREA "atomics"
#include "common.h"

#include "atomics.rq.h"

#include <float.h>
#include <math.h>

/* Runs all operations from n threads on `at`, in global or local memory, and returns the old values. */
static const places *contend(places *at, const places *operands, rq_index n, bool locally)
{
    places *target = upload(at, 1), *old = device_array(places, n);
    if (locally) {
        assert_ok(contend_locally_launch(queue, rq_blocks(1, (int32_t)n), target, upload(operands, n), old, 1));
    } else {
        assert_ok(contend_launch(queue, rq_range1(n), target, upload(operands, n), old));
    }
    assert_ok(rq_copy(queue, at, target, sizeof *at));
    return download(old, n);
}

/* What the operations of one type left, as doubles: values[operation][n] is the last, and the others are old ones. */
static void assert_contention(double *const values[OPERATIONS], rq_index n, const char *type)
{
    assert_permutation(values[ADDED], n + 1, 0, text("rq_atomic_add on %s", type));
    assert_permutation(values[EXCHANGED], n + 1, 0, text("rq_atomic_exchange on %s", type));
    expect(values[ADDED][n] == (double)n && values[LEAST][n] == 1 && values[MOST][n] == (double)n,
           "on %s: the sum is %g, the least %g and the most %g", type, values[ADDED][n], values[LEAST][n],
           values[MOST][n]);
    rq_index winners = 0;
    for (rq_index i = 0; i < n; i++) {
        winners += values[COMPARED][i] == (double)(i + 1);
    }
    expect(winners == 1 && values[COMPARED][n] == 0, "on %s: %" PRId64 " comparisons succeeded", type, winners);
}

/* Thread i adds 1, and gives i + 1 to the rest. Only one comparison can succeed, and it stores 0. */
static void assert_atomic(rq_index n, bool locally)
{
    const rq_index winner = n / 2;
    places at = {0}, *operands = host_array(places, n);
#define PREPARE(S, type)                                                                       \
    at.S[LEAST] = (type)(n + 1);                                                               \
    at.S[COMPARED] = (type)(winner + 1);                                                       \
    for (rq_index i = 0; i < n; i++) {                                                         \
        operands[i].S[ADDED] = 1;                                                              \
        operands[i].S[LEAST] = operands[i].S[MOST] = operands[i].S[EXCHANGED] = (type)(i + 1); \
    }
    ATOMIC_TYPES(PREPARE)
    const places *old = contend(&at, operands, n, locally);

    double *values[OPERATIONS];
    for (int operation = 0; operation < OPERATIONS; operation++) {
        values[operation] = host_array(double, n + 1);
    }
#define VERIFY(S, type)                                                        \
    for (int operation = 0; operation < OPERATIONS; operation++) {             \
        for (rq_index i = 0; i <= n; i++) {                                    \
            values[operation][i] = (double)(i < n ? old[i] : at).S[operation]; \
        }                                                                      \
    }                                                                          \
    assert_contention(values, n, #type);
    ATOMIC_TYPES(VERIFY)
}

TEST(atomics_in_global_memory_hold_across_the_device)
{
    assert_atomic(1, false);
    assert_atomic(1000, false);
    assert_atomic(quick ? 5000 : 50021, false);
}

TEST(atomics_in_local_memory_hold_across_the_block)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        assert_atomic(grid_for(&contend_locally_kernel, 1, *size).threads_per_block, true);
    }
}

/* Applies each operation once, with the operand `b` to a place that holds `a`. */
#define APPLY_ONCE(S, a, b, locally)                \
    places at = {.S = {a, a, a, a, a}};             \
    const places operands = {.S = {b, b, b, b, b}}; \
    const places *old = contend(&at, &operands, 1, locally)

#define ASSERT_INTEGER_RULES(S, a, b, sum, locally)                                            \
    do {                                                                                       \
        APPLY_ONCE(S, a, b, locally);                                                          \
        const places before = {.S = {a, a, a, a, a}};                                          \
        const places after = {.S = {sum, (a) < (b) ? (a) : (b), (a) < (b) ? (b) : (a), b, a}}; \
        assert_memory_equal(old->S, before.S, sizeof before.S);                                \
        assert_memory_equal(at.S, after.S, sizeof after.S);                                    \
    } while (0)

TEST(integer_atomics_know_their_sign_and_width)
{
    for (int locally = 0; locally < 2; locally++) {
        ASSERT_INTEGER_RULES(i32, 5, -7, -2, locally);
        ASSERT_INTEGER_RULES(i32, INT32_MAX, 1, INT32_MIN, locally);
        ASSERT_INTEGER_RULES(u32, 5U, UINT32_MAX, 4, locally);
        ASSERT_INTEGER_RULES(i64, -0x100000000, 0x300000000, 0x200000000, locally);
        ASSERT_INTEGER_RULES(i64, 0xffffffff, 1, 0x100000000, locally);
        ASSERT_INTEGER_RULES(u64, 0x8000000000000001, 0x100000001U, 0x8000000100000002, locally);
    }
}

#define ASSERT_FLOAT_RULES(S, a, b, least, most, locally) \
    do {                                                  \
        APPLY_ONCE(S, a, b, locally);                     \
        assert_same(old->S[LEAST], a);                    \
        assert_same(old->S[MOST], a);                     \
        assert_same(at.S[ADDED], (a) + (b));              \
        assert_same(at.S[LEAST], least);                  \
        assert_same(at.S[MOST], most);                    \
        assert_same(at.S[EXCHANGED], b);                  \
    } while (0)

TEST(floating_point_atomics_order_values_as_reducers_do)
{
    /* Two values, then the least and the most. */
    static const float cases[][4] = {{-1, -2, -2, -1},
                                     {0x1p-149F, 0x1p-140F, 0x1p-149F, 0x1p-140F},
                                     {-2, -1, -2, -1},
                                     {1.5F, -3, -3, 1.5F},
                                     {-3, 1.5F, -3, 1.5F},
                                     {0.0F, -0.0F, -0.0F, 0},
                                     {-0.0F, 0.0F, -0.0F, 0},
                                     {1, NAN, NAN, NAN},
                                     {NAN, 1, NAN, NAN},
                                     {-NAN, -1, NAN, NAN},
                                     {INFINITY, -FLT_MAX, -FLT_MAX, INFINITY}};
    for (size_t k = 0; k < 2 * COUNT(cases); k++) {
        const float *row = cases[k / 2];
        ASSERT_FLOAT_RULES(f32, row[0], row[1], row[2], row[3], k % 2);
        ASSERT_FLOAT_RULES(f64, row[0], row[1], row[2], row[3], k % 2);
    }
}

TEST(atomics_count_a_large_range_in_device_and_unified_memory)
{
    const rq_index n = large_size() / 21000 * 7000;
    for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind += RQ_MEMORY_UNIFIED) {
        long long *down = zeroed(kind, 7 * sizeof *down);
        unsigned long long *up = zeroed(kind, 7 * sizeof *up);
        double *compared = zeroed(kind, sizeof *compared);
        assert_ok(count_in_bins_launch(queue, rq_range1(n), down, up, compared));
        assert_line(download(down, 7), 7, -n / 7, 0);
        assert_line(download(up, 7), 7, n / 7 << 32, 0);
        assert_same(*(double *)download(compared, 1), (double)n / 1000);
    }
}

static void assert_bits_change(rq_memory_kind kind, bool locally)
{
    const int32_t narrow_start[] = {INT32_MIN, -1, 5};
    const uint64_t wide_start[] = {1ULL << 63, UINT64_MAX, 5};
    int32_t *narrow = copy_to(kind, narrow_start, sizeof narrow_start), narrow_wanted[] = {-1, INT32_MIN, 5};
    uint64_t *wide = copy_to(kind, wide_start, sizeof wide_start);
    uint64_t wide_wanted[] = {1ULL << 63 | INT32_MAX, UINT64_MAX << 31, 5};
    for (rq_index i = 0; i < BIT_CHANGES; i++) {
        narrow_wanted[2] ^= (int32_t)(i + 1) << 6 | 1;
        wide_wanted[2] ^= (uint64_t)(i + 1) << 22 | 1;
    }
    int64_t firsts = 0;
    assert_ok(locally ? change_bits_locally_launch(queue, rq_blocks(1, 100), narrow, wide, &firsts)
                      : change_bits_launch(queue, rq_range1(BIT_CHANGES), narrow, wide, &firsts));
    assert_int_equal(firsts, 4 * 31);
    assert_memory_equal(download(narrow, 3), narrow_wanted, sizeof narrow_wanted);
    assert_memory_equal(download(wide, 3), wide_wanted, sizeof wide_wanted);
}

TEST(bits_are_set_cleared_and_flipped_atomically)
{
    FOR_EACH_KIND(kind)
    {
        assert_bits_change(kind, false);
    }
    assert_bits_change(RQ_MEMORY_DEVICE, true);
}

TEST(a_fence_shows_earlier_stores_to_whoever_sees_a_later_atomic)
{
    const rq_index size = 16, groups = large_size() / size;
    int64_t *sums = device_array(int64_t, groups);
    assert_ok(add_when_last_launch(queue, rq_range1(groups * size), groups, size, device_array(int64_t, groups * size),
                                   device_array(int64_t, groups), sums));
    assert_line(download(sums, groups), groups, groups * triangle(size), size);
}
