#define AREA "arguments"
#include "common.h"

#include "arguments.rq.h"

#include <limits.h>

TEST(a_kernel_may_take_no_arguments)
{
    assert_ok(take_nothing_launch(queue, rq_range1(1000)));
    assert_usable(queue);
}

TEST(scalars_of_every_width_arrive)
{
    const char letter = (char)0xe9; /* Signed or not, as on the host. */
    const int64_t wanted[] = {INT64_MIN, 1, letter, -2, -128, -32768, 255, 65535, LONG_MAX, RED, -3, UINT_MAX};
    int64_t *whole = pinned_array(int64_t, COUNT(wanted));
    double *fractional = pinned_array(double, COUNT(wanted));
    assert_ok(take_scalars_launch(queue, rq_range1(COUNT(wanted)), INT64_MIN, true, 0.1, letter, ULLONG_MAX - 1, -128,
                                  -32768, 255, 0.3F, 65535, LONG_MAX, RED, SIZE_MAX - 2, UINT_MAX, whole, fractional));
    assert_ok(rq_queue_barrier(queue));
    assert_memory_equal(whole, wanted, sizeof wanted);
    assert_same(fractional[0], 0.1);
    assert_same(fractional[1], 0.3F);
}

TEST(structs_keep_the_layout_that_the_host_gave_them)
{
    const double wanted[] = {'a', 'c', 1, 2.5, -3, 4, 5.5, 1, 6.5, 7, -8, 9.5, GREEN, 5, -60, 4000000, 10, -11, 12};
    const struct nested deep = {true, {{0}, {0, 6.5, 7}}, {{0}, {0, 0, -8}}, {9.5F}, GREEN};
    double *out = pinned_array(double, COUNT(wanted));
    assert_ok(take_structs_launch(queue, rq_range1(COUNT(wanted)), (letters){{'a', 'b', 'c'}}, (padded){1, 2.5, -3}, 4,
                                  (aligned16){5.5F}, deep, (fields){5, -60, 4000000}, (aligned64){10, -11},
                                  (either){.bits = 12}, out));
    assert_ok(rq_queue_barrier(queue));
    for (size_t k = 0; k < COUNT(wanted); k++) {
        expect(out[k] == wanted[k], "value %zu is %g, not %g", k, out[k], wanted[k]);
    }
}

TEST(pointers_work_as_arrays_in_structs_and_through_memory)
{
    int64_t *x = device_array(int64_t, 200), *out = pinned_array(int64_t, 200);
    const int64_t *inside = x + 50;
    assert_ok(ramp_launch(queue, rq_range1(200), 0, x));
    assert_ok(take_pointers_launch(queue, rq_range1(100), (view){out, 2}, x, upload(&inside, 1), (const int64_t(*)[2])x,
                                   x + 100, NULL));
    assert_ok(rq_queue_barrier(queue));
    for (int64_t i = 0; i < 100; i++) {
        assert_int_equal(out[2 * i], i + (50 + i) + (2 * i + 1) + (100 + i));
        assert_int_equal(out[2 * i + 1], 0);
    }
}

TEST(each_iteration_has_its_own_copy_of_the_arguments)
{
    const rq_index n = large_size() / 4;
    int64_t *out = device_array(int64_t, n);
    assert_ok(change_arguments_launch(queue, rq_range1(n), 10, (padded){0, 5, 0}, out));
    assert_line(download(out, n), n, 16, 1);
}

TEST(four_kilobytes_of_arguments_are_copied_before_the_launch_returns)
{
    bulk *data = host_array(bulk, 1);
    const size_t count = COUNT(data->words);
    int64_t *out = pinned_array(int64_t, 3 * count), *wanted = host_array(int64_t, 3 * count);
    const rq_range range = rq_range1((rq_index)count);
    uint64_t seed = 6;
    delay(queue);
    for (size_t start = 0; start < 3 * count; start += count) {
        for (size_t i = 0; i < count; i++) {
            wanted[start + i] = data->words[i] = (int64_t)next_random(&seed);
        }
        int64_t *to = out + start;
        assert_ok(rq_launch_loop(queue, &take_most_kernel, &range, (const void *const[]){data, &to}));
        memset(data, 0, sizeof *data);
    }
    assert_ok(rq_queue_barrier(queue));
    assert_memory_equal(out, wanted, 3 * sizeof *data);
}

TEST(four_kilobytes_of_arguments_work_with_blocks_reducers_and_graphs)
{
    bulk data;
    int64_t wanted = 0, direct = 0, *recorded = pinned_array(int64_t, 1);
    for (int64_t i = 0; i < (int64_t)COUNT(data.words); i++) {
        data.words[i] = i % 251;
        wanted += 2 * i * (i % 251);
    }
    const rq_launch_args grid = grid_for(&take_most_in_blocks_kernel, 2, 100);
    assert_ok(rq_graph_begin(queue));
    assert_ok(take_most_in_blocks_launch(queue, grid, data, recorded));
    assert_ok(rq_graph_launch(end_graph(queue), queue));
    assert_ok(take_most_in_blocks_launch(queue, grid, data, &direct));
    assert_int_equal(direct, wanted);
    assert_int_equal(*recorded, wanted);
}
