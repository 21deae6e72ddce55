#define AREA "large"
#include "common.h"

#include "large.rq.h"

/* Of the numbers below `count`, each in the bin of its remainder. */
static void assert_binned(const histogram *all, rq_index count)
{
    for (rq_index k = 0; k < HISTOGRAM_BINS; k++) {
        assert_int_equal(all->bins[k], count / HISTOGRAM_BINS + (k < count % HISTOGRAM_BINS));
    }
}

TEST(a_reducer_of_kilobytes_gives_its_result)
{
    static const rq_index counts[] = {0, 1, 700, 20011};
    histogram *all = host_array(histogram, 1);
    for (size_t k = 0; k < COUNT(counts); k++) {
        assert_ok(bin_iterations_launch(queue, rq_range1(counts[k]), all));
        assert_binned(all, counts[k]);
    }
}

TEST(a_reducer_of_kilobytes_replays_beside_another_in_a_block_kernel)
{
    const rq_launch_args grid = grid_for(&bin_threads_kernel, 9, 100);
    histogram *all = pinned_array(histogram, 1);
    int64_t *threads = pinned_array(int64_t, 1);
    assert_ok(rq_graph_begin(queue));
    assert_ok(bin_threads_launch(queue, grid, all, threads));
    rq_graph *graph = end_graph(queue);
    for (int replay = 0; replay < 2; replay++) {
        assert_ok(rq_graph_launch(graph, queue));
        assert_ok(rq_queue_barrier(queue));
        assert_binned(all, threads_in(grid));
        assert_int_equal(*threads, threads_in(grid));
    }
}

TEST(two_large_reducers_of_odd_sizes_repeat_bit_for_bit)
{
    const rq_index rows = quick ? 1 : 6, laps = quick ? 1 : 4, columns = laps * SPECTRUM_BANDS;
    peaks *highest = host_array(peaks, 1);
    spectrum *light = host_array(spectrum, 2);
    for (int pass = 0; pass < 2; pass++) {
        assert_ok(survey_cells_launch(queue, rq_range2(rows, columns), highest, &light[pass]));
    }
    for (rq_index column = 0; column < PEAK_COUNT; column++) {
        assert_int_equal(highest->at[PEAK_COUNT - 1 - column], column < columns ? rows - 1 + column % 7 : -1);
    }
    float expected = 0;
    for (rq_index row = 1; row <= rows; row++) {
        expected += (float)laps / (float)row;
    }
    for (int k = 0; k < SPECTRUM_BANDS; k++) {
        assert_float_equal(light->bands[k], expected, 1e-4F);
    }
    assert_memory_equal(&light[0], &light[1], sizeof *light);
}

static void assert_private_profiles(rq_launch_args grid)
{
    int64_t *tops = device_array(int64_t, threads_in(grid));
    assert_ok(top_of_private_profile_launch(queue, grid, PROFILE_LEVELS, tops));
    assert_line(download(tops, threads_in(grid)), threads_in(grid), PROFILE_LEVELS - 1, 1);
}

TEST(each_thread_keeps_a_private_variable_of_kilobytes)
{
    static const int32_t sizes[] = {1, 33, 1024};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        assert_private_profiles(grid_for(&top_of_private_profile_kernel, 5, sizes[k]));
    }
}

TEST(a_cooperative_launch_keeps_private_variables_of_kilobytes)
{
    if (!device->cooperative) {
        skip_because("the device has no cooperative launches");
    }
    rq_launch_args grid = grid_for(&top_of_private_profile_kernel, 0, 33);
    grid.cooperative = true;
    const int32_t most = plan_of(&top_of_private_profile_kernel, grid).max_cooperative_blocks;
    grid.blocks_per_grid = most < 4 ? most : 4;
    assert_private_profiles(grid);
}

TEST(an_iteration_has_a_local_array_of_kilobytes)
{
    const rq_index count = 3001;
    int64_t *tops = device_array(int64_t, count);
    assert_ok(top_of_local_profile_launch(queue, rq_range1(count), PROFILE_LEVELS, tops));
    assert_line(download(tops, count), count, PROFILE_LEVELS - 1, 1);
}
