#include "fixture.h"

#define SIZE ((size_t)4096)

static void *take(rq_queue *queue)
{
    void *pointer = rq_alloc_async(queue, RQ_MEMORY_DEVICE, SIZE);
    assert_non_null(pointer);
    return pointer;
}

/* Returns a block that work on the.queue may still be using. */
static void *free_while_busy(void)
{
    the.mock->busy = true;
    void *pointer = take(the.queue);
    assert_ok(rq_free_async(the.queue, pointer));
    return pointer;
}

static uint64_t pooled(void)
{
    rq_memory_usage usage = {0};
    assert_ok(rq_runner_memory(the.runner, &usage));
    return usage.pooled;
}

static void a_queue_reuses_its_own_block_with_no_call_of_the_plugin(void **unused)
{
    const void *block = free_while_busy();
    assert_ptr_not_equal(rq_alloc_async(the.queue, RQ_MEMORY_PINNED, SIZE), block);
    assert_ptr_equal(rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, SIZE - 1), block);
    assert_int_equal(the.mock->allocations, 2);
    assert_int_equal(the.mock->records + the.mock->barriers, 0);
}

static void another_queue_gets_a_block_only_when_its_work_is_done(void **unused)
{
    const void *block = free_while_busy();
    assert_ptr_not_equal(take(the.other), block);
    assert_ok(rq_queue_barrier(the.other));
    assert_ptr_not_equal(take(the.other), block);
    the.mock->busy = false;
    assert_ptr_equal(take(the.other), block);

    block = free_while_busy();
    assert_ok(rq_queue_barrier(the.queue));
    assert_ptr_equal(take(the.other), block);
}

static void only_an_event_after_the_free_hands_a_block_over(void **unused)
{
    rq_event *event = NULL;
    assert_ok(rq_event_create(the.runner, &event));
    assert_ok(rq_event_record(event, the.queue));
    const void *block = free_while_busy();
    assert_ok(rq_queue_wait(the.other, event));
    assert_ok(rq_event_wait(event));
    assert_ptr_not_equal(take(the.other), block);

    assert_ok(rq_event_record(event, the.queue));
    assert_ok(rq_queue_wait(the.other, event));
    assert_ptr_equal(take(the.other), block);
    rq_event_destroy(event);
}

static void the_limit_frees_blocks_but_never_busy_ones(void **unused)
{
    assert_ok(rq_pool_set_limit(the.runner, SIZE - 1));
    free_while_busy();
    assert_int_equal(pooled(), SIZE);
    assert_int_equal(the.mock->barriers, 0);
    assert_ok(rq_queue_barrier(the.queue));
    assert_int_equal(the.mock->live_bytes, 0);
}

/* The mock's three devices have 1 GiB each, so twelve ranks get 256 MiB each, and may keep a quarter of that. */
static void ranks_that_share_a_device_share_the_pools_limit(void **unused)
{
    setenv("OMPI_COMM_WORLD_LOCAL_RANK", "0", 1);
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "12", 1);
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    assert_ok(rq_runner_create("mock", &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    for (size_t bytes = 16 << 20; bytes <= 32 << 20; bytes += 2 << 20) {
        assert_ok(rq_free_async(queue, rq_alloc_async(queue, RQ_MEMORY_DEVICE, bytes)));
    }
    assert_int_equal(the.mock->live_bytes, (30 + 32) << 20);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void a_stream_has_its_last_barrier_with_or_without_a_fence(void **unused)
{
    rq_queue_destroy(the.other);
    the.other = NULL;
    assert_int_equal(the.mock->barriers, 2); /* One for its work, and one once nobody else can reach it. */
}

static void a_full_pool_is_trimmed_when_memory_runs_out(void **unused)
{
    the.mock->memory_limit = SIZE + 1;
    free_while_busy();
    assert_non_null(rq_alloc_async(the.other, RQ_MEMORY_DEVICE, SIZE + 1));
    assert_true(the.mock->barriers > 0);
    assert_null(rq_alloc(the.runner, RQ_MEMORY_DEVICE, 1));
    assert_refused(rq_last_status(), RQ_ERROR_OUT_OF_MEMORY, "no room");
    assert_null(rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, SIZE_MAX));
    assert_refused(rq_last_status(), RQ_ERROR_OUT_OF_MEMORY, "18446744073709551615");
}

static void trimming_gives_everything_back(void **unused)
{
    free_while_busy();
    assert_ok(rq_pool_trim(the.runner));
    assert_int_equal(pooled() + the.mock->live_bytes, 0);
}

static void a_wrong_free_is_reported_and_changes_nothing(void **unused)
{
    char *live = take(the.other), foreign[1];
    void *freed = free_while_busy();
    assert_invalid(rq_free_async(the.queue, freed), "already freed");
    assert_invalid(rq_free_async(the.queue, foreign), "did not allocate");
    assert_invalid(rq_free_async(the.queue, live + 8), "not its start");
    assert_invalid(rq_copy(the.queue, freed, live, 1), "already freed");
    assert_int_equal(pooled(), SIZE);
}

static void a_copy_or_fill_must_stay_inside_its_allocation(void **unused)
{
    char *block = rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 100), host[200] = "";
    assert_ok(rq_copy(the.queue, block + 1, host, 99));
    assert_invalid(rq_copy(the.queue, block + 1, host, 100), "100 bytes from offset 1, of 100");
    assert_invalid(rq_fill(the.queue, block + 100, 0, 1), "past the end");
    assert_invalid(rq_copy_2d(the.queue, host, 10, block, 50, 10, 3), "source runs past the end");
    assert_invalid(rq_copy_2d(the.queue, host, 9, block, 10, 10, 2), "pitch of 9");
    assert_invalid(rq_copy_2d(the.queue, host, SIZE_MAX, block, 10, 10, 3), "overflows");
    assert_invalid(rq_copy(the.queue, NULL, host, 1), "NULL");
    assert_ok(rq_copy(the.queue, NULL, NULL, 0));
}

static void a_copy_is_refused_exactly_when_its_sides_share_a_byte(void **unused)
{
    enum {
        WIDTH = 2,
        ROWS = 3,
        FROM = 24
    };
    char bytes[80] = "";
    for (size_t shape = 0; shape < (size_t)48 * 6 * 6; shape++) {
        const size_t to = shape % 48, to_pitch = WIDTH + shape / 48 % 6, from_pitch = WIDTH + shape / 48 / 6;
        bool read[sizeof bytes] = {false}, shared = false;
        for (size_t k = 0; k < (size_t)WIDTH * ROWS; k++) {
            read[FROM + k / WIDTH * from_pitch + k % WIDTH] = true;
        }
        for (size_t k = 0; k < (size_t)WIDTH * ROWS; k++) {
            shared = shared || read[to + k / WIDTH * to_pitch + k % WIDTH];
        }
        assert_int_equal(rq_copy_2d(the.queue, bytes + to, to_pitch, bytes + FROM, from_pitch, WIDTH, ROWS),
                         shared ? RQ_ERROR_INVALID_ARGUMENT : RQ_OK);
    }
}

static void the_default_fill_sets_exactly_its_bytes(void **unused)
{
    const size_t size = 600001;
    char *block = rq_alloc(the.runner, RQ_MEMORY_PINNED, size + 1);
    block[size] = '\0';
    assert_ok(rq_fill(the.queue, block, 'x', size));
    assert_int_equal(strspn(block, "x"), size);
}

static void trim_as_another_thread_would(void)
{
    assert_ok(rq_pool_trim(the.runner));
}

static void memory_that_another_thread_has_just_trimmed_is_found(void **unused)
{
    the.mock->memory_limit = SIZE;
    free_while_busy();
    the.mock->when_full = trim_as_another_thread_would;
    assert_non_null(rq_alloc(the.runner, RQ_MEMORY_DEVICE, SIZE));
}

static void a_new_queue_or_event_trims_a_full_pool(void **unused)
{
    rq_queue *queue = NULL;
    free_while_busy();
    the.mock->calls_to_failure = 1;
    assert_ok(rq_queue_create(the.runner, RQ_PRIORITY_DEFAULT, &queue));
    assert_int_equal(pooled(), 0);
    rq_queue_destroy(queue);

    rq_event *event = NULL;
    free_while_busy();
    the.mock->calls_to_failure = 1;
    assert_ok(rq_event_create(the.runner, &event));
    assert_int_equal(pooled(), 0);
    rq_event_destroy(event);
}

int test_memory(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_queue_reuses_its_own_block_with_no_call_of_the_plugin),
        FIXTURE_TEST(another_queue_gets_a_block_only_when_its_work_is_done),
        FIXTURE_TEST(only_an_event_after_the_free_hands_a_block_over),
        FIXTURE_TEST(the_limit_frees_blocks_but_never_busy_ones),
        FIXTURE_TEST(ranks_that_share_a_device_share_the_pools_limit),
        FIXTURE_TEST(a_stream_has_its_last_barrier_with_or_without_a_fence),
        FIXTURE_TEST(a_full_pool_is_trimmed_when_memory_runs_out),
        FIXTURE_TEST(trimming_gives_everything_back),
        FIXTURE_TEST(a_wrong_free_is_reported_and_changes_nothing),
        FIXTURE_TEST(a_copy_or_fill_must_stay_inside_its_allocation),
        FIXTURE_TEST(a_copy_is_refused_exactly_when_its_sides_share_a_byte),
        FIXTURE_TEST(the_default_fill_sets_exactly_its_bytes),
        FIXTURE_TEST(memory_that_another_thread_has_just_trimmed_is_found),
        FIXTURE_TEST(a_new_queue_or_event_trims_a_full_pool),
    };
    return cmocka_run_group_tests_name("memory", tests, NULL, NULL);
}
