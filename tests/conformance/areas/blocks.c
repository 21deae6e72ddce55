#define AREA "blocks"
#include "common.h"

#include "blocks.rq.h"

#include <math.h>

static void assert_all_present(rq_launch_args grid)
{
    const rq_index n = threads_in(grid);
    int64_t *present = device_array(int64_t, n + 1);
    assert_ok(roll_call_launch(queue, grid, grid.blocks_per_grid, grid.threads_per_block, present));
    const int64_t *got = download(present, n + 1);
    assert_line(got, n, 1, 0);
    assert_int_equal(got[n], 0);
}

TEST(each_thread_of_each_block_runs_once)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        assert_all_present(grid_for(&roll_call_kernel, 1, *size));
        assert_all_present(grid_for(&roll_call_kernel, 37, *size));
    }
    assert_all_present(grid_for(&roll_call_kernel, 4097, 3));
    assert_all_present(grid_for(&roll_call_kernel, quick ? 5000 : 200003, 2));
    assert_all_present(rq_blocks(0, 1));
}

/* Some drivers count a grid's threads in 32 bits. */
TEST_WITH(TEST_LARGE, a_grid_of_more_than_2_to_the_32_threads_runs_whole_or_is_refused)
{
    rq_launch_args grid = grid_for(&call_the_last_kernel, 1, 1024);
    grid.blocks_per_grid = (int32_t)(((rq_index)1 << 32) / grid.threads_per_block + 3);
    int64_t *last = pinned_array(int64_t, 1);
    const rq_status status = call_the_last_launch(queue, grid, last);
    assert_ok(rq_queue_barrier(queue));
    assert_true(status == RQ_OK || status == RQ_ERROR_INVALID_ARGUMENT || status == RQ_ERROR_UNSUPPORTED);
    assert_int_equal(*last, status == RQ_OK ? threads_in(grid) - 1 : 0);
}

TEST(a_thread_loop_ends_in_a_barrier)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&reverse_kernel, quick ? 5 : 300, *size);
        const rq_index n = threads_in(grid), width = grid.threads_per_block;
        int64_t *x = device_array(int64_t, n);
        assert_ok(ramp_launch(queue, rq_range1(n), 0, x));
        assert_ok(reverse_launch(queue, grid, x, x, width));
        const int64_t *got = download(x, n);
        for (rq_index base = 0; base < n; base += width) {
            assert_line(got + base, width, base + width - 1, -1);
        }
    }
}

TEST(private_variables_and_explicit_barriers_make_a_scan)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&scan_kernel, quick ? 3 : 150, *size);
        const rq_index n = threads_in(grid), width = grid.threads_per_block;
        int64_t *x = device_array(int64_t, n);
        assert_ok(ramp_launch(queue, rq_range1(n), 0, x));
        assert_ok(scan_launch(queue, grid, x, width));
        const int64_t *got = download(x, n);
        for (rq_index i = 0; i < n; i++) {
            expect(got[i] == triangle(i + 1) - triangle(i - i % width),
                   "with %" PRId64 " threads, item %" PRId64 " is %" PRId64, width, i, got[i]);
        }
    }
}

TEST(a_shared_out_range_and_a_single_thread_each_run_once)
{
    static const int64_t bounds[][2] = {{0, 0},
                                        {5, -5},
                                        {0, 1},
                                        {-40, 25},
                                        {7, 3007},
                                        {INT64_MAX - 70, INT64_MAX},
                                        {INT64_MIN, INT64_MIN + 3},
                                        {INT64_MAX, INT64_MIN}};
    FOR_EACH_BLOCK_SIZE(size)
    {
        for (size_t k = 0; k < COUNT(bounds); k++) {
            const rq_index length = bounds[k][1] > bounds[k][0] ? bounds[k][1] - bounds[k][0] : 0;
            int64_t *visits = device_array(int64_t, 3 * length + 3), *totals = visits + 3 * length;
            assert_ok(share_out_launch(queue, grid_for(&share_out_kernel, 3, *size), bounds[k][0], bounds[k][1], visits,
                                       totals, 1));
            const int64_t *got = download(visits, 3 * length + 3);
            for (rq_index block = 0; block < 3; block++) {
                assert_line(got + block * length, length, block + 1, 0);
            }
            assert_line(got + 3 * length, 3, length + 1, length);
        }
    }
}

/* Block 0 has small numbers, 1 the same and a NaN, 2 zeros of both signs, 3 only negative numbers, and 4 positive. */
static numbers item_to_fold(rq_index block, bool is_chosen, uint64_t *seed)
{
    const uint64_t bits = next_random(seed);
    const double small = (double)(bits % 1000) + 1;
    const double choices[] = {small - 500, is_chosen ? NAN : small, is_chosen ? -0.0 : 0.0, -small, small};
    const uint64_t whole = block == 3 ? bits | 0x8000000080000000 : block == 4 ? bits & 0x7fffffff7fffffff : bits;
    return (numbers){(int32_t)whole, (uint32_t)whole, (int64_t)whole, whole, (float)choices[block], choices[block]};
}

static double lesser(double a, double b)
{
    return isnan(a) || a < b || (a == b && signbit(a)) ? a : b;
}

static folds fold_serially(const numbers *items, rq_index count)
{
    folds all = {{0}, items[0], items[0]};
    for (const numbers *item = items; item < items + count; item++) {
#define FOLD_INTEGER(member, type)                                                        \
    all.sum.member = (type)((uint64_t)all.sum.member + (uint64_t)item->member);           \
    all.least.member = item->member < all.least.member ? item->member : all.least.member; \
    all.most.member = item->member > all.most.member ? item->member : all.most.member
        FOLD_INTEGER(i32, int32_t);
        FOLD_INTEGER(u32, uint32_t);
        FOLD_INTEGER(i64, int64_t);
        FOLD_INTEGER(u64, uint64_t);
        all.sum.f64 += item->f64;
        all.least.f64 = lesser(all.least.f64, item->f64);
        all.most.f64 = -lesser(-all.most.f64, -item->f64);
    }
    return all;
}

static void assert_numbers(const numbers *got, const numbers *wanted, const char *what, int32_t threads, rq_index i)
{
    const bool same[] = {got->i32 == wanted->i32,
                         got->u32 == wanted->u32,
                         got->i64 == wanted->i64,
                         got->u64 == wanted->u64,
                         same_number(got->f32, wanted->f64),
                         same_number(got->f64, wanted->f64)};
    for (size_t k = 0; k < COUNT(same); k++) {
        expect(same[k], "in blocks of %d, thread %" PRId64 " has the wrong %s for member %zu (f64: %g, wanted %g)",
               threads, i, what, k, got->f64, wanted->f64);
    }
}

TEST(folds_give_every_thread_the_same_result_by_the_reducers_rules)
{
    uint64_t seed = 5;
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&fold_all_kernel, 5, *size);
        const int32_t width = grid.threads_per_block;
        const rq_index n = threads_in(grid), chosen = *size % 2 ? width - 1 : random_below(&seed, width);
        numbers *items = host_array(numbers, n);
        for (rq_index i = 0; i < n; i++) {
            items[i] = item_to_fold(i / width, i % width == chosen, &seed);
        }
        folds *out = device_array(folds, n);
        assert_ok(fold_all_launch(queue, grid, upload(items, n), out));
        const folds *got = download(out, n);
        for (rq_index base = 0; base < n; base += width) {
            const folds wanted = fold_serially(items + base, width);
            for (rq_index i = base; i < base + width; i++) {
                assert_numbers(&got[i].sum, &wanted.sum, "sum", width, i);
                assert_numbers(&got[i].least, &wanted.least, "min", width, i);
                assert_numbers(&got[i].most, &wanted.most, "max", width, i);
            }
        }
    }
}

static void assert_shared_memory_works(rq_launch_args grid, rq_index bytes, rq_index lines)
{
    int64_t right = -1;
    uint64_t misalignment = 1;
    assert_ok(use_shared_launch(queue, grid, bytes, lines, bytes, &right, lines, lines, &misalignment));
    expect(right == grid.blocks_per_grid * (bytes + lines) && misalignment == 0,
           "%" PRId64 " bytes and %" PRId64 " lines: %" PRId64 " read back, misaligned by %" PRIu64, bytes, lines,
           right, misalignment);
}

static int32_t shared_memory_limit(void)
{
    return plan_of(&use_shared_kernel, rq_blocks(1, 1)).max_shared_memory;
}

TEST(shared_arrays_are_aligned_and_apart)
{
    rq_launch_args grid = grid_for(&use_shared_kernel, 50, 96);
    assert_shared_memory_works(grid, 0, 0);
    assert_shared_memory_works(grid, 1, 1);
    assert_shared_memory_works(grid, 0, 7);
    assert_shared_memory_works(grid, 1001, 33);
    grid.shared_memory_size = 8;
    assert_shared_memory_works(grid, 1001, 33);
    grid.shared_memory_size = shared_memory_limit();
    assert_shared_memory_works(grid, 1001, 33);
}

TEST(shared_memory_works_on_both_sides_of_48_kib_and_at_the_limit)
{
    const int32_t limit = shared_memory_limit() / 64 * 64, line = 48 * 1024;
    const int32_t sizes[] = {line - 2048, line - 64, line, line + 64, limit, 100, limit};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        if (sizes[k] <= limit) {
            assert_shared_memory_works(grid_for(&use_shared_kernel, quick ? 3 : 40, k % 2 ? 1024 : 128), sizes[k], 0);
        }
    }
    if (limit <= line) {
        skip_because("the device has no more than 48 KiB of shared memory");
    }
}

static void use_a_share_of_the_limit(int thread)
{
    for (int round = 0; round < (quick ? 2 : 10); round++) {
        const rq_index bytes = shared_memory_limit() / 64 * (rq_index)(64 - 8 * ((thread + round) % 8));
        assert_shared_memory_works(grid_for(&use_shared_kernel, 2, 256), bytes, 0);
    }
}

TEST(eight_threads_launch_one_kernel_with_different_shared_memory)
{
    run_on_threads(8, use_a_share_of_the_limit);
}

TEST(too_much_shared_memory_is_an_error_with_both_numbers)
{
    const int32_t limit = plan_of(&reverse_kernel, rq_blocks(1, 1)).max_shared_memory, wanted = limit / 8 * 8 + 8;
    int64_t *x = device_array(int64_t, 1);
    rq_launch_args grid = rq_blocks(1, 1);
    assert_invalid(reverse_launch(queue, grid, x, x, wanted / 8));
    assert_contains(rq_last_error(), text("%d", limit));
    assert_contains(rq_last_error(), text("%d", wanted));
    assert_invalid(reverse_launch(queue, grid, x, x, INT64_MAX));
    assert_invalid(reverse_launch(queue, grid, x, x, ((rq_index)1 << 61) + 1));
    assert_invalid(reverse_launch(queue, grid, x, x, ((rq_index)1 << 29) + 1));
    assert_invalid(reverse_launch(queue, grid, x, x, -1));
    grid.shared_memory_size = limit + 1;
    assert_invalid(reverse_launch(queue, grid, x, x, 1));
    assert_contains(rq_last_error(), text("%d", limit + 1));
    assert_usable(queue);
}

static void assert_reduces_in_blocks(rq_launch_args grid)
{
    const rq_index n = threads_in(grid);
    int64_t by_thread = -1;
    uint32_t by_block = 99;
    rq_loc_f64 least = {0};
    assert_ok(reduce_in_blocks_launch(queue, grid, &by_thread, &by_block, &least));
    assert_int_equal(by_thread, triangle(n));
    assert_int_equal(by_block, grid.blocks_per_grid);
    assert_same(least.value, n == 0 ? INFINITY : n < 20);
    assert_int_equal(least.index, n == 0 ? -1 : n < 20 ? 0 : 19);
}

TEST(reducers_work_inside_block_kernels)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        assert_reduces_in_blocks(grid_for(&reduce_in_blocks_kernel, 1, *size));
        assert_reduces_in_blocks(grid_for(&reduce_in_blocks_kernel, quick ? 9 : 1031, *size));
        assert_reduces_in_blocks(grid_for(&reduce_in_blocks_kernel, 0, *size));
    }
    assert_reduces_in_blocks(grid_for(&reduce_in_blocks_kernel, quick ? 5000 : 200003, 33));
}

TEST(a_graph_holds_block_kernels_with_much_shared_memory)
{
    const rq_index bytes = shared_memory_limit() - 256;
    int64_t *right = pinned_array(int64_t, 2);
    uint64_t *misalignment = device_array(uint64_t, 1);
    const rq_launch_args grid = grid_for(&use_shared_kernel, 3, 128);
    assert_ok(rq_graph_begin(queue));
    assert_ok(use_shared_launch(queue, grid, bytes, 1, bytes, &right[0], 1, 1, misalignment));
    assert_ok(use_shared_launch(queue, grid, 10, 0, 10, &right[1], 0, 0, misalignment));
    assert_ok(rq_graph_launch(end_graph(queue), queue));
    assert_ok(rq_queue_barrier(queue));
    assert_int_equal(right[0], 3 * (bytes + 1));
    assert_int_equal(right[1], 30);
}

TEST(a_plan_is_within_the_device_and_falls_with_demand)
{
    rq_launch_args grid = grid_for(&reverse_kernel, 100, 64);
    const rq_kernel_plan light = plan_of(&reverse_kernel, grid);
    assert_in_range(light.max_threads_per_block, 1, device->max_threads_per_block);
    assert_in_range(light.max_shared_memory, 0, device->max_shared_memory);
    assert_int_equal(light.threads_per_block, grid.threads_per_block);
    assert_true(light.blocks >= 1 && light.workers >= 1);
    assert_true(light.blocks_per_multiprocessor >= 1);
    assert_true(!device->cooperative || light.max_cooperative_blocks >= 1);

    grid.threads_per_block = light.max_threads_per_block;
    grid.shared_memory_size = light.max_shared_memory;
    const rq_kernel_plan heavy = plan_of(&reverse_kernel, grid);
    assert_in_range(heavy.blocks_per_multiprocessor, 1, light.blocks_per_multiprocessor);
    assert_in_range(heavy.max_cooperative_blocks, 0, light.max_cooperative_blocks);
}

TEST(bad_block_launches_and_plans_are_refused)
{
    const int32_t limit = plan_of(&roll_call_kernel, rq_blocks(1, 1)).max_threads_per_block;
    const rq_launch_args wrong[] = {rq_blocks(-1, 1),        rq_blocks(1, 0),        rq_blocks(1, -1),
                                    rq_blocks(1, limit + 1), {1, 1, -1, false, {0}}, {1, 1, 0, false, {[7] = 1}}};
    int64_t one = 1, *present = device_array(int64_t, 1);
    for (size_t k = 0; k < COUNT(wrong); k++) {
        expect(roll_call_launch(queue, wrong[k], 1, 1, present) == RQ_ERROR_INVALID_ARGUMENT, "grid %zu is taken", k);
    }
    const void *const arguments[] = {&one, &one, &present, &present};
    const rq_launch_args grid = rq_blocks(1, 1);
    const rq_range range = rq_range1(1);
    assert_invalid(rq_launch_loop(queue, &roll_call_kernel, &range, arguments));
    assert_invalid(rq_launch_blocks(queue, &affine_kernel, &grid, arguments));
    assert_invalid(rq_launch_blocks(queue, &roll_call_kernel, NULL, arguments));
    assert_invalid(rq_launch_blocks(NULL, &roll_call_kernel, &grid, arguments));
    assert_line(download(present, 1), 1, 0, 0);

    rq_kernel_plan plan;
    assert_invalid(rq_plan_blocks(NULL, &roll_call_kernel, grid, &plan));
    assert_invalid(rq_plan_blocks(runner, NULL, grid, &plan));
    assert_invalid(rq_plan_blocks(runner, &roll_call_kernel, grid, NULL));
    assert_invalid(rq_plan_blocks(runner, &affine_kernel, grid, &plan));
    assert_invalid(rq_plan_blocks(runner, &roll_call_kernel, rq_blocks(-1, 1), &plan));
    assert_invalid(rq_plan_loop(runner, &roll_call_kernel, range, &plan));
    assert_invalid(rq_plan_loop(runner, &affine_kernel, rq_range2(1, 1), &plan));
    assert_invalid(rq_plan_loop(runner, &affine_kernel, range, NULL));
}
