/* More items than 31 bits count, made and checked on the device. */
#include "cases.h"

#include "huge.rq.h"

#include <inttypes.h>

/* So few flags are clear that the selected items pass 2^31 too. */
#define N (((rq_index)1 << 31) + 4099)
#define PERIOD ((rq_index)1 << 20)
#define FLAGGED (N - (N - 1) / PERIOD - 1)

/* Two arrays, the flags, and a sort's scratch or else the indices, with some to spare. */
#define BYTES_FOR_EACH_ITEM 20

static void expect_none(rq_index wrong, const char *algorithm)
{
    expect(wrong == 0, "%s: %s got %" PRId64 " items wrong", case_name(), algorithm, wrong);
}

/* Checks the first `count` items of a partition, then spoils them for the next step. */
static void expect_parts(uint32_t *out, rq_index count, const char *algorithm)
{
    rq_index wrong = -1;
    assert_ok(huge_check_parts_launch(queue, rq_range1(count), N, PERIOD, FLAGGED, out, &wrong));
    expect_none(wrong, algorithm);
    assert_ok(rq_fill_async(queue, out, UNTOUCHED, N * sizeof *out));
}

static void check_splits(const uint32_t *in, const uint8_t *flags, uint32_t *out)
{
    rq_index counts[3] = {-1, -1, -1};
    assert_ok(rq_select_u32(queue, in, flags, out, N, &counts[0]));
    expect_parts(out, FLAGGED, "select");
    assert_ok(rq_partition_u32(queue, in, flags, out, N, &counts[1]));
    expect_parts(out, N, "partition");

    rq_index *indices = rq_alloc(runner, RQ_MEMORY_DEVICE, N * sizeof *indices);
    assert_non_null(indices);
    assert_ok(rq_select_indices(queue, flags, indices, N, &counts[2]));
    assert_ok(rq_gather(queue, in, N, indices, out, FLAGGED, sizeof *in, NULL));
    expect_parts(out, FLAGGED, "gather by the flags' indices");
    rq_free(runner, indices);
    for (size_t k = 0; k < COUNT(counts); k++) {
        assert_int_equal(counts[k], FLAGGED);
    }
}

static void check_sums_and_sort(const uint32_t *in, uint32_t *out)
{
    uint32_t sum = 0;
    assert_ok(rq_reduce_u32(queue, RQ_OP_SUM, in, N, &sum));
    assert_int_equal(sum, (uint32_t)(N * (N - 1) / 2));

    rq_index wrong = -1;
    assert_ok(rq_inclusive_scan_u32(queue, RQ_OP_SUM, in, out, N));
    assert_ok(huge_check_sums_launch(queue, rq_range1(N), N, out, &wrong));
    expect_none(wrong, "scan");

    assert_ok(rq_sort_u32(queue, in, out, N));
    assert_ok(huge_check_sorted_launch(queue, rq_range1(N), out, &wrong));
    expect_none(wrong, "sort");
    assert_ok(rq_pool_trim(runner));
}

TEST_WITH(TEST_LARGE, algorithms_pass_2_to_the_31_items)
{
    rq_memory_usage memory;
    assert_ok(rq_runner_memory(runner, &memory));
    if (device_is_a_cpu() || memory.free < (uint64_t)N * BYTES_FOR_EACH_ITEM) {
        skip_because("it takes a GPU with 40 GiB free");
    }
    name_case("%" PRId64 " u32", N);
    uint32_t *in = device_array(uint32_t, N), *out = device_array(uint32_t, N);
    uint8_t *flags = device_array(uint8_t, N);
    assert_ok(huge_make_launch(queue, rq_range1(N), N, PERIOD, in, flags));
    EACH_ROUTE()
    {
        check_splits(in, flags, out);
        check_sums_and_sort(in, out);
    }
}
