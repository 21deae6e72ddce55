#define AREA "memory"
#include "common.h"

#include <unistd.h>

enum {
    N = 5000,
    BYTES = N * sizeof(int64_t)
};

static rq_memory_kind kind_of(const void *pointer)
{
    rq_memory_kind kind = (rq_memory_kind)-1;
    assert_ok(rq_pointer_kind(runner, pointer, &kind));
    return kind;
}

TEST(allocations_are_aligned_and_apart)
{
    static const size_t sizes[] = {0, 1, 7, 255, 256, 257, 4095, 4096, 4097, 65536, 1000003};
    FOR_EACH_KIND(kind)
    {
        unsigned char *blocks[COUNT(sizes)];
        for (size_t k = 0; k < COUNT(sizes); k++) {
            blocks[k] = rq_alloc(runner, kind, sizes[k]);
            expect(blocks[k], "%zu bytes of kind %d: %s", sizes[k], kind, rq_last_error());
            assert_int_equal((uintptr_t)blocks[k] % 256, 0);
            assert_ok(rq_fill(queue, blocks[k], (uint8_t)(k + 1), sizes[k]));
        }
        for (size_t k = 0; k < COUNT(sizes); k++) {
            const unsigned char *bytes = download(blocks[k], sizes[k]);
            for (size_t i = 0; i < sizes[k]; i++) {
                expect(bytes[i] == k + 1, "byte %zu of %zu, of kind %d, is %d", i, sizes[k], kind, bytes[i]);
            }
            rq_free(runner, blocks[k]);
        }
    }
}

TEST(the_host_and_kernels_take_turns_on_pinned_and_unified_memory)
{
    for (rq_memory_kind kind = RQ_MEMORY_PINNED; kind <= RQ_MEMORY_UNIFIED; kind++) {
        int64_t *x = zeroed(kind, BYTES);
        for (int64_t round = 0; round < 3; round++) {
            for (int64_t i = 0; i < N; i++) {
                x[i] = i + round;
            }
            assert_ok(affine_launch(queue, rq_range1(N), 2, 1, x, x));
            assert_ok(rq_queue_barrier(queue));
            assert_line(x, N, 2 * round + 1, 2);
        }
    }
}

TEST(a_pointer_anywhere_in_an_allocation_has_its_kind)
{
    FOR_EACH_KIND(kind)
    {
        const char *own = zeroed(kind, BYTES), *pooled = rq_alloc_async(queue, kind, BYTES);
        assert_int_equal(kind_of(own), kind);
        assert_int_equal(kind_of(own + 1001), kind);
        assert_int_equal(kind_of(own + BYTES - 1), kind);
        assert_int_equal(kind_of(pooled + BYTES - 1), kind);
    }
    static const int constant = 0;
    const int on_the_stack = 0;
    const char *planted = plant_error();
    assert_int_equal(kind_of(&constant), RQ_MEMORY_ORDINARY);
    assert_int_equal(kind_of(&on_the_stack), RQ_MEMORY_ORDINARY);
    assert_int_equal(kind_of(host_array(char, 100)), RQ_MEMORY_ORDINARY);
    assert_string_equal(rq_last_error(), planted);
    assert_usable(queue);
}

TEST(usage_counts_what_is_allocated)
{
    const rq_memory_usage before = memory_usage();
    assert_int_equal(before.total, device->total_memory);
    assert_in_range(before.free, 1, before.total);
    assert_int_equal(before.allocated, 0);
    assert_int_equal(before.pooled, 0);
    FOR_EACH_KIND(kind)
    {
        void *block = zeroed(kind, 1 << 20);
        assert_int_equal(memory_usage().allocated, 1 << 20);
        rq_free(runner, block);
        assert_int_equal(memory_usage().allocated, 0);
    }
}

TEST(freeing_waits_for_the_work_of_every_queue)
{
    int64_t *x = device_array(int64_t, N), *copy = pinned_array(int64_t, N);
    rq_queue *other = new_queue();
    delay(other);
    assert_ok(ramp_launch(other, rq_range1(N), 9, x));
    assert_ok(rq_copy_async(other, copy, x, BYTES));
    rq_free(runner, x);
    assert_line(copy, N, 9, 1);
}

TEST(an_impossible_size_is_an_error_and_the_runner_lives_on)
{
    static const size_t sizes[] = {SIZE_MAX, SIZE_MAX - 255, SIZE_MAX - 4096, SIZE_MAX / 2 + 1, (size_t)1 << 60};
    FOR_EACH_KIND(kind)
    {
        for (size_t k = 0; k < COUNT(sizes); k++) {
            assert_no_memory(rq_alloc(runner, kind, sizes[k]), RQ_ERROR_OUT_OF_MEMORY);
            assert_no_memory(rq_alloc_async(queue, kind, sizes[k]), RQ_ERROR_OUT_OF_MEMORY);
        }
    }
    assert_int_equal(memory_usage().allocated, 0);
    assert_line(download(device_array(int64_t, N), N), N, 0, 0);
    assert_usable(queue);
}

static void assert_free_is_reported(void *pointer)
{
    const char *planted = plant_error();
    begin_capture(STDERR_FILENO);
    rq_free(runner, pointer);
    assert_string_not_equal(end_capture(), "");
    assert_int_equal(rq_last_status(), RQ_ERROR_INVALID_ARGUMENT);
    assert_string_not_equal(rq_last_error(), planted);
}

TEST(a_foreign_or_twice_freed_pointer_is_reported_and_left_alone)
{
    rq_runner *other = NULL;
    assert_ok(rq_runner_create(backend, &other));
    int64_t *others = rq_alloc(other, RQ_MEMORY_PINNED, BYTES), *ordinary = host_array(int64_t, N);
    int64_t *kept = device_array(int64_t, N), *freed = device_array(int64_t, N);
    int64_t *pooled = rq_alloc_async(queue, RQ_MEMORY_DEVICE, BYTES);
    assert_non_null(others);
    memset(others, 0, BYTES);
    assert_ok(rq_free_async(queue, pooled));
    rq_free(runner, freed);

    void *const wrong[] = {freed, pooled, kept + 32, ordinary, others};
    for (size_t k = 0; k < COUNT(wrong); k++) {
        assert_free_is_reported(wrong[k]);
        assert_invalid(rq_free_async(queue, wrong[k]));
    }
    assert_line(others, N, 0, 0);
    assert_line(download(kept, N), N, 0, 0);
    rq_runner_destroy(other);
    assert_usable(queue);
}

TEST(freeing_null_does_nothing)
{
    const char *planted = plant_error();
    rq_free(runner, NULL);
    assert_ok(rq_free_async(queue, NULL));
    assert_string_equal(rq_last_error(), planted);
}

TEST(a_prefetch_changes_no_value)
{
    FOR_EACH_KIND(kind)
    {
        int64_t *x = zeroed(kind, BYTES);
        assert_ok(ramp_launch(queue, rq_range1(N), 0, x));
        assert_ok(rq_prefetch_async(queue, x, BYTES, RQ_HOST));
        assert_ok(rq_prefetch_async(queue, x + 3, 1001, device->index));
        assert_ok(affine_launch(queue, rq_range1(N), 3, 0, x, x));
        assert_ok(rq_prefetch(queue, x, BYTES, device->index));
        assert_ok(rq_prefetch(queue, x, 0, RQ_HOST));
        assert_line(download(x, N), N, 0, 3);
    }
    assert_ok(rq_prefetch(queue, host_array(int64_t, N), BYTES, device->index));
}

TEST(a_prefetch_waits)
{
    int64_t *x = zeroed(RQ_MEMORY_UNIFIED, BYTES);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 4, x));
    assert_ok(rq_prefetch(queue, x, BYTES, RQ_HOST));
    assert_line(x, N, 4, 1);
}

TEST(advice_changes_no_value)
{
    const int places[] = {device->index, RQ_HOST};
    FOR_EACH_KIND(kind)
    {
        int64_t *x = zeroed(kind, BYTES), first = 0;
        for (rq_advice advice = RQ_ADVICE_MOSTLY_READ; advice <= RQ_ADVICE_ACCESSED_BY; advice++) {
            for (size_t k = 0; k < COUNT(places); k++) {
                assert_ok(rq_advise(runner, x, BYTES, advice, places[k]));
                assert_ok(ramp_launch(queue, rq_range1(N), ++first, x));
                assert_ok(rq_queue_barrier(queue));
                assert_line(kind == RQ_MEMORY_DEVICE ? download(x, N) : x, N, first, 1);
                assert_ok(rq_unadvise(runner, x, BYTES, advice, places[k]));
            }
        }
        assert_ok(rq_advise(runner, x, BYTES, RQ_ADVICE_MOSTLY_READ, 9999));
    }
    assert_ok(rq_advise(runner, host_array(int64_t, N), BYTES, RQ_ADVICE_PREFERRED_PLACE, RQ_HOST));
}

TEST(bad_memory_calls_are_refused)
{
    void *x = zeroed(RQ_MEMORY_UNIFIED, BYTES);
    rq_memory_kind kind;
    assert_no_memory(rq_alloc(NULL, RQ_MEMORY_DEVICE, 8), RQ_ERROR_INVALID_ARGUMENT);
    assert_no_memory(rq_alloc(runner, RQ_MEMORY_ORDINARY, 8), RQ_ERROR_INVALID_ARGUMENT);
    assert_no_memory(rq_alloc(runner, (rq_memory_kind)-1, 8), RQ_ERROR_INVALID_ARGUMENT);
    assert_invalid(rq_pointer_kind(NULL, x, &kind));
    assert_invalid(rq_pointer_kind(runner, x, NULL));
    assert_invalid(rq_prefetch(NULL, x, BYTES, RQ_HOST));
    assert_invalid(rq_prefetch(queue, x, BYTES, 9999));
    assert_invalid(rq_prefetch_async(queue, x, BYTES, -2));
    assert_invalid(rq_advise(NULL, x, BYTES, RQ_ADVICE_MOSTLY_READ, RQ_HOST));
    assert_invalid(rq_advise(runner, x, BYTES, (rq_advice)99, RQ_HOST));
    assert_invalid(rq_advise(runner, x, BYTES, RQ_ADVICE_PREFERRED_PLACE, 9999));
    assert_invalid(rq_unadvise(runner, x, BYTES, RQ_ADVICE_ACCESSED_BY, -2));
    assert_usable(queue);
}
