/* The rounding of floating-point sums. */
#include "cases.h"

#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>

/* The error allowed in a sum of positive terms, in epsilons of it: 32 roundings. A plain loop loses thousands. */
#define TOLERANCE 16

static long double epsilon_of(const number_type *type)
{
    return type->size == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
}

static void expect_near(const number_type *type, uint64_t bits, long double wanted, rq_index terms)
{
    const long double got = type->value(bits);
    if (!(fabsl(got - wanted) <= TOLERANCE * epsilon_of(type) * wanted)) {
        fail_at(__FILE__, __LINE__, "%s: %" PRId64 " terms add up to %.20Lg, not %.20Lg", case_name(), terms, got,
                wanted);
    }
}

/* Equal terms all round the same way, which is the worst case, and their true sum is a product. */
static void check_equal_terms(const number_type *type, long double first, long double later, rq_index n)
{
    later = type->value(type->bits(later));
    name_case("%Lg and then %Lg in %s", first, later, type->name);
    EACH_ROUTE()
    {
        uint64_t *items = new_items(n);
        for (rq_index i = 0; i < n; i++) {
            items[i] = type->bits(i == 0 ? first : later);
        }
        first = type->value(items[0]);
        void *in = items_to_device(items, type->size, n), *out = new_output(type->size, n);
        uint64_t total = 0;
        assert_ok(type->reduce(RQ_OP_SUM, in, n, &total));
        expect_near(type, total, first + (n - 1) * later, n);

        for (int exclusive = 0; exclusive < 2; exclusive++) {
            assert_ok(type->scan(RQ_OP_SUM, exclusive, in, out, n));
            const uint64_t *sums = items_from_device(out, type->size, n) + exclusive;
            for (rq_index i = 0; i < n - exclusive; i++) {
                expect_near(type, sums[i], first + i * later, i + 1);
            }
        }
        end_case();
    }
}

TEST(small_terms_still_count_after_a_large_one)
{
    EACH_FLOAT_TYPE(type)
    {
        for (int doublings = 1; doublings <= 10; doublings += 3) {
            check_equal_terms(type, ldexpl(1 / epsilon_of(type), doublings), 1, quick ? 17011 : 70001);
        }
    }
}

TEST(the_error_of_a_sum_hardly_grows_with_its_count)
{
    EACH_FLOAT_TYPE(type)
    {
        check_equal_terms(type, 0.1L, 0.1L, quick ? 35023 : 1000003);
    }
}

TEST_WITH(TEST_LARGE, f32_sums_count_past_2_to_the_24)
{
    check_equal_terms(&types[F32], 1, 1, ((rq_index)1 << 24) + 100003);
}

/* Terms whose sum depends on the order of additions. */
static const uint64_t *inexact_terms(const number_type *type, rq_index n)
{
    uint64_t *items = new_items(n), state = 3;
    for (rq_index i = 0; i < n; i++) {
        items[i] = type->bits(1.0L / (long double)(1 + random_below(&state, 1000)));
    }
    return items;
}

/* The reference keeps what each addition rounds away. */
static void expect_near_sums(const number_type *type, const uint64_t *sums, const uint64_t *items, rq_index n)
{
    long double sum = 0, lost = 0;
    for (rq_index i = 0; i < n; i++) {
        const long double term = type->value(items[i]) + lost, next = sum + term;
        lost = term - (next - sum);
        sum = next;
        expect_near(type, sums[i], sum, i + 1);
    }
}

TEST(floating_point_scans_are_accurate_and_repeat_bit_for_bit)
{
    const rq_index n = quick ? 50021 : 1000003;
    EACH_FLOAT_TYPE(type)
    {
        name_case("sums of inexact %s", type->name);
        const uint64_t *items = inexact_terms(type, n);
        const void *in = items_to_device(items, type->size, n);
        EACH_ROUTE()
        {
            void *out = new_output(type->size, n);
            assert_ok(type->scan(RQ_OP_SUM, false, in, out, n));
            const uint64_t *first = items_from_device(out, type->size, n);
            expect_near_sums(type, first, items, n);
            for (int round = 0; round < 4; round++) {
                out = new_output(type->size, n);
                assert_ok(type->scan(RQ_OP_SUM, false, in, out, n));
                expect_items(out, type->size, first, n);
            }
        }
        end_case();
    }
}

/* A trap ends the worker. An infinity among the items is clean too: a plain loop over them raises nothing. */
TEST(reductions_and_scans_of_clean_data_do_not_trap)
{
    enum {
        TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW,
        N = 17011
    };
    feclearexcept(FE_ALL_EXCEPT); /* x87 would trap on what earlier tests raised. */
    if (!device_is_a_cpu() || feenableexcept(TRAPS) == -1) {
        skip_because("this device has no floating-point traps");
    }
    EACH_FLOAT_TYPE(type)
    {
        uint64_t *items = make_items(type, SMALL, N);
        items[N / 2] = type->bits(INFINITY);
        void *in = items_to_device(items, type->size, N), *out = new_output(type->size, N);
        EACH_ROUTE()
        {
            for (rq_op op = RQ_OP_SUM; op <= RQ_OP_MAX; op++) {
                name_case("operation %d on %s with traps", op, type->name);
                uint64_t total = 0;
                assert_ok(type->reduce(op, in, 0, &total));
                assert_ok(type->reduce(op, in, N, &total));
                assert_ok(type->scan(op, true, in, out, N));
                assert_ok(type->scan(op, false, in, out, N));
                expect_items((const char *)out + (N - 1) * type->size, type->size, &total, 1);
            }
        }
        end_case();
    }
    assert_int_equal(fedisableexcept(TRAPS), TRAPS);
}
