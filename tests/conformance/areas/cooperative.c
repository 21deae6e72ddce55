#define AREA "cooperative"
#include "common.h"

#include "cooperative.rq.h"

enum {
    ROUNDS = 11
};

/* The largest cooperative grid of such blocks, with room for a value for each thread. */
static rq_launch_args full_grid(const rq_kernel *kernel, int32_t threads)
{
    if (!device->cooperative) {
        skip_because("the device has no cooperative launches");
    }
    rq_launch_args grid = grid_for(kernel, 0, threads);
    grid.cooperative = true;
    grid.shared_memory_size = grid.threads_per_block * (int32_t)sizeof(int64_t);
    grid.blocks_per_grid = plan_of(kernel, grid).max_cooperative_blocks;
    assert_true(grid.blocks_per_grid >= 1);
    return grid;
}

static int64_t *numbered_threads(rq_launch_args grid)
{
    int64_t *x = device_array(int64_t, threads_in(grid));
    assert_ok(ramp_launch(queue, rq_range1(threads_in(grid)), 0, x));
    assert_ok(rq_queue_barrier(queue));
    return x;
}

static void assert_rotated(const int64_t *x, rq_launch_args grid, rq_index rounds)
{
    const rq_index width = grid.threads_per_block;
    const int64_t *got = download(x, threads_in(grid));
    for (rq_index block = 0; block < grid.blocks_per_grid; block++) {
        assert_line(got + block * width, width, (block + rounds) % grid.blocks_per_grid * width + rounds, 1);
    }
}

TEST(a_grid_barrier_shows_each_block_the_writes_of_the_others)
{
    static const int32_t sizes[] = {1, 33, 256, 1024};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        rq_launch_args grid = full_grid(&rotate_kernel, sizes[k]);
        for (; grid.blocks_per_grid > 0; grid.blocks_per_grid /= 7) {
            int64_t *x = numbered_threads(grid);
            assert_ok(rotate_launch(queue, grid, ROUNDS, x, grid.threads_per_block));
            assert_rotated(x, grid, ROUNDS);
        }
    }
}

TEST(no_blocks_means_as_many_as_fit_and_reducers_work)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args full = full_grid(&head_count_kernel, *size);
        rq_launch_args grid = full;
        grid.blocks_per_grid = 0;
        assert_int_equal(plan_of(&head_count_kernel, grid).blocks, full.blocks_per_grid);

        uint32_t fewest_seen = 0;
        int64_t threads = 0;
        assert_ok(head_count_launch(queue, grid, device_array(uint32_t, 1), &fewest_seen, &threads));
        assert_int_equal(fewest_seen, full.blocks_per_grid);
        assert_int_equal(threads, threads_in(full));
        assert_usable(queue);
    }
}

TEST(a_kernel_with_no_grid_barrier_may_be_cooperative)
{
    const rq_launch_args grid = full_grid(&count_blocks_kernel, 64);
    int64_t blocks = 0;
    assert_ok(count_blocks_launch(queue, grid, &blocks));
    assert_int_equal(blocks, grid.blocks_per_grid);
}

TEST(a_graph_replays_a_cooperative_launch)
{
    const rq_launch_args grid = full_grid(&rotate_kernel, 128);
    int64_t *x = numbered_threads(grid);
    assert_ok(rq_graph_begin(queue));
    assert_ok(rotate_launch(queue, grid, ROUNDS, x, grid.threads_per_block));
    assert_ok(rotate_launch(queue, grid, 1, x, grid.threads_per_block));
    rq_graph *graph = end_graph(queue);
    for (int replay = 0; replay < 3; replay++) {
        assert_ok(rq_graph_launch(graph, queue));
    }
    assert_rotated(x, grid, 3 * (rq_index)(ROUNDS + 1));
}

static rq_launch_args contested_grid;
static int64_t *contested_values[3];

static void rotate_on_a_queue_of_its_own(int thread)
{
    rq_queue *own = new_queue();
    for (int launch = 0; launch < 5; launch++) {
        assert_ok(rotate_launch(own, contested_grid, 2, contested_values[thread], contested_grid.threads_per_block));
    }
    assert_ok(rq_queue_barrier(own));
}

TEST(full_grids_from_several_threads_do_not_deadlock)
{
    contested_grid = full_grid(&rotate_kernel, 256);
    for (size_t k = 0; k < COUNT(contested_values); k++) {
        contested_values[k] = numbered_threads(contested_grid);
    }
    run_on_threads(COUNT(contested_values), rotate_on_a_queue_of_its_own);
    for (size_t k = 0; k < COUNT(contested_values); k++) {
        assert_rotated(contested_values[k], contested_grid, 10);
    }
}

TEST(one_block_too_many_is_an_error_with_both_numbers)
{
    rq_launch_args grid = full_grid(&rotate_kernel, 256);
    grid.blocks_per_grid++;
    int64_t *x = numbered_threads(grid);
    assert_invalid(rotate_launch(queue, grid, 1, x, grid.threads_per_block));
    assert_contains(rq_last_error(), text("%d", grid.blocks_per_grid));
    assert_contains(rq_last_error(), text("%d", grid.blocks_per_grid - 1));
    assert_rotated(x, grid, 0);
}

TEST(a_grid_barrier_in_an_ordinary_launch_is_an_error)
{
    uint32_t *arrived = pinned_array(uint32_t, 1), fewest_seen = 0;
    int64_t threads = 0;
    assert_invalid(head_count_launch(queue, rq_blocks(100000, 1), arrived, &fewest_seen, &threads));
    assert_contains(rq_last_error(), "cooperative");
    assert_invalid(rotate_launch(queue, rq_blocks(1, 1), 1, device_array(int64_t, 1), 1));
    assert_usable(queue);
    assert_int_equal(*arrived, 0);
}

TEST(the_device_says_truly_whether_it_is_cooperative)
{
    const rq_launch_args grid = {1, 1, 0, true, {0}};
    int64_t blocks = 0;
    assert_int_equal(count_blocks_launch(queue, grid, &blocks), device->cooperative ? RQ_OK : RQ_ERROR_UNSUPPORTED);
    assert_int_equal(blocks, device->cooperative);
}
