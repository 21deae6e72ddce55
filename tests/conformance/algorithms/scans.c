/* Reductions and scans, against a serial loop. */
#include "cases.h"

#include <inttypes.h>
#include <math.h>

static const char *const op_names[] = {[RQ_OP_SUM] = "sum", [RQ_OP_MIN] = "min", [RQ_OP_MAX] = "max"};

static uint64_t combine(const number_type *type, rq_op op, uint64_t a, uint64_t b)
{
    if (op == RQ_OP_SUM) {
        return type->is_float ? type->bits(type->value(a) + type->value(b))
                              : (a + b) & UINT64_MAX >> (64 - 8 * type->size);
    }
    if (op == RQ_OP_MAX) {
        return comes_before(type, a, b) ? b : a;
    }
    return isnan(type->value(b)) || (!isnan(type->value(a)) && comes_before(type, b, a)) ? b : a;
}

/* The value of no items, then the inclusive scan: so the exclusive scan from the start, and the reduction at the end.
 */
static const uint64_t *running_values(const number_type *type, rq_op op, const uint64_t *items, rq_index n)
{
    uint64_t *running = new_items(n + 1);
    running[0] = type->bits(op == RQ_OP_SUM ? 0 : op == RQ_OP_MIN ? type->highest : type->lowest);
    for (rq_index i = 0; i < n; i++) {
        running[i + 1] = i == 0 ? items[0] : combine(type, op, running[i], items[i]);
    }
    return running;
}

static void check_reductions(const number_type *type, rq_op op, const void *in, rq_index n, uint64_t wanted)
{
    void *queued = new_output(type->size, 1);
    assert_ok(type->reduce(op, in, n, queued));
    expect_numbers(type, queued, &wanted, 1);
    expect_untouched(queued, type->size, 1, 1);

    uint64_t waited = 0;
    assert_ok(type->reduce(op, in, n, &waited));
    expect_items(queued, type->size, &waited, 1);
}

/* Takes turns at which of the two scans is in place. Ends the case. */
static void check_operation(const number_type *type, rq_op op, const uint64_t *items, rq_index n, const char *what)
{
    const uint64_t *running = running_values(type, op, items, n);
    const bool exclusive = n % 2;
    EACH_ROUTE()
    {
        name_case("%s of %" PRId64 " %s %s", op_names[op], n, what, type->name);
        void *in = items_to_device(items, type->size, n), *out = new_output(type->size, n);
        check_reductions(type, op, in, n, running[n]);

        assert_ok(type->scan(op, exclusive, in, out, n));
        expect_numbers(type, out, running + !exclusive, n);
        expect_untouched(out, type->size, n, n);

        assert_ok(type->scan(op, !exclusive, in, in, n));
        expect_numbers(type, in, running + exclusive, n);
    }
    end_case();
}

static void check_size(const number_type *type, rq_index n)
{
    for (rq_op op = RQ_OP_SUM; op <= RQ_OP_MAX; op++) {
        check_operation(type, op, make_items(type, op == RQ_OP_SUM && type->is_float ? SMALL : RANDOM, n), n, "random");
    }
}

TEST(reductions_and_scans_match_a_loop_around_every_tile_edge)
{
    for_each_size(check_size);
}

TEST(minima_and_maxima_follow_the_rules_for_zeros_extremes_and_nan)
{
    EACH_TYPE(type)
    {
        for (pattern shape = EQUAL; shape < PATTERNS; shape++) {
            const rq_index n = several_tiles() + shape;
            check_operation(type, RQ_OP_MIN, make_items(type, shape, n), n, text("pattern %d", shape));
            check_operation(type, RQ_OP_MAX, make_items(type, shape, n), n, text("pattern %d", shape));
        }
    }
}

/* All items are `usual` but one, in the middle of a later tile. */
static void check_one_among(const number_type *type, long double usual, long double odd)
{
    const rq_index n = 20011;
    for (rq_op op = RQ_OP_SUM; op <= RQ_OP_MAX; op++) {
        uint64_t *items = new_items(n);
        for (rq_index i = 0; i < n; i++) {
            items[i] = type->bits(i == 9001 ? odd : usual);
        }
        check_operation(type, op, items, n, text("%Lg with one %Lg among", usual, odd));
    }
}

TEST(one_nan_zero_or_infinity_carries_into_later_tiles)
{
    EACH_FLOAT_TYPE(type)
    {
        check_one_among(type, 1, NAN);
        check_one_among(type, 1, -NAN);
        check_one_among(type, 0.0, -0.0);
        check_one_among(type, -0.0, 0.0);
        check_one_among(type, INFINITY, -INFINITY);
        check_one_among(type, -INFINITY, -1);
    }
}

/* Negative zeros, and then from `turn` on 1 and -1 in turn, which cancel to +0.0. */
static void check_zeros_until(const number_type *type, rq_index turn, rq_index n)
{
    uint64_t *items = new_items(n);
    for (rq_index i = 0; i < n; i++) {
        const long double later = (i - turn) % 2 ? -1 : 1;
        items[i] = type->bits(i < turn ? -0.0L : later);
    }
    check_operation(type, RQ_OP_SUM, items, n, text("items, %" PRId64 " of them -0.0,", turn));
}

TEST(a_sum_is_negative_zero_only_while_all_its_items_are)
{
    const rq_index sizes[] = {0, 1, 2, 67, 2817, 16385, 35000};
    EACH_FLOAT_TYPE(type)
    {
        for (size_t k = 0; k < COUNT(sizes); k++) {
            check_zeros_until(type, sizes[k], sizes[k]);
            check_zeros_until(type, sizes[k], sizes[k] + 4);
        }
    }
}

TEST_WITH(TEST_LARGE, scans_carry_across_a_tile_of_tiles)
{
    const rq_index n = (rq_index)2816 * 2816 + 1;
    check_operation(&types[U32], RQ_OP_SUM, make_items(&types[U32], RANDOM, n), n, "random");
    check_zeros_until(&types[F32], n, n + 2);
}

TEST(a_result_may_lie_inside_the_input)
{
    const number_type *type = &types[I64];
    const rq_index sizes[] = {100, several_tiles()};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        const rq_index n = sizes[k];
        name_case("a sum of %" PRId64 " into the first", n);
        EACH_ROUTE()
        {
            int64_t *in = items_to_device(make_items(type, EQUAL, n), type->size, n);
            assert_ok(rq_reduce_i64(queue, RQ_OP_SUM, in, n, in));
            expect_items(in, type->size, (const uint64_t[]){7 * (uint64_t)n, 7}, 2);
        }
        end_case();
    }
}
