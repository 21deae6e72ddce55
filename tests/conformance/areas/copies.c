#define AREA "copies"
#include "common.h"

/* What bytes that nothing should write hold. */
#define UNTOUCHED 0xee

#define FOR_ALL_KINDS(kind) for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_ORDINARY; kind++)

static unsigned char *random_bytes(size_t count)
{
    unsigned char *bytes = host_array(unsigned char, count);
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++) {
        bytes[i] = (unsigned char)random_below(&seed, UNTOUCHED);
    }
    return bytes;
}

static unsigned char *untouched_bytes(size_t count)
{
    return memset(host_array(unsigned char, count), UNTOUCHED, count);
}

static void assert_holds(const unsigned char *memory, const unsigned char *wanted, size_t count, const char *after)
{
    const unsigned char *got = download(memory, count);
    for (size_t i = 0; i < count; i++) {
        expect(got[i] == wanted[i], "after %s, byte %zu of %zu is %d, not %d", after, i, count, got[i], wanted[i]);
    }
}

/* A copy's rows, and where they start in their buffers. */
typedef struct copy_shape {
    size_t row_bytes, rows, to_pitch, from_pitch, to_offset, from_offset;
} copy_shape;

static void check_copy(rq_memory_kind to_kind, rq_memory_kind from_kind, copy_shape shape, bool waits)
{
    const size_t to_size = shape.to_offset + shape.rows * shape.to_pitch + 9;
    const size_t from_size = shape.from_offset + (shape.rows - 1) * shape.from_pitch + shape.row_bytes;
    unsigned char *wanted = untouched_bytes(to_size);
    const unsigned char *source = random_bytes(from_size);
    unsigned char *whole = copy_to(to_kind, wanted, to_size), *to = whole + shape.to_offset;
    const unsigned char *from = (unsigned char *)copy_to(from_kind, source, from_size) + shape.from_offset;

    for (size_t row = 0; row < shape.rows; row++) {
        memcpy(wanted + shape.to_offset + row * shape.to_pitch, source + shape.from_offset + row * shape.from_pitch,
               shape.row_bytes);
    }
    if (shape.rows == 1) {
        assert_ok((waits ? rq_copy : rq_copy_async)(queue, to, from, shape.row_bytes));
    } else {
        assert_ok((waits ? rq_copy_2d : rq_copy_2d_async)(queue, to, shape.to_pitch, from, shape.from_pitch,
                                                          shape.row_bytes, shape.rows));
    }
    assert_holds(
        whole, wanted, to_size,
        text("copying %zu x %zu bytes from kind %d to kind %d", shape.rows, shape.row_bytes, from_kind, to_kind));
}

static void check_between_all_kinds(const copy_shape *shapes, size_t count)
{
    FOR_ALL_KINDS(to)
    {
        FOR_ALL_KINDS(from)
        {
            for (size_t k = 0; k < count; k++) {
                check_copy(to, from, shapes[k], (k + to + from) % 2);
            }
        }
    }
}

TEST(a_copy_between_any_two_kinds_moves_just_its_bytes)
{
    static const copy_shape shapes[] = {{1, 1, 1, 1, 0, 0},
                                        {3, 1, 3, 3, 1, 2},
                                        {256, 1, 256, 256, 0, 0},
                                        {4097, 1, 4097, 4097, 5, 3},
                                        {70001, 1, 70001, 70001, 8, 0}};
    check_between_all_kinds(shapes, COUNT(shapes));
}

TEST(a_2d_copy_between_any_two_kinds_leaves_the_gaps_alone)
{
    static const copy_shape shapes[] = {{1, 2, 1, 1, 0, 0},     {1, 300, 7, 3, 1, 0},      {8, 100, 8, 808, 0, 8},
                                        {13, 17, 13, 13, 2, 3}, {100, 33, 512, 100, 0, 0}, {5001, 3, 5003, 6007, 1, 1}};
    check_between_all_kinds(shapes, COUNT(shapes));
}

TEST(a_large_copy_arrives_whole)
{
    const size_t bytes = 3 * (size_t)large_size(), rows = (size_t)large_size() / 20;
    const copy_shape shape = {bytes, 1, bytes, bytes, 3, 1};
    check_copy(RQ_MEMORY_DEVICE, RQ_MEMORY_DEVICE, shape, false);
    check_copy(RQ_MEMORY_PINNED, RQ_MEMORY_DEVICE, shape, false);
    check_copy(RQ_MEMORY_DEVICE, RQ_MEMORY_DEVICE, (copy_shape){9, rows, 11, 16, 1, 0}, false);
    check_copy(RQ_MEMORY_ORDINARY, RQ_MEMORY_DEVICE, (copy_shape){bytes / 3, 2, bytes / 2, bytes / 3 + 1, 0, 0}, true);
}

TEST_WITH(TEST_LARGE, sizes_and_pitches_may_pass_32_bits)
{
    const size_t bytes = ((size_t)1 << 32) + 4096, far = bytes - 1024;
    if (device_is_a_cpu() || memory_usage().free < 4 * bytes) {
        skip_because("it takes a device with 16 GiB of its own to spare");
    }
    unsigned char *from = device_array(unsigned char, bytes), *to = device_array(unsigned char, bytes);
    int64_t total = 0;
    assert_ok(rq_fill_async(queue, from, 0xff, bytes));
    assert_ok(rq_copy_async(queue, to, from, bytes - 8));
    assert_ok(add_up_launch(queue, rq_range1((rq_index)bytes / 8), (const int64_t *)to, &total));
    assert_int_equal(total, 1 - (int64_t)bytes / 8);

    const unsigned char *rows = random_bytes(200);
    assert_ok(rq_copy_2d(queue, from, far, rows, 100, 100, 2));
    assert_ok(rq_copy_2d(queue, to, 100, from, far, 100, 2));
    assert_holds(from + far, rows + 100, 100, "a copy to rows that are far apart");
    assert_holds(to, rows, 200, "a copy from rows that are far apart");
}

TEST(a_copy_within_one_allocation_may_touch_or_interleave)
{
    unsigned char *wanted = random_bytes(200), *x = upload(wanted, 200);
    assert_ok(rq_copy(queue, x + 100, x, 100));
    memcpy(wanted + 100, wanted, 100);
    assert_holds(x, wanted, 200, "a copy to the adjacent bytes");

    assert_ok(rq_copy_2d(queue, x + 16, 20, x, 20, 4, 10));
    for (size_t row = 0; row < 10; row++) {
        memcpy(wanted + 20 * row + 16, wanted + 20 * row, 4);
    }
    assert_holds(x, wanted, 200, "a copy from one column to another");
}

TEST(the_waiting_forms_wait_for_earlier_work_and_their_own)
{
    enum {
        N = 1000,
        BYTES = N * sizeof(int64_t)
    };
    int64_t *x = device_array(int64_t, N), *seen = pinned_array(int64_t, N);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_ok(rq_copy(queue, seen, x, BYTES));
    assert_line(seen, N, 1, 1);

    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 2, x));
    assert_ok(rq_copy_2d(queue, seen, 8, x, 16, 8, N / 2));
    assert_line(seen, N / 2, 2, 2);

    delay(queue);
    assert_ok(rq_fill(queue, seen, 0xff, BYTES));
    assert_line(seen, N, -1, 0);
}

TEST(an_upload_has_landed_for_every_queue_when_it_returns)
{
    const rq_index n = large_size() / 8;
    int64_t *source = host_array(int64_t, n), *x = device_array(int64_t, n), total = 0;
    rq_queue *other = new_queue();
    for (int64_t round = 1; round <= 4; round++) {
        for (rq_index i = 0; i < n; i++) {
            source[i] = round;
        }
        assert_ok(rq_copy(queue, x, source, (size_t)n * sizeof *x));
        source[n - 1] = 0;
        assert_ok(add_up_launch(other, rq_range1(n), x, &total));
        assert_int_equal(total, round * n);
    }
}

TEST(asynchronous_copies_keep_their_place_whatever_the_kinds)
{
    enum {
        N = 1000,
        BYTES = N * sizeof(int64_t)
    };
    int64_t *x = pinned_array(int64_t, N), *first = host_array(int64_t, N), *second = host_array(int64_t, N);
    int64_t *y = device_array(int64_t, N), *last = pinned_array(int64_t, N);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_ok(rq_copy_async(queue, first, x, BYTES));
    assert_ok(rq_copy_async(queue, second, first, BYTES));
    assert_ok(rq_copy_async(queue, y, second, BYTES));
    assert_ok(rq_fill_async(queue, x, 0, BYTES));
    assert_ok(rq_copy_async(queue, last, y, BYTES));
    assert_ok(rq_queue_barrier(queue));
    assert_line(last, N, 1, 1);
    assert_line(x, N, 0, 0);
}

TEST(a_fill_sets_just_its_bytes)
{
    const size_t sizes[] = {1, 2, 3, 4, 63, 4096, 65537, (size_t)large_size()};
    FOR_EACH_KIND(kind)
    {
        for (size_t k = 0; k < COUNT(sizes); k++) {
            const size_t bytes = kind == RQ_MEMORY_UNIFIED ? sizes[k] % 100000 : sizes[k], whole = bytes + 16;
            const uint8_t byte = (uint8_t)(k * 37);
            unsigned char *wanted = untouched_bytes(whole), *x = copy_to(kind, wanted, whole);
            assert_ok((k % 2 ? rq_fill : rq_fill_async)(queue, x + k, byte, bytes));
            memset(wanted + k, byte, bytes);
            assert_holds(x, wanted, whole, text("filling %zu bytes of kind %d", bytes, kind));
        }
    }
}

TEST(an_empty_copy_or_fill_does_nothing)
{
    const unsigned char *wanted = untouched_bytes(64);
    unsigned char *x = upload(wanted, 64), *zeros = device_array(unsigned char, 64);
    assert_ok(rq_copy(queue, x, zeros, 0));
    assert_ok(rq_copy_async(queue, x, x, 0));
    assert_ok(rq_copy(queue, NULL, NULL, 0));
    assert_ok(rq_copy_2d(queue, x, 8, zeros, 8, 0, 8));
    assert_ok(rq_copy_2d_async(queue, x, 8, zeros, 8, 8, 0));
    assert_ok(rq_fill(queue, x, 0, 0));
    assert_ok(rq_fill_async(queue, NULL, 0, 0));
    assert_holds(x, wanted, 64, "empty commands");
}

TEST(bad_copies_and_fills_are_refused_and_write_nothing)
{
    const unsigned char *wanted = random_bytes(256);
    unsigned char *x = upload(wanted, 256), *zeros = device_array(unsigned char, 256);
    assert_invalid(rq_copy(NULL, x, zeros, 8));
    assert_invalid(rq_copy(queue, NULL, zeros, 8));
    assert_invalid(rq_copy_async(queue, x, NULL, 8));
    assert_invalid(rq_copy(queue, x, x, 8));
    assert_invalid(rq_copy(queue, x + 7, x, 8));
    assert_invalid(rq_copy_async(queue, x, x + 7, 8));
    assert_invalid(rq_copy(queue, x, zeros, SIZE_MAX));
    assert_invalid(rq_copy_2d(queue, x, 7, zeros, 8, 8, 2));
    assert_invalid(rq_copy_2d_async(queue, x, 8, zeros, 7, 8, 2));
    assert_invalid(rq_copy_2d(queue, x + 20, 16, x, 16, 8, 4));
    assert_invalid(rq_copy_2d(queue, x, SIZE_MAX / 2, zeros, SIZE_MAX / 2, 8, 4));
    assert_invalid(rq_fill(NULL, x, 0, 8));
    assert_invalid(rq_fill_async(queue, NULL, 0, 8));
    assert_holds(x, wanted, 256, "refused commands");
}
