/* Calls that are refused, and the routes. */
#include "cases.h"

enum {
    N = 100,
    ROOM = 2 * N
};

/* Fails unless the call is refused with a message that holds `part`. */
#define assert_refused(call, part)              \
    do {                                        \
        assert_invalid(call);                   \
        assert_contains(rq_last_error(), part); \
    } while (0)

/* Buffers that do not overlap, with room to spare. */
typedef struct buffers {
    char *in, *out;
    uint8_t *flags;
    rq_index *values, *values_out;
} buffers;

static buffers make_buffers(void)
{
    return (buffers){new_output(8, ROOM), new_output(8, ROOM), new_output(8, N), new_output(8, ROOM), new_output(8, N)};
}

/* A refused call must have written nothing. Ends the case. */
static void expect_all_untouched(const buffers *all)
{
    name_case("after refused calls");
    const void *const arrays[] = {all->in, all->out, all->flags, all->values, all->values_out};
    for (size_t k = 0; k < COUNT(arrays); k++) {
        expect_untouched(arrays[k], 8, 0, N);
    }
    end_case();
}

static void check_count_is_refused(rq_index n, const char *why)
{
    const buffers b = make_buffers();
    rq_index counts[2] = {-7, -7};
    EACH_TYPE(type)
    {
        assert_refused(type->reduce(RQ_OP_SUM, b.in, n, counts), why);
        assert_refused(type->scan(RQ_OP_SUM, false, b.in, b.out, n), why);
        assert_refused(type->scan(RQ_OP_MIN, true, b.in, b.out, n), why);
        assert_refused(type->select(b.in, b.flags, b.out, n, counts), why);
        assert_refused(type->partition(b.in, b.flags, b.out, n, counts), why);
        assert_refused(type->partition3(b.in, b.flags, b.out, n, counts), why);
        assert_refused(type->sort(b.in, b.out, n), why);
        assert_refused(type->sort_pairs(b.in, b.out, b.values, b.values_out, n), why);
        assert_contains(rq_last_error(), text("rq_sort_pairs_%s: ", type->name));
    }
    assert_refused(rq_select_indices(queue, b.flags, b.values_out, n, counts), why);
    assert_refused(rq_gather(queue, b.in, N, b.values, b.out, n, 8, counts), why);
    assert_refused(rq_gather(queue, b.in, n, b.values, b.out, N, 8, counts), why);
    assert_refused(rq_scatter(queue, b.in, b.values, b.out, N, n, 8, counts), why);
    assert_refused(rq_scatter(queue, b.in, b.values, b.out, n, N, 8, counts), why);
    assert_refused(rq_fill_indexed(queue, &n, b.values, b.out, N, n, 8, counts), why);
    assert_true(counts[0] == -7 && counts[1] == -7);
    expect_all_untouched(&b);
}

TEST(a_negative_count_is_refused)
{
    check_count_is_refused(-1, "negative: -1");
    check_count_is_refused(INT64_MIN, "negative");
}

TEST(a_count_beyond_any_memory_is_refused)
{
    check_count_is_refused(INT64_MAX, "too large");
}

TEST(buffers_that_overlap_are_refused)
{
    const buffers b = make_buffers();
    rq_index counts[2];
    EACH_TYPE(type)
    {
        char *last = b.in + (N - 1) * type->size;
        assert_refused(type->scan(RQ_OP_SUM, false, b.in, last, N), "overlaps `in`");
        assert_refused(type->scan(RQ_OP_MAX, true, last, b.in, N), "overlaps `in`");
        assert_refused(type->select(b.in, b.flags, b.in, N, counts), "overlaps `in`");
        assert_refused(type->select(b.in, b.flags, b.flags, N, counts), "overlaps `flags`");
        assert_refused(type->select(b.in, b.flags, b.out, N, (rq_index *)b.out), "overlaps `out`");
        assert_refused(type->partition(b.in, b.flags, b.in, N, counts), "overlaps `in`");
        assert_refused(type->partition3(last, b.flags, b.in, N, counts), "overlaps `in`");
        assert_refused(type->sort(b.in, b.in + type->size, N), "overlaps `in`");
        assert_refused(type->sort_pairs(b.in, b.out, b.values, b.values + 1, N), "overlaps `values_in`");
        assert_refused(type->sort_pairs(b.in, b.values, b.values, b.values_out, N), "overlaps `keys_out`");
        assert_refused(type->sort_pairs(b.in, b.values_out, b.values, b.values_out, N), "overlaps `keys_out`");
        assert_refused(type->sort_pairs(b.values_out, b.out, b.values, b.values_out, N), "overlaps `keys_in`");
    }
    assert_refused(rq_partition3_i64(queue, b.values, b.flags, b.values_out, N, counts, counts),
                   "overlaps `first_count`");
    assert_refused(rq_select_indices(queue, b.flags, (rq_index *)b.flags, N, counts), "overlaps `flags`");
    assert_refused(rq_gather(queue, b.in, N + 1, b.values, b.in + N, N, 1, NULL), "overlaps `in`");
    assert_refused(rq_scatter(queue, b.in, b.values, b.in, N, N, 8, NULL), "overlaps `in`");
    assert_refused(rq_fill_indexed(queue, counts, b.values, b.values, N, N, 8, NULL), "overlaps `indices`");
    expect_all_untouched(&b);
}

TEST(buffers_that_only_touch_are_accepted)
{
    name_case("adjacent buffers");
    int32_t *both = to_device((const int32_t[]){3, 1, 2, 0, 0, 0}, 6 * sizeof *both);
    assert_ok(rq_sort_i32(queue, both, both + 3, 3));
    assert_ok(rq_inclusive_scan_i32(queue, RQ_OP_SUM, both + 3, both, 3));
    expect_items(both, sizeof *both, (const uint64_t[]){1, 3, 6, 1, 2, 3}, 6);
    end_case();
}

TEST(missing_and_malformed_arguments_are_refused_by_name)
{
    const buffers b = make_buffers();
    const number_type *type = &types[F64];
    rq_index count;
    assert_refused(rq_sort_i64(NULL, b.values, b.values_out, N), "queue");
    assert_refused(type->reduce((rq_op)3, b.in, N, &count), "RQ_OP_SUM");
    assert_refused(type->scan((rq_op)3, false, b.in, b.out, 0), "RQ_OP_SUM");
    assert_refused(type->reduce(RQ_OP_SUM, NULL, N, &count), "`in` is NULL");
    assert_refused(type->reduce(RQ_OP_SUM, b.in, 0, NULL), "`result` is NULL");
    assert_refused(type->select(b.in, NULL, b.out, N, &count), "`flags` is NULL");
    assert_refused(type->select(b.in, b.flags, b.out, N, NULL), "`count` is NULL");
    assert_refused(type->sort_pairs(b.in, b.out, NULL, b.values_out, N), "`values_in` is NULL");
    assert_refused(type->sort(b.in, b.out + 4, N), "not aligned");
    assert_refused(rq_gather(queue, b.in, N, b.values, b.out, N, 0, NULL), "item_size");
    assert_refused(rq_gather(queue, b.in, N, b.values, b.out, N, SIZE_MAX / 2, NULL), "too large");
    assert_refused(rq_fill_indexed(queue, NULL, b.values, b.out, N, N, 8, NULL), "`value` is NULL");
    assert_refused(rq_algorithms_set_route((rq_route)3), "RQ_ROUTE_BEST");
    expect_all_untouched(&b);
}

/* Its verdict also tells whoever reads the report whether the other tests have met a vendor's library. */
TEST(the_portable_route_turns_the_vendors_library_off)
{
    if (!rq_algorithms_library(runner)) {
        skip_because("no vendor's library of algorithms runs on this device");
    }
    assert_ok(rq_algorithms_set_route(RQ_ROUTE_PORTABLE));
    assert_null(rq_algorithms_library(runner));
    assert_ok(rq_algorithms_set_route(RQ_ROUTE_BEST));
    assert_non_null(rq_algorithms_library(runner));
}
