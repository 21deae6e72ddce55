#define AREA "pool"
#include "common.h"

#include <sys/resource.h>

enum {
    N = 8192,
    BYTES = N * sizeof(int64_t),
    MEBIBYTE = 1 << 20
};

static int64_t *take(rq_queue *taker, rq_memory_kind kind, size_t bytes)
{
    int64_t *block = rq_alloc_async(taker, kind, bytes);
    expect(block, "rq_alloc_async of %zu bytes: %s", bytes, rq_last_error());
    assert_int_equal((uintptr_t)block % 256, 0);
    return block;
}

TEST(pool_memory_of_any_kind_and_size_serves_the_next_command)
{
    static const rq_index counts[] = {0, 1, 33, 1000, 1025, 40000, 1000, 1};
    FOR_EACH_KIND(kind)
    {
        for (size_t k = 0; k < COUNT(counts); k++) {
            int64_t *x = take(queue, kind, (size_t)counts[k] * sizeof *x);
            rq_memory_kind found = kind;
            if (counts[k] > 0) {
                assert_ok(rq_pointer_kind(runner, x, &found));
            }
            assert_int_equal(found, kind);
            assert_ok(ramp_launch(queue, rq_range1(counts[k]), (int64_t)k, x));
            assert_line(download(x, counts[k]), counts[k], (int64_t)k, 1);
            assert_ok(rq_free_async(queue, x));
        }
    }
    assert_int_equal(memory_usage().allocated, 0);
}

TEST(a_steady_loop_reuses_its_memory)
{
    int64_t *totals = pinned_array(int64_t, 300);
    for (int64_t round = 0; round < 300; round++) {
        int64_t *x = take(queue, RQ_MEMORY_DEVICE, BYTES);
        assert_ok(ramp_launch(queue, rq_range1(N), round, x));
        assert_ok(add_up_launch(queue, rq_range1(N), x, &totals[round]));
        assert_ok(rq_free_async(queue, x));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_line(totals, 300, triangle(N), N);
    assert_in_range(memory_usage().pooled, BYTES, 4 * BYTES);
}

TEST(a_block_freed_on_one_queue_is_not_handed_to_another_while_in_use)
{
    rq_queue *other = new_queue();
    int64_t *seen = pinned_array(int64_t, N);
    for (int64_t round = 1; round <= 5; round++) {
        int64_t *first = take(other, RQ_MEMORY_DEVICE, BYTES);
        assert_ok(ramp_launch(other, rq_range1(N), round, first));
        assert_ok(rq_queue_barrier(other));
        delay(other);
        assert_ok(rq_copy_async(other, seen, first, BYTES));
        assert_ok(rq_free_async(other, first));

        int64_t *second = take(queue, RQ_MEMORY_DEVICE, BYTES);
        assert_ok(rq_fill(queue, second, 0xff, BYTES));
        assert_ok(rq_queue_barrier(other));
        assert_line(seen, N, round, 1);
        assert_line(download(second, N), N, -1, 0);
        assert_ok(rq_free_async(queue, second));
    }
}

TEST(a_block_outlives_the_queue_that_freed_it)
{
    rq_queue *brief = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &brief));
    int64_t *x = take(brief, RQ_MEMORY_DEVICE, BYTES);
    assert_ok(ramp_launch(brief, rq_range1(N), 1, x));
    assert_ok(rq_free_async(brief, x));
    rq_queue_destroy(brief);

    x = take(queue, RQ_MEMORY_DEVICE, BYTES);
    assert_ok(ramp_launch(queue, rq_range1(N), 2, x));
    assert_line(download(x, N), N, 2, 1);
    assert_int_equal(memory_usage().pooled, 0);
}

TEST(either_free_takes_either_allocation)
{
    rq_free(runner, take(queue, RQ_MEMORY_DEVICE, BYTES));
    assert_int_equal(memory_usage().allocated, 0);
    assert_ok(rq_free_async(queue, device_array(char, 1001)));
    assert_int_equal(memory_usage().allocated, 0);

    int64_t *x = take(queue, RQ_MEMORY_DEVICE, 1024);
    assert_ok(ramp_launch(queue, rq_range1(128), 1, x));
    assert_line(download(x, 128), 128, 1, 1);
}

TEST(a_trim_waits_and_empties_the_pool)
{
    int64_t *x = take(queue, RQ_MEMORY_DEVICE, BYTES), *seen = pinned_array(int64_t, N);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_ok(rq_copy_async(queue, seen, x, BYTES));
    assert_ok(rq_free_async(queue, x));
    assert_true(memory_usage().pooled >= BYTES);
    assert_ok(rq_pool_trim(runner));
    assert_line(seen, N, 1, 1);
    assert_int_equal(memory_usage().pooled, 0);
}

TEST(the_pool_keeps_no_more_than_its_limit)
{
    assert_ok(rq_pool_set_limit(runner, 3 * (size_t)BYTES));
    int64_t *blocks[8];
    for (size_t k = 0; k < COUNT(blocks); k++) {
        blocks[k] = take(queue, RQ_MEMORY_DEVICE, BYTES);
    }
    for (size_t k = 0; k < COUNT(blocks); k++) {
        assert_ok(rq_queue_barrier(queue));
        assert_ok(rq_free_async(queue, blocks[k]));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_in_range(memory_usage().pooled, BYTES, 3 * BYTES);
    assert_ok(rq_pool_set_limit(runner, 0));
    assert_int_equal(memory_usage().pooled, 0);
}

TEST(a_block_over_the_limit_stays_until_its_work_is_done)
{
    int64_t *seen = pinned_array(int64_t, N);
    assert_ok(rq_pool_set_limit(runner, 0));
    for (int64_t round = 0; round < 3; round++) {
        int64_t *x = take(queue, RQ_MEMORY_DEVICE, BYTES);
        delay(queue);
        assert_ok(ramp_launch(queue, rq_range1(N), round, x));
        assert_ok(affine_launch(queue, rq_range1(N), 1, 0, x, seen));
        assert_ok(rq_free_async(queue, x));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_line(seen, N, 2, 1);
}

/* Returns how much can be allocated. A CPU's memory is shared with others, so a limit on this process stands in. */
static size_t bound_memory(const struct rlimit *usual)
{
    if (!device_is_a_cpu()) {
        return memory_usage().free;
    }
    const size_t room = (size_t)160 * MEBIBYTE;
    const struct rlimit tight = {process_size(false) + room, usual->rlim_max};
    if (under_sanitizer() || setrlimit(RLIMIT_AS, &tight) != 0) {
        skip_because("this process's memory cannot be limited");
    }
    return room;
}

TEST_WITH(TEST_LARGE, out_of_memory_trims_the_pool_and_tries_again)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_AS, &usual), 0);
    assert_ok(rq_pool_set_limit(runner, SIZE_MAX));
    assert_usable(queue);
    if (!device_is_a_cpu() && device->max_allocation > 0 && device->max_allocation < memory_usage().free / 10 * 7) {
        skip_because("the driver allows no allocation of most of the device's memory");
    }
    const size_t tenth = bound_memory(&usual) / 10;

    int64_t *held = take(queue, RQ_MEMORY_DEVICE, 4 * tenth);
    const bool overcommits = rq_alloc(runner, RQ_MEMORY_DEVICE, 7 * tenth) != NULL;
    if (!overcommits) {
        assert_int_equal(rq_last_status(), RQ_ERROR_OUT_OF_MEMORY);
        assert_ok(ramp_launch(queue, rq_range1(N), 1, held));
        assert_ok(rq_free_async(queue, held));
        void *larger = rq_alloc(runner, RQ_MEMORY_DEVICE, 7 * tenth);
        expect(larger, "rq_alloc with a full pool: %s", rq_last_error());
        assert_int_equal(memory_usage().pooled, 0);
        rq_free(runner, larger);

        assert_ok(rq_free_async(queue, take(queue, RQ_MEMORY_DEVICE, 4 * tenth)));
        take(queue, RQ_MEMORY_DEVICE, 7 * tenth);
    }
    assert_int_equal(setrlimit(RLIMIT_AS, &usual), 0);
    if (overcommits) {
        skip_because("the device hands out more memory than it has");
    }
    assert_usable(queue);
}

TEST(bad_pool_calls_are_refused)
{
    assert_no_memory(rq_alloc_async(NULL, RQ_MEMORY_DEVICE, 8), RQ_ERROR_INVALID_ARGUMENT);
    assert_no_memory(rq_alloc_async(queue, RQ_MEMORY_ORDINARY, 8), RQ_ERROR_INVALID_ARGUMENT);
    assert_invalid(rq_free_async(NULL, take(queue, RQ_MEMORY_DEVICE, 8)));
    assert_invalid(rq_pool_set_limit(NULL, 0));
    assert_invalid(rq_pool_trim(NULL));
}
