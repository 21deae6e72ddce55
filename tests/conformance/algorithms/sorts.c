/* Sorts. A stable sort has one right answer, and a serial loop checks that the sorted pairs are it. */
#include "cases.h"

#include <inttypes.h>

/* The values are the keys' first places, with high bits that must arrive too. */
#define VALUE_MARK ((uint64_t)0xfedc << 48)

static const uint64_t *make_values(rq_index n)
{
    uint64_t *values = new_items(n);
    for (rq_index i = 0; i < n; i++) {
        values[i] = VALUE_MARK + (uint64_t)i;
    }
    return values;
}

/* Each pair came from the input, and follows the last by key or else by first place. So none came twice. */
static void expect_stable_order(const number_type *type, const uint64_t *items, const uint64_t *keys,
                                const uint64_t *values, rq_index n)
{
    for (rq_index i = 0; i < n; i++) {
        const uint64_t origin = values[i] - VALUE_MARK;
        expect(origin < (uint64_t)n && keys[i] == items[origin], "%s: pair %" PRId64 " is none of the input's",
               case_name(), i);
        const bool follows = i == 0 || comes_before(type, keys[i - 1], keys[i]) ||
                             (!comes_before(type, keys[i], keys[i - 1]) && values[i - 1] < values[i]);
        expect(follows, "%s: pair %" PRId64 " is out of order", case_name(), i);
    }
}

/* The bits of `in_place` say whether the keys, the values, and the keys sorted alone are in place. */
static void check_sorts(const number_type *type, pattern shape, rq_index n, unsigned in_place)
{
    name_case("%" PRId64 " %s of pattern %d, in place %#x", n, type->name, shape, in_place);
    const size_t size = type->size;
    const uint64_t *items = make_items(type, shape, n), *values = make_values(n);
    EACH_ROUTE()
    {
        void *keys_in = items_to_device(items, size, n), *keys_apart = new_output(size, n);
        rq_index *values_in = items_to_device(values, sizeof *values, n), *values_apart = new_output(sizeof *values, n);
        void *keys_out = in_place & 1 ? keys_in : keys_apart;
        rq_index *values_out = in_place & 2 ? values_in : values_apart;
        assert_ok(type->sort_pairs(keys_in, keys_out, values_in, values_out, n));
        const uint64_t *sorted = items_from_device(keys_out, size, n);
        expect_stable_order(type, items, sorted, items_from_device(values_out, sizeof *values, n), n);
        expect_untouched(keys_apart, size, n, n);
        expect_untouched(values_apart, sizeof *values, n, n);
        expect_items(keys_in, size, in_place & 1 ? sorted : items, n);

        keys_in = items_to_device(items, size, n);
        keys_out = in_place & 4 ? keys_in : new_output(size, n);
        assert_ok(type->sort(keys_in, keys_out, n));
        expect_items(keys_out, size, sorted, n);
    }
    end_case();
}

static void check_size(const number_type *type, rq_index n)
{
    check_sorts(type, RANDOM, n, (unsigned)n % 8);
}

TEST(sorts_are_right_around_every_tile_edge)
{
    for_each_size(check_size);
}

TEST(sorts_are_stable_for_equal_sorted_and_reversed_keys)
{
    EACH_TYPE(type)
    {
        for (pattern shape = SMALL; shape <= FALLING; shape++) {
            check_sorts(type, shape, several_tiles(), shape + (unsigned)(type - types));
        }
    }
}

TEST(sorts_put_negative_zero_first_and_every_nan_last_in_input_order)
{
    EACH_TYPE(type)
    {
        check_sorts(type, ZEROS, several_tiles(), 0);
        check_sorts(type, SPECIAL, several_tiles(), 0);
        check_sorts(type, SPECIAL, 100, 7);
    }
}

TEST(a_sort_of_known_doubles_gives_known_bits)
{
    const uint64_t negative_nan = 0xfff8000000000002, signalling_nan = 0x7ff0000000000001;
    const uint64_t negative_infinity = 0xfff0000000000000, infinity = 0x7ff0000000000000;
    const uint64_t negative_zero = 0x8000000000000000, one = 0x3ff0000000000000, minus_one = 0xbff0000000000000;
    const uint64_t in[] = {negative_nan, 0, infinity, signalling_nan, negative_zero, one, negative_infinity, minus_one};
    const uint64_t out[] = {negative_infinity, minus_one,    negative_zero, 0, one,
                            infinity,          negative_nan, signalling_nan};
    name_case("eight doubles");
    EACH_ROUTE()
    {
        double *keys = to_device(in, sizeof in);
        assert_ok(rq_sort_f64(queue, keys, keys, COUNT(in)));
        expect_items(keys, sizeof *keys, out, COUNT(out));
    }
    end_case();
}

/* A CPU's table of digits then outgrows one tile of its scan. */
TEST_WITH(TEST_LARGE, sorts_are_right_for_millions_of_keys)
{
    const rq_index n = (rq_index)64 * 65536 + 1, step = 1021;
    uint64_t *sorted = new_items(n), *shuffled = new_items(n);
    for (rq_index i = 0; i < n; i++) {
        sorted[i] = shuffled[i * 1000003 % n] = (uint64_t)(i * step);
    }
    name_case("%" PRId64 " shuffled u32", n);
    EACH_ROUTE()
    {
        uint32_t *keys = items_to_device(shuffled, sizeof *keys, n);
        assert_ok(rq_sort_u32(queue, keys, keys, n));
        expect_items(keys, sizeof *keys, sorted, n);
    }
    end_case();
}
