#define AREA "stops"
#include "common.h"

#include "recursion.h"
#include "recursion.rq.h"
#include "stops.h"
#include "stops.rq.h"

#include <fenv.h>

enum {
    ITEMS = 300,
    NOBODY = -1,
    ENDLESS = -1 /* As a depth, it never comes down to 0. */
};

static void skip_without_stops(void)
{
    rq_kernel_plan plan;
    const rq_status status = rq_plan_loop(runner, &stop_from_kernel, rq_range1(1), &plan);
    if (status == RQ_ERROR_UNSUPPORTED) {
        skip_because("the backend does not have the feature \"stop\"");
    }
    assert_ok(status);
}

/* Fails unless the command, or else the next barrier, reports a stop with those words, and only once. */
#define assert_stops(call, words) check_stops(call, words, #call, __LINE__)
static void check_stops(rq_status status, const char *words, const char *call, int line)
{
    check_fails(status == RQ_OK ? rq_queue_barrier(queue) : status, RQ_ERROR_DEVICE, call, __FILE__, line);
    if (!strstr(rq_last_error(), words)) {
        fail_at(__FILE__, line, "\"%s\" lacks \"%s\"", rq_last_error(), words);
    }
    assert_ok(rq_queue_barrier(queue));
}

static void assert_sums(rq_index n)
{
    int64_t total = -1;
    assert_ok(add_indices_launch(queue, rq_range1(n), 0, &total));
    assert_int_equal(total, triangle(n));
}

TEST(an_assertion_that_holds_changes_nothing)
{
    skip_without_stops();
    const rq_index n = large_size();
    int64_t *x = device_array(int64_t, n);
    assert_ok(stop_from_launch(queue, rq_range1(n), n, x));
    assert_line(download(x, n), n, 0, 1);
}

TEST(an_assertion_that_fails_gives_its_kernel_file_line_and_text)
{
    skip_without_stops();
    const rq_index n = large_size(), limits[] = {0, n / 2, n - 1};
    int64_t *x = device_array(int64_t, n);
    for (size_t k = 0; k < COUNT(limits); k++) {
        assert_stops(stop_from_launch(queue, rq_range1(n), limits[k], x),
                     "stops.rq.c:100: assertion failed: i < limit");
        assert_contains(rq_last_error(), "stop_from");
        assert_int_equal(*(const int64_t *)download(x + n - 1, 1), 0);
    }
    assert_ok(stop_from_launch(queue, rq_range1(n), n, x));
    assert_line(download(x, n), n, 0, 1);
}

TEST(abort_exit_and_trap_fail_the_launch_and_spare_the_process)
{
    skip_without_stops();
    int64_t *x = device_array(int64_t, 10);
    assert_stops(stop_in_a_helper_launch(queue, rq_range1(10), BY_ABORT, x), "abort");
    assert_stops(stop_in_a_helper_launch(queue, rq_range1(10), BY_EXIT, x), "exit");
    assert_stops(stop_in_a_helper_launch(queue, rq_range1(10), BY_TRAP, x), "trap");
    assert_ok(stop_in_a_helper_launch(queue, rq_range1(10), BY_NOTHING, x));
    assert_line(download(x, 10), 10, 0, 1);
}

TEST(a_stopped_reduction_writes_no_result_and_spoils_no_later_one)
{
    skip_without_stops();
    const rq_index sizes[] = {1, 100, large_size()};
    for (const rq_index *n = sizes; n < sizes + COUNT(sizes); n++) {
        int64_t total = -1;
        assert_fails(stop_in_a_sum_launch(queue, rq_range1(*n), *n / 2, &total), RQ_ERROR_DEVICE);
        assert_contains(rq_last_error(), "i != culprit");
        assert_int_equal(total, -1);
        assert_sums(*n);

        int64_t *totals = device_array(int64_t, 2);
        const rq_status status = stop_in_a_sum_launch(queue, rq_range1(*n), 0, &totals[0]);
        assert_ok(add_indices_launch(queue, rq_range1(*n), 0, &totals[1]));
        assert_stops(status, "i != culprit");
        assert_line(download(totals, 2), 2, 0, triangle(*n));
    }
}

TEST(a_later_result_reports_the_first_stop_before_it)
{
    skip_without_stops();
    int64_t *x = device_array(int64_t, 10), total = -1;
    rq_status status = stop_from_launch(queue, rq_range1(10), 5, x);
    if (status == RQ_OK) {
        status = stop_in_a_helper_launch(queue, rq_range1(10), BY_ABORT, x);
    }
    if (status == RQ_OK) {
        status = add_indices_launch(queue, rq_range1(10), 0, &total);
    }
    assert_int_equal(total, -1);
    assert_stops(status, "i < limit");
}

TEST(no_thread_passes_a_barrier_without_one_that_has_stopped)
{
    skip_without_stops();
    FOR_EACH_BLOCK_SIZE(size)
    {
        const rq_launch_args grid = grid_for(&stop_in_a_block_kernel, 5, *size);
        const int64_t threads = grid.threads_per_block, culprits[] = {0, 3 * threads - 1};
        int64_t total = -1;
        for (size_t k = 0; k < COUNT(culprits); k++) {
            assert_stops(stop_in_a_block_launch(queue, grid, culprits[k], &total, threads), "!= culprit");
        }
        assert_ok(stop_in_a_block_launch(queue, grid, NOBODY, &total, threads));
        assert_int_equal(total, threads_in(grid));
    }
}

TEST(no_block_waits_at_a_grid_barrier_for_one_that_has_stopped)
{
    skip_without_stops();
    if (!device->cooperative) {
        skip_because("the device has no cooperative launches");
    }
    rq_launch_args grid = grid_for(&stop_in_a_grid_kernel, 0, 130);
    grid.cooperative = true;
    grid.blocks_per_grid = plan_of(&stop_in_a_grid_kernel, grid).max_cooperative_blocks;
    const int64_t culprits[] = {0, threads_in(grid) / 2 + 1, threads_in(grid) - 1};
    for (size_t k = 0; k < COUNT(culprits); k++) {
        int64_t rounds = -1;
        assert_stops(stop_in_a_grid_launch(queue, grid, culprits[k], &rounds), "!= culprit");
        assert_ok(stop_in_a_grid_launch(queue, grid, NOBODY, &rounds));
        assert_int_equal(rounds, 3 * grid.blocks_per_grid);
    }
}

TEST(hooks_can_stop)
{
    skip_without_stops();
    const rq_range range = rq_range1(5000);
    int64_t *total = device_array(int64_t, 2);
    assert_stops(stop_in_a_hook_launch(queue, range, (audit){.fails_to_begin = true, .total = total}), "to_begin");
    assert_stops(stop_in_a_hook_launch(queue, range, (audit){.fails_to_end = true, .total = total}), "to_end");
    assert_ok(stop_in_a_hook_launch(queue, range, (audit){.total = total + 1}));
    assert_int_equal(*(const int64_t *)download(total + 1, 1), 5000);
}

TEST(a_merge_can_stop_even_when_it_is_the_last)
{
    skip_without_stops();
    int64_t count = -1;
    assert_stops(stop_in_a_merge_launch(queue, rq_range1(70000), 1, &count), "a + b < 1000");
    assert_stops(stop_in_a_merge_launch(queue, rq_range1(70000), 70, &count), "a + b < 1000");
    assert_int_equal(count, -1);
    assert_ok(stop_in_a_merge_launch(queue, rq_range1(70000), 100, &count));
    assert_int_equal(count, 700);
}

TEST(each_replay_of_a_graph_reports_its_stop)
{
    skip_without_stops();
    int64_t *total = device_array(int64_t, 1);
    rq_queue *recording = new_queue();
    assert_ok(rq_graph_begin(recording));
    assert_ok(stop_in_a_sum_launch(recording, rq_range1(70000), 12345, total));
    rq_graph *graph = end_graph(recording);
    for (int replay = 0; replay < 3; replay++) {
        assert_stops(rq_graph_launch(graph, queue), "i != culprit");
    }
    assert_ok(rq_queue_barrier(recording));
    assert_sums(70000);
}

TEST(a_stop_reaches_whoever_waits_for_it_and_no_idle_queue)
{
    skip_without_stops();
    int64_t *x = device_array(int64_t, 10);
    rq_queue *idle = new_queue(), *waiting = new_queue();
    rq_event *after = new_event();
    assert_ok(stop_from_launch(idle, rq_range1(10), 10, x));
    assert_ok(rq_queue_barrier(idle));

    rq_status status = stop_from_launch(queue, rq_range1(10), 5, x);
    if (status == RQ_OK) {
        assert_ok(rq_event_record(after, queue));
        assert_ok(rq_queue_wait(waiting, after));
        assert_fails(rq_event_wait(after), RQ_ERROR_DEVICE);
        assert_usable(idle);
        assert_fails(rq_queue_barrier(waiting), RQ_ERROR_DEVICE);
    }
    assert_stops(status, "i < limit");
    assert_ok(rq_event_wait(after));
    assert_ok(stop_from_launch(idle, rq_range1(10), 10, x));
    assert_ok(rq_runner_barrier(runner));
}

TEST(a_stop_leaves_the_callers_rounding_as_it_was)
{
    skip_without_stops();
    int64_t *x = device_array(int64_t, 10);
    assert_int_equal(fesetround(FE_UPWARD), 0);
    assert_stops(stop_from_launch(queue, rq_range1(10), 5, x), "i < limit");
    const volatile double one = 1, tiny = 1e-30, sum = one + tiny;
    fesetround(FE_TONEAREST);
    assert_true(sum > 1);
}

/* ---- Recursion ---- */

static void assert_answers(const uint32_t *x, uint32_t (*function)(int64_t, uint32_t), int64_t depth)
{
    const uint32_t *got = download(x, ITEMS);
    for (uint32_t i = 0; i < ITEMS; i++) {
        assert_int_equal(got[i], function(depth, i));
    }
}

static void assert_recursion_works(uint32_t *x)
{
    assert_ok(recurse_directly_launch(queue, rq_range1(ITEMS), 100, x));
    assert_answers(x, descend, 100);
    assert_ok(recurse_mutually_launch(queue, rq_range1(ITEMS), 100, x));
    assert_answers(x, tick, 100);
    assert_ok(recurse_through_a_pointer_launch(queue, rq_range1(ITEMS), 100, x));
    assert_answers(x, hop, 100);
    assert_ok(recurse_with_large_frames_launch(queue, rq_range1(ITEMS), 0, x));
    assert_answers(x, sprawl, 0);
}

TEST(a_recursive_kernel_can_first_run_in_a_graph)
{
    uint32_t *x = device_array(uint32_t, ITEMS);
    assert_ok(rq_graph_begin(queue));
    assert_ok(recurse_directly_launch(queue, rq_range1(ITEMS), 100, x));
    assert_ok(rq_graph_launch(end_graph(queue), queue));
    assert_answers(x, descend, 100);
}

TEST(recursion_has_room_for_12_kib_of_frames)
{
    assert_recursion_works(device_array(uint32_t, ITEMS));
}

TEST(endless_recursion_fails_with_a_message_about_the_stack)
{
    skip_without_stops();
    uint32_t *x = device_array(uint32_t, ITEMS), total = 0;
    assert_stops(recurse_directly_launch(queue, rq_range1(ITEMS), ENDLESS, x), "out of stack: recursion.h:");
    assert_contains(rq_last_error(), "descend");
    assert_stops(recurse_mutually_launch(queue, rq_range1(ITEMS), ENDLESS, x), "out of stack");
    assert_stops(recurse_through_a_pointer_launch(queue, rq_range1(ITEMS), ENDLESS, x), "out of stack");
    assert_stops(recurse_with_large_frames_launch(queue, rq_range1(ITEMS), ENDLESS, x), "out of stack");
    assert_stops(recurse_in_a_block_launch(queue, rq_blocks(3, 100), ENDLESS, &total), "out of stack");

    assert_recursion_works(x);
    assert_ok(recurse_in_a_block_launch(queue, rq_blocks(3, 100), 50, &total));
    assert_int_equal(total, 3 * descend(50, 1));
}
