/* Selects and partitions, against a serial loop. */
#include "cases.h"

#include <inttypes.h>

/* Flags of which about `percent` are set: to 1, to 2, or to some greater value. */
static const uint8_t *make_flags(rq_index n, int percent)
{
    static const uint8_t set[] = {1, 1, 2, 128, 255};
    uint8_t *flags = (uint8_t *)new_items(n / 8);
    uint64_t state = (uint64_t)n + (uint64_t)percent;
    for (rq_index i = 0; i < n; i++) {
        flags[i] = random_below(&state, 100) < percent ? set[random_below(&state, COUNT(set))] : 0;
    }
    return flags;
}

/* An input, on both sides. */
typedef struct flagged {
    const number_type *type;
    rq_index n;
    const uint64_t *items;
    const uint8_t *flags;
    const void *device_items;
    const uint8_t *device_flags;
} flagged;

/* Copies the items whose flag is from `low` to `high`, or their indices if there are no items, and counts them. */
static rq_index copy_if(const flagged *input, const uint64_t *items, int low, int high, uint64_t *out)
{
    rq_index count = 0;
    for (rq_index i = 0; i < input->n; i++) {
        if (input->flags[i] >= low && input->flags[i] <= high) {
            out[count++] = items ? items[i] : (uint64_t)i;
        }
    }
    return count;
}

static void expect_count(rq_index got, rq_index wanted)
{
    expect(got == wanted, "%s: the count is %" PRId64 ", not %" PRId64, case_name(), got, wanted);
}

static void check_select_and_partition(const flagged *input)
{
    const size_t size = input->type->size;
    const rq_index n = input->n;
    uint64_t *wanted = new_items(n);
    const rq_index selected = copy_if(input, input->items, 1, 255, wanted);
    copy_if(input, input->items, 0, 0, wanted + selected);

    void *out = new_output(size, n);
    rq_index count = -1;
    assert_ok(input->type->select(input->device_items, input->device_flags, out, n, &count));
    expect_count(count, selected);
    expect_items(out, size, wanted, selected);
    expect_untouched(out, size, selected, n);

    out = new_output(size, n);
    rq_index *queued = new_output(sizeof *queued, 1);
    assert_ok(input->type->partition(input->device_items, input->device_flags, out, n, queued));
    expect_count((rq_index)*items_from_device(queued, sizeof *queued, 1), selected);
    expect_untouched(queued, sizeof *queued, 1, 1);
    expect_items(out, size, wanted, n);
    expect_untouched(out, size, n, n);
}

static void check_three_ways(const flagged *input)
{
    uint64_t *wanted = new_items(input->n);
    const rq_index first = copy_if(input, input->items, 0, 0, wanted);
    const rq_index second = copy_if(input, input->items, 1, 1, wanted + first);
    copy_if(input, input->items, 2, 255, wanted + first + second);

    void *out = new_output(input->type->size, input->n);
    rq_index counts[2] = {-1, -1};
    assert_ok(input->type->partition3(input->device_items, input->device_flags, out, input->n, counts));
    expect_count(counts[0], first);
    expect_count(counts[1], second);
    expect_items(out, input->type->size, wanted, input->n);
    expect_untouched(out, input->type->size, input->n, input->n);
}

static void check_indices(const flagged *input)
{
    uint64_t *wanted = new_items(input->n);
    const rq_index selected = copy_if(input, NULL, 1, 255, wanted);
    rq_index *out = new_output(sizeof *out, input->n), count = -1;
    assert_ok(rq_select_indices(queue, input->device_flags, out, input->n, &count));
    expect_count(count, selected);
    expect_items(out, sizeof *out, wanted, selected);
    expect_untouched(out, sizeof *out, selected, input->n);
}

static void check_flags(const number_type *type, pattern shape, rq_index n, int percent)
{
    name_case("%" PRId64 " %s, %d%% flagged", n, type->name, percent);
    const uint64_t *items = make_items(type, shape, n);
    const uint8_t *flags = make_flags(n, percent);
    const flagged input = {type, n, items, flags, items_to_device(items, type->size, n), to_device(flags, (size_t)n)};
    EACH_ROUTE()
    {
        check_select_and_partition(&input);
        check_three_ways(&input);
        check_indices(&input);
    }
    end_case();
}

static void check_size(const number_type *type, rq_index n)
{
    check_flags(type, RANDOM, n, 60);
}

TEST(selects_and_partitions_match_a_loop_around_every_tile_edge)
{
    for_each_size(check_size);
}

TEST(selects_and_partitions_take_no_flags_or_all_and_keep_every_bit)
{
    static const int percents[] = {0, 1, 99, 100};
    for (size_t k = 0; k < COUNT(percents); k++) {
        check_flags(&types[F32], SPECIAL, several_tiles(), percents[k]);
        check_flags(&types[F64], SPECIAL, several_tiles(), percents[k]);
    }
}

TEST(a_count_may_lie_inside_the_input)
{
    const rq_index n = several_tiles();
    name_case("a count into the last item");
    EACH_ROUTE()
    {
        const uint64_t *items = make_items(&types[I64], RANDOM, n);
        int64_t *in = items_to_device(items, sizeof *in, n), *out = new_output(sizeof *out, n);
        assert_ok(rq_select_i64(queue, in, new_output(1, n), out, n, &in[n - 1]));
        expect_items(out, sizeof *out, items, n);
        expect_items(&in[n - 1], sizeof *in, &(uint64_t){(uint64_t)n}, 1);
    }
    end_case();
}
