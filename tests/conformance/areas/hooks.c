#define AREA "hooks"
#include "common.h"

#include "hooks.rq.h"

static witness first_witness(rq_kernel_plan plan)
{
    assert_true(plan.workers >= 1);
    return (witness){device_array(diary, plan.workers + 1), plan.workers, 1, -1, 0};
}

static witness second_witness(witness first)
{
    first.digit = 2;
    return first;
}

static rq_kernel_plan loop_plan(const rq_kernel *kernel, rq_range range)
{
    rq_kernel_plan plan;
    assert_ok(rq_plan_loop(runner, kernel, range, &plan));
    return plan;
}

/* Each planned worker, and no other, ran both begin hooks and then both end hooks, left to right. */
static void assert_testimony(witness first, rq_index iterations)
{
    diary *diaries = download(first.diaries, first.workers + 1);
    rq_index total = 0;
    for (rq_index worker = 0; worker <= first.workers; worker++) {
        expect(diaries[worker].calls == (worker < first.workers ? 1234 : 0),
               "over %" PRId64 " iterations, worker %" PRId64 " of %" PRId64 " made the calls %" PRId64, iterations,
               worker, first.workers, diaries[worker].calls);
        total += diaries[worker].iterations;
    }
    assert_int_equal(total, iterations);
}

TEST(each_planned_worker_runs_its_hooks_once_and_in_order)
{
    const rq_index sizes[] = {0, 1, 15, 257, 5000, large_size() / 7, large_size()};
    static const int32_t hints[] = {0, 33, 1024};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        for (size_t h = 0; h < COUNT(hints); h++) {
            const rq_range range = {1, hints[h], {-3}, {sizes[k] - 3}, {0}};
            const witness first = first_witness(loop_plan(&observe_kernel, range));
            assert_ok(observe_launch(queue, range, first, second_witness(first)));
            assert_testimony(first, sizes[k]);
        }
    }
}

TEST(hooks_and_reducers_share_a_kernel_of_rank_2)
{
    const rq_index shapes[][2] = {{0, 5}, {1, 1}, {3, 700}, {700, 3}, {large_size() / 1000, 999}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        const rq_range range = rq_range2(shapes[k][0], shapes[k][1]);
        const witness first = first_witness(loop_plan(&observe_and_add_kernel, range));
        int64_t total = -1;
        assert_ok(observe_and_add_launch(queue, range, first, &total, second_witness(first)));
        assert_int_equal(total, shapes[k][0] * shapes[k][1]);
        assert_testimony(first, total);
    }
}

TEST(hooks_run_in_block_kernels)
{
    static const int32_t shapes[][2] = {{0, 32}, {1, 1}, {7, 33}, {3, 1023}, {5001, 8}};
    for (size_t k = 0; k < COUNT(shapes); k++) {
        const rq_launch_args grid = grid_for(&observe_blocks_kernel, shapes[k][0], shapes[k][1]);
        const witness first = first_witness(plan_of(&observe_blocks_kernel, grid));
        assert_ok(observe_blocks_launch(queue, grid, first, second_witness(first)));
        assert_testimony(first, threads_in(grid));
    }
}

TEST(a_graph_runs_hooks_from_the_recorded_value_at_each_replay)
{
    const rq_range range = rq_range1(5000);
    const witness first = first_witness(loop_plan(&observe_kernel, range));
    assert_ok(rq_graph_begin(queue));
    assert_ok(rq_fill_async(queue, first.diaries, 0, (size_t)first.workers * sizeof(diary)));
    assert_ok(observe_launch(queue, range, first, second_witness(first)));
    rq_graph *graph = end_graph(queue);
    for (int replay = 0; replay < 2; replay++) {
        assert_ok(rq_graph_launch(graph, queue));
        assert_testimony(first, 5000);
    }
}

TEST(an_argument_that_needs_a_barrier_makes_the_launch_wait)
{
    int64_t *marks = pinned_array(int64_t, 3000), *total = device_array(int64_t, 1);
    delay(queue);
    assert_ok(count_thirds_launch(queue, rq_range1(3000), marks, (tally){total, 77}));
    assert_line(marks, 3000, 0, 1);
    assert_line(download(total, 1), 1, 1000, 0);

    rq_graph *graph = NULL;
    assert_ok(rq_graph_begin(queue));
    assert_invalid(count_thirds_launch(queue, rq_range1(3000), marks, (tally){total, 0}));
    assert_int_not_equal(rq_graph_end(queue, &graph), RQ_OK);
}

/* Fails unless each lane counts the numbers below n that have its remainder, wrapping as its type does. */
#define assert_counts(value, n)                                                                       \
    for (size_t lane = 0; lane < COUNT((value).lanes); lane++) {                                      \
        const size_t wanted = ((size_t)(n) + COUNT((value).lanes) - 1 - lane) / COUNT((value).lanes); \
        assert_int_equal((value).lanes[lane], (__typeof__(*(value).lanes))wanted);                    \
    }

/* The small results sit side by side, so that a store that is too wide shows. */
typedef struct odd_results {
    uint8_t bits, guard;
    seven sevens;
    uint8_t second_guard;
    three threes;
    float count;
    bounds extent;
} odd_results;

static void assert_reduces_oddly(rq_index n, int32_t threads, rq_memory_kind kind)
{
    odd_results *out = zeroed(kind, sizeof *out);
    const rq_range range = {1, threads, {0}, {n}, {0}};
    assert_ok(reduce_oddly_launch(queue, range, &out->bits, &out->extent, &out->sevens, &out->count, &out->threes));
    const odd_results *got = download(out, 1);
    assert_int_equal(got->bits, n == 0 ? 0xff : n < 1000 ? 0xfe : 0x7e);
    assert_same(got->extent.low, n ? -5 : 1e300);
    assert_same(got->extent.high, n ? (double)(n - 6) : -1e300);
    assert_same(got->count, (double)n);
    assert_counts(got->sevens, n);
    assert_counts(got->threes, n);
    assert_int_equal(got->guard | got->second_guard, 0);
}

TEST(custom_reducers_of_small_and_odd_sizes_share_a_kernel)
{
    const rq_index sizes[] = {0, 1, 100, 1000, 33333, large_size() / 2};
    static const int32_t hints[] = {0, 33, 1023};
    for (size_t k = 0; k < COUNT(sizes); k++) {
        for (size_t h = 0; h < COUNT(hints); h++) {
            assert_reduces_oddly(sizes[k], hints[h], (k + h) % 2 ? RQ_MEMORY_DEVICE : RQ_MEMORY_ORDINARY);
        }
    }
}

TEST(a_custom_reducer_may_be_large_and_strictly_aligned)
{
    const rq_index sizes[] = {0, 1, 5000, large_size() / 8};
    for (size_t k = 0; k < 2 * COUNT(sizes); k++) {
        const rq_range range = {1, k % 2 ? 1024 : 0, {0}, {sizes[k / 2]}, {0}};
        three threes = {{9, 9, 9}};
        many counts = {{9}};
        assert_ok(reduce_largely_launch(queue, range, &threes, &counts));
        assert_counts(threes, sizes[k / 2]);
        assert_counts(counts, sizes[k / 2]);
    }
}

TEST(a_custom_reducer_works_in_a_block_kernel)
{
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&reduce_oddly_in_blocks_kernel, 41, *size);
        seven sevens = {{9}};
        assert_ok(reduce_oddly_in_blocks_launch(queue, grid, &sevens));
        assert_counts(sevens, threads_in(grid));
    }
}
