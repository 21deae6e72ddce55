#define AREA "loops"
#include "common.h"

#include "loops.rq.h"

static rq_range starting_at(rq_range range, const rq_index begin[RQ_MAX_RANK])
{
    for (int d = 0; d < range.rank; d++) {
        range.begin[d] = begin[d];
        range.end[d] += begin[d];
    }
    return range;
}

static const char *describe(rq_range range)
{
    const char *dimensions = "";
    for (int d = 0; d < range.rank; d++) {
        dimensions = text("%s[%" PRId64 ", %" PRId64 ") ", dimensions, range.begin[d], range.end[d]);
    }
    return text("%swith a hint of %d threads", dimensions, range.threads_per_block);
}

/* Runs the range with and without a reducer. The first counter, and the last, are for strays. */
static void assert_visits_each_once(rq_range range)
{
    static const rq_kernel *const kernels[RQ_MAX_RANK][2] = {{&visit1_kernel, &visit_and_add1_kernel},
                                                             {&visit2_kernel, &visit_and_add2_kernel},
                                                             {&visit3_kernel, &visit_and_add3_kernel},
                                                             {&visit4_kernel, &visit_and_add4_kernel}};
    box space = {{0}, {1, 1, 1, 1}};
    rq_index count = 1;
    for (int d = 0; d < range.rank; d++) {
        space.begin[d] = range.begin[d];
        space.extent[d] = range.end[d] > range.begin[d] ? range.end[d] - range.begin[d] : 0;
        count *= space.extent[d];
    }
    const size_t bytes = (size_t)(count + 2) * sizeof(uint32_t);
    uint32_t *visits = rq_alloc_async(queue, RQ_MEMORY_DEVICE, bytes), *seen = malloc(bytes);
    uint64_t total = 0, *result = &total;
    const void *const arguments[] = {&space, &visits, &result};
    expect(visits && seen, "out of memory");

    for (int reduces = 0; reduces < 2; reduces++) {
        assert_ok(rq_fill_async(queue, visits, 0, bytes));
        assert_ok(rq_launch_loop(queue, kernels[range.rank - 1][reduces], &range, arguments));
        assert_ok(rq_copy(queue, seen, visits, bytes));
        for (rq_index k = 0; k < count + 2; k++) {
            expect(seen[k] == (k >= 1 && k <= count), "%s, %s a reducer: point %" PRId64 " (-1: outside) ran %u times",
                   describe(range), reduces ? "with" : "without", k - 1, seen[k]);
        }
    }
    expect(total == (uint64_t)triangle(count + 1), "%s: the sum is %" PRIu64, describe(range), total);
    assert_ok(rq_free_async(queue, visits));
    free(seen);
}

static void assert_each_visited_once(const rq_range *ranges, size_t count)
{
    for (size_t k = 0; k < count; k++) {
        assert_visits_each_once(ranges[k]);
    }
}

TEST(known_sums_over_each_rank)
{
    int64_t totals[4] = {0};
    assert_ok(weigh1_launch(queue, rq_range1(1000), &totals[0]));
    assert_ok(weigh2_launch(queue, rq_range2(1000, 3), &totals[1]));
    assert_ok(weigh3_launch(queue, rq_range3(1000, 3, 4), &totals[2]));
    assert_ok(weigh4_launch(queue, rq_range4(1000, 3, 4, 13), &totals[3]));
    assert_int_equal(totals[0], 999000);
    assert_int_equal(totals[1], 3006000);
    assert_int_equal(totals[2], 12096000);
    assert_int_equal(totals[3], 164736000);
}

TEST(each_index_runs_once_around_every_power_of_two)
{
    for (rq_index n = 0; n <= 70; n++) {
        assert_visits_each_once(rq_range1(n));
    }
    for (rq_index power = 128; power < large_size(); power *= 2) {
        for (rq_index n = power - 1; n <= power + 1; n++) {
            assert_visits_each_once(rq_range1(n));
        }
    }
}

/* A range of about `size` points, which random factors share out over the dimensions in a random order. */
static rq_range random_range(uint64_t *seed, int rank, rq_index size)
{
    rq_range range = {.rank = rank};
    const rq_index first = random_below(seed, rank);
    for (int d = 0; d < rank; d++) {
        const rq_index most = (rq_index)1 << random_below(seed, 64 - __builtin_clzll((uint64_t)size));
        const rq_index extent = d == rank - 1 ? size : 1 + random_below(seed, most);
        const rq_index at = (first + d) % rank;
        range.begin[at] = random_below(seed, 3) ? 0 : random_below(seed, 2001) - 1000;
        range.end[at] = range.begin[at] + extent;
        size /= extent;
    }
    return range;
}

TEST(each_index_runs_once_in_small_ranges_of_random_shape)
{
    uint64_t seed = 1;
    for (int round = 0; round < (quick ? 90 : 600); round++) {
        assert_visits_each_once(random_range(&seed, 2 + round % 3, 1 + random_below(&seed, round % 2 ? 300 : 20000)));
    }
}

TEST(each_index_runs_once_in_large_ranges_of_random_shape)
{
    uint64_t seed = 2;
    for (int round = 0; round < (quick ? 6 : 36); round++) {
        const rq_index size = large_size() / 20 + random_below(&seed, large_size() / 2);
        assert_visits_each_once(random_range(&seed, 2 + round % 3, size));
    }
}

TEST(each_index_runs_once_in_thin_ranges)
{
    const rq_index n = quick ? 70001 : 1 << 21, m = quick ? 7001 : 300007;
    const rq_range ranges[] = {rq_range2(2, n),       rq_range2(n, 2),       rq_range2(1, m),
                               rq_range2(m, 1),       rq_range3(m, 1, 3),    rq_range3(3, m, 1),
                               rq_range3(1, 3, m),    rq_range4(m, 2, 1, 2), rq_range4(2, m, 2, 1),
                               rq_range4(1, 2, m, 2), rq_range4(2, 1, 2, m), rq_range4(1, 1, 1, 1)};
    assert_each_visited_once(ranges, COUNT(ranges));
}

/* A GPU's grid has at most 65,535 blocks in its second and third dimensions. */
TEST_WITH(TEST_LARGE, each_index_runs_once_when_outer_dimensions_pass_65535)
{
    const rq_range ranges[] = {rq_range2(65537, 33),     rq_range2(65536, 129),      rq_range3(65537, 2, 32),
                               rq_range3(2, 65537, 32),  rq_range4(257, 257, 2, 32), rq_range3(130, 131, 257),
                               rq_range4(17, 33, 65, 64)};
    assert_each_visited_once(ranges, COUNT(ranges));
}

TEST(bounds_may_be_negative_or_at_the_ends_of_64_bits)
{
    const rq_index n = large_size() / 4;
    const rq_range shapes[] = {rq_range1(1),         rq_range1(1000),         rq_range1(n),
                               rq_range2(37, 45),    rq_range2(n / 300, 301), rq_range3(5, 7, 19),
                               rq_range4(3, 4, 5, 6)};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        const rq_index *extent = shapes[k].end;
        const rq_index begins[][RQ_MAX_RANK] = {
            {-extent[0] / 2, -extent[1], -1, -1000000},
            {INT32_MAX - extent[0] / 2, (rq_index)UINT32_MAX - 2, INT32_MIN - (rq_index)2, INT32_MAX - 2},
            {INT64_MIN, INT64_MIN, INT64_MIN, INT64_MIN},
            {INT64_MAX - extent[0], INT64_MAX - extent[1], INT64_MAX - extent[2], INT64_MAX - extent[3]}};
        for (size_t b = 0; b < COUNT(begins); b++) {
            assert_visits_each_once(starting_at(shapes[k], begins[b]));
        }
    }
}

TEST(any_block_size_gives_the_same_visits)
{
    static const int32_t hints[] = {1, 31, 32, 33, 64, 180, 1023, 1024};
    for (size_t k = 0; k < COUNT(hints); k++) {
        rq_range ranges[] = {rq_range1(7),      rq_range1(5003),      rq_range1(large_size() / 6),
                             rq_range2(70, 71), rq_range3(9, 200, 5), rq_range4(3, 5, 7, large_size() / 1000)};
        for (size_t r = 0; r < COUNT(ranges); r++) {
            ranges[r].threads_per_block = hints[k];
        }
        assert_each_visited_once(ranges, COUNT(ranges));
    }
}

TEST(a_range_is_empty_if_any_dimension_is)
{
    const rq_range ranges[] = {rq_range1(-1),
                               rq_range1(INT64_MIN),
                               rq_range2(0, 5),
                               rq_range2(5, 0),
                               rq_range2(-3, -3),
                               rq_range3(5, -1, 5),
                               rq_range4(5, 5, 5, 0),
                               rq_range4(0, 5, 5, 5),
                               {1, 0, {INT64_MAX}, {INT64_MIN}, {0}},
                               {2, 0, {3, 9}, {8, 9}, {0}}};
    assert_each_visited_once(ranges, COUNT(ranges));

    int64_t total = -1;
    assert_ok(weigh3_launch(queue, rq_range3(INT64_MAX, INT64_MAX, 0), &total));
    assert_int_equal(total, 0);
}

TEST(a_vector_loop_writes_just_its_range_at_any_alignment)
{
    const rq_index n = large_size(), sizes[] = {1, 15, 17, 1023, 1025, 4099, n / 7, n - 8};
    float *wanted = host_array(float, n), *ramp = host_array(float, n), *y = device_array(float, n);
    for (rq_index i = 0; i < n; i++) {
        ramp[i] = (float)(i % 1000);
    }
    const float *x = upload(ramp, n);
    for (size_t k = 0; k < COUNT(sizes); k++) {
        assert_ok(accumulate_launch(queue, rq_range1(sizes[k]), 2, x + k % 3, y + k));
        for (rq_index i = 0; i < sizes[k]; i++) {
            (wanted + k)[i] += 2 * (ramp + k % 3)[i];
        }
    }
    assert_memory_equal(download(y, n), wanted, (size_t)n * sizeof *y);
}

/* The Laplacian of i^2 + 2 j^2 + 3 k^2 is 12. */
TEST(a_stencil_covers_the_interior_alone)
{
    const rq_index side = quick ? 35 : 131, n = side * side * side;
    int32_t *field = host_array(int32_t, n), *out = device_array(int32_t, n);
    for (rq_index at = 0; at < n; at++) {
        const rq_index i = at / side / side, j = at / side % side, k = at % side;
        field[at] = (int32_t)(i * i + 2 * j * j + 3 * k * k);
    }
    const rq_range interior = {3, 0, {1, 1, 1}, {side - 1, side - 1, side - 1}, {0}};
    assert_ok(laplacian_launch(queue, interior, side, upload(field, n), out));
    const int32_t *got = download(out, n);
    for (rq_index at = 0; at < n; at++) {
        const bool inside = at / side / side % (side - 1) && at / side % side % (side - 1) && at % side % (side - 1);
        expect(got[at] == (inside ? 12 : 0), "point %" PRId64 " is %d", at, got[at]);
    }
}

/* The sum of 2 i over i < n, modulo 2^64. */
static uint64_t twice_triangle(uint64_t n)
{
    return n * (n - 1);
}

TEST_WITH(TEST_LARGE, a_reduction_runs_2_to_the_31_and_32_iterations)
{
    const rq_index sizes[] = {(rq_index)1 << 31, ((rq_index)1 << 31) + 5, (rq_index)1 << 32, ((rq_index)1 << 32) + 7};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        int64_t total = 0;
        assert_ok(weigh1_launch(queue, rq_range1(sizes[k]), &total));
        assert_int_equal(total, twice_triangle((uint64_t)sizes[k]));
    }
}

TEST_WITH(TEST_LARGE, a_range_of_rank_2_passes_2_to_the_32_iterations)
{
    const rq_index shapes[][2] = {{65539, 65537}, {3, ((rq_index)1 << 31) + 3}, {((rq_index)1 << 32) + 3, 1}};
    /* A CPU would take many seconds over the later ones. */
    for (size_t k = 0; k < (device_is_a_cpu() ? 1 : COUNT(shapes)); k++) {
        const uint64_t rows = (uint64_t)shapes[k][0], columns = (uint64_t)shapes[k][1];
        int64_t total = 0;
        assert_ok(weigh2_launch(queue, rq_range2(shapes[k][0], shapes[k][1]), &total));
        assert_int_equal(total, twice_triangle(rows) * columns + 3 * (uint64_t)triangle(shapes[k][1]) * rows);
    }
}

TEST_WITH(TEST_LARGE, a_plain_loop_passes_2_to_the_32_iterations)
{
    const rq_index last = ((rq_index)1 << 32) + 6, count = (last >> 20) + 2;
    /* Blocks of one thread are more than a GPU's grid holds. */
    for (int32_t hint = 0; hint <= !device_is_a_cpu(); hint++) {
        uint32_t *marks = device_array(uint32_t, count);
        rq_range range = rq_range1(last + 1);
        range.threads_per_block = hint;
        assert_ok(mark_sparsely_launch(queue, range, last, marks));
        const uint32_t *seen = download(marks, count);
        for (rq_index k = 0; k < count; k++) {
            expect(seen[k] == (k > 0), "with a hint of %d threads, mark %" PRId64 " is %u", hint, k, seen[k]);
        }
    }
}

TEST(a_range_whose_count_overflows_is_refused)
{
    const rq_index half = (rq_index)1 << 32;
    int64_t total = -1;
    assert_invalid(weigh1_launch(queue, (rq_range){1, 0, {INT64_MIN}, {INT64_MAX}, {0}}, &total));
    assert_invalid(weigh1_launch(queue, (rq_range){1, 0, {-1}, {INT64_MAX}, {0}}, &total));
    assert_invalid(weigh2_launch(queue, rq_range2(half, half), &total));
    assert_invalid(weigh2_launch(queue, rq_range2(half, half / 2), &total));
    assert_invalid(weigh4_launch(queue, rq_range4(65536, 65536, 65536, 65537), &total));
    assert_int_equal(total, -1);
}

TEST(bad_loop_launches_are_refused)
{
    int64_t total = -1, *result = &total;
    const void *const arguments[] = {&result};
    const rq_range range = rq_range1(10);
    assert_invalid(weigh2_launch(queue, range, &total));
    assert_contains(rq_last_error(), "weigh2");
    assert_invalid(weigh1_launch(queue, rq_range2(2, 2), &total));
    assert_invalid(weigh1_launch(queue, (rq_range){0}, &total));
    assert_invalid(weigh4_launch(queue, (rq_range){5, 0, {0}, {1, 1, 1, 1}, {0}}, &total));
    assert_invalid(weigh1_launch(queue, (rq_range){1, -1, {0}, {10}, {0}}, &total));
    assert_invalid(weigh1_launch(queue, (rq_range){1, 0, {0}, {10}, {[7] = 1}}, &total));
    assert_invalid(weigh1_launch(queue, range, NULL));
    assert_invalid(weigh1_launch(NULL, range, &total));
    assert_invalid(rq_launch_loop(queue, NULL, &range, arguments));
    assert_invalid(rq_launch_loop(queue, &weigh1_kernel, NULL, arguments));
    assert_invalid(rq_launch_loop(queue, &weigh1_kernel, &range, NULL));
    assert_invalid(rq_launch_loop(queue, &(rq_kernel){weigh1_kernel.module, 9999}, &range, arguments));
    assert_int_equal(total, -1);
    assert_usable(queue);
}
