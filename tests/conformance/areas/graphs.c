#define AREA "graphs"
#include "common.h"

enum {
    N = 1000,
    BYTES = N * sizeof(int64_t)
};

/* A graph that turns each x[i] into factor * x[i] + term. */
static rq_graph *record_affine(uint64_t factor, uint64_t term, int64_t *x)
{
    assert_ok(rq_graph_begin(queue));
    assert_ok(affine_launch(queue, rq_range1(N), factor, term, x, x));
    return end_graph(queue);
}

static void replay(rq_graph *graph, rq_queue *player)
{
    assert_ok(rq_graph_launch(graph, player));
    assert_ok(rq_queue_barrier(player));
}

TEST(recording_runs_nothing_and_each_replay_runs_it_all)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_graph *graph = record_affine(1, 5, x);
    assert_ok(rq_runner_barrier(runner));
    assert_line(x, N, 0, 0);
    for (int64_t round = 1; round <= 3; round++) {
        replay(graph, queue);
        assert_line(x, N, 5 * round, 0);
    }
}

TEST(an_empty_graph_replays)
{
    assert_ok(rq_graph_begin(queue));
    replay(end_graph(queue), queue);
    assert_ok(rq_graph_begin(queue));
    assert_ok(ramp_launch(queue, rq_range1(0), 0, NULL));
    assert_ok(rq_copy_async(queue, NULL, NULL, 0));
    replay(end_graph(queue), queue);
    assert_usable(queue);
}

TEST(arguments_freeze_and_memory_is_read_at_each_replay)
{
    int64_t *in = pinned_array(int64_t, N), *out = pinned_array(int64_t, N);
    uint64_t factor = 3, term = 1;
    const void *const arguments[] = {&factor, &term, &in, &out};
    rq_range range = rq_range1(N);
    assert_ok(rq_graph_begin(queue));
    assert_ok(rq_launch_loop(queue, &affine_kernel, &range, arguments));
    factor = term = 0;
    range = rq_range1(1);
    rq_graph *graph = end_graph(queue);

    for (int64_t round = 1; round <= 2; round++) {
        for (int64_t i = 0; i < N; i++) {
            in[i] = round * i;
        }
        replay(graph, queue);
        assert_line(out, N, 1, 3 * round);
    }
}

static void negate_each(void *data)
{
    int64_t *x = data;
    for (int i = 0; i < N; i++) {
        x[i] = -x[i];
    }
}

TEST(a_graph_holds_every_kind_of_command_in_order)
{
    int64_t *in = pinned_array(int64_t, N), *out = pinned_array(int64_t, N), *total = pinned_array(int64_t, 1);
    int64_t *x = device_array(int64_t, N), *wide = zeroed(RQ_MEMORY_UNIFIED, 2 * (size_t)BYTES);
    assert_ok(rq_graph_begin(queue));
    assert_ok(rq_queue_call(queue, negate_each, in));
    assert_ok(rq_copy_async(queue, x, in, BYTES));
    assert_ok(affine_launch(queue, rq_range1(N), 2, 0, x, x));
    assert_ok(rq_fill_async(queue, wide, 0xff, 2 * (size_t)BYTES));
    assert_ok(rq_prefetch_async(queue, wide, 2 * (size_t)BYTES, device->index));
    assert_ok(rq_copy_2d_async(queue, wide, 16, x, 8, 8, N));
    assert_ok(add_up_launch(queue, rq_range1(2 * (rq_index)N), wide, total));
    assert_ok(rq_copy_async(queue, out, x, BYTES));
    assert_ok(rq_queue_call(queue, negate_each, out));
    rq_graph *graph = end_graph(queue);

    for (int64_t round = 1; round <= 3; round++) {
        for (int64_t i = 0; i < N; i++) {
            in[i] = round * i;
        }
        replay(graph, queue);
        assert_line(out, N, 0, 2 * round);
        assert_int_equal(*total, -2 * round * triangle(N) - N);
    }
}

TEST(a_graph_copies_ordinary_memory_at_each_replay)
{
    int64_t *in = host_array(int64_t, N), *out = host_array(int64_t, N), *last = host_array(int64_t, N);
    int64_t *x = device_array(int64_t, N);
    assert_ok(rq_graph_begin(queue));
    assert_ok(rq_copy_async(queue, x, in, BYTES));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, x, x));
    assert_ok(rq_copy_async(queue, out, x, BYTES));
    assert_ok(rq_copy_async(queue, last, out, BYTES));
    rq_graph *graph = end_graph(queue);
    for (int64_t round = 1; round <= 2; round++) {
        for (int64_t i = 0; i < N; i++) {
            in[i] = round * i;
        }
        replay(graph, queue);
        assert_line(last, N, 1, round);
    }
}

TEST(reductions_of_many_sizes_share_a_graph)
{
    const rq_index sizes[] = {10, large_size(), 0, 70000, 1, large_size() + 12345};
    int64_t *totals = device_array(int64_t, COUNT(sizes));
    assert_ok(rq_graph_begin(queue));
    for (size_t k = 0; k < COUNT(sizes); k++) {
        assert_ok(add_indices_launch(queue, rq_range1(sizes[k]), 0, &totals[k]));
    }
    rq_graph *graph = end_graph(queue);
    for (int round = 0; round < 3; round++) {
        assert_ok(rq_fill_async(queue, totals, 0xff, COUNT(sizes) * sizeof *totals));
        assert_ok(rq_graph_launch(graph, queue));
        assert_usable(queue);
        const int64_t *got = download(totals, COUNT(sizes));
        for (size_t k = 0; k < COUNT(sizes); k++) {
            assert_int_equal(got[k], triangle(sizes[k]));
        }
    }
}

TEST(a_replay_keeps_its_place_among_other_commands)
{
    int64_t *x = device_array(int64_t, N);
    rq_graph *triple = record_affine(3, 0, x), *add = record_affine(1, 7, x);
    uint64_t wanted = 0;
    delay(queue);
    for (uint64_t round = 0; round < 100; round++) {
        assert_ok(rq_graph_launch(add, queue));
        assert_ok(affine_launch(queue, rq_range1(N), 5, round, x, x));
        assert_ok(rq_graph_launch(triple, queue));
        wanted = 3 * (5 * (wanted + 7) + round);
    }
    assert_line(download(x, N), N, (int64_t)wanted, 0);
}

TEST(replays_on_different_queues_run_in_order)
{
    int64_t *x = pinned_array(int64_t, N), *between = device_array(int64_t, N);
    rq_queue *const players[] = {new_queue(), new_queue(), queue};
    assert_ok(rq_graph_begin(queue));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, x, between));
    delay(queue);
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, between, x));
    rq_graph *graph = end_graph(queue);
    for (size_t k = 0; k < 6; k++) {
        assert_ok(rq_graph_launch(graph, players[k % 3]));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_line(x, N, 12, 0);
}

TEST(a_long_graph_replays)
{
    int64_t *x = device_array(int64_t, 1);
    const uint64_t length = quick ? 300 : 3000;
    uint64_t wanted = 0;
    assert_ok(rq_graph_begin(queue));
    for (uint64_t step = 0; step < length; step++) {
        assert_ok(affine_launch(queue, rq_range1(1), 3, step, x, x));
        wanted = 3 * wanted + step;
    }
    replay(end_graph(queue), queue);
    assert_line(download(x, 1), 1, (int64_t)wanted, 0);
}

TEST(a_graph_outlives_its_queue_and_waits_when_destroyed)
{
    int64_t *x = pinned_array(int64_t, N), *total = pinned_array(int64_t, 1);
    rq_queue *brief = NULL;
    rq_graph *graph = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &brief));
    assert_ok(rq_graph_begin(brief));
    delay(brief);
    assert_ok(ramp_launch(brief, rq_range1(N), 1, x));
    assert_ok(add_up_launch(brief, rq_range1(N), x, total));
    assert_ok(rq_graph_end(brief, &graph));
    assert_ok(rq_graph_launch(graph, brief));
    rq_queue_destroy(brief);

    *total = 0;
    assert_ok(rq_graph_launch(graph, queue));
    rq_graph_destroy(graph);
    assert_int_equal(*total, 500500);
}

TEST(earlier_work_and_other_queues_run_during_a_recording)
{
    int64_t *x = pinned_array(int64_t, N);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_ok(rq_graph_begin(queue));
    assert_ok(affine_launch(queue, rq_range1(N), 2, 0, x, x));
    assert_usable(new_queue());
    rq_free(runner, rq_alloc(runner, RQ_MEMORY_DEVICE, BYTES));
    assert_line(x, N, 1, 1);
    replay(end_graph(queue), queue);
    assert_line(x, N, 2, 2);
}

TEST(a_synchronous_queue_records_too)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue_set_synchronous(queue, true);
    rq_graph *graph = record_affine(1, 4, x);
    assert_line(x, N, 0, 0);
    assert_ok(rq_graph_launch(graph, queue));
    assert_line(x, N, 4, 0);
}

TEST(memory_freed_in_a_recording_belongs_to_the_graph)
{
    int64_t *total = pinned_array(int64_t, 1);
    rq_graph *graph = NULL;
    assert_ok(rq_graph_begin(queue));
    int64_t *scratch = rq_alloc_async(queue, RQ_MEMORY_DEVICE, BYTES);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, scratch));
    assert_ok(add_up_launch(queue, rq_range1(N), scratch, total));
    assert_ok(rq_free_async(queue, scratch));
    assert_ok(rq_graph_end(queue, &graph));

    int64_t *later = rq_alloc_async(queue, RQ_MEMORY_DEVICE, BYTES);
    assert_ok(rq_fill(queue, later, 0, BYTES));
    assert_ok(rq_pool_trim(runner));
    replay(graph, queue);
    assert_int_equal(*total, 500500);
    assert_line(download(later, N), N, 0, 0);

    rq_graph_destroy(graph);
    rq_free(runner, later);
    rq_free(runner, total);
    assert_int_equal(memory_usage().allocated, 0);
}

/* Issues the k-th of the commands that cannot be recorded. */
static rq_status issue_unrecordable(int k, int64_t *x, rq_event *event)
{
    int64_t on_the_stack = 0;
    switch (k) {
    case 0:
        return rq_queue_barrier(queue);
    case 1:
        return rq_copy(queue, x, x + 1, 8);
    case 2:
        return rq_copy_2d(queue, x, 8, x + 2, 8, 8, 2);
    case 3:
        return rq_fill(queue, x, 1, 8);
    case 4:
        return rq_prefetch(queue, x, 8, RQ_HOST);
    case 5:
        return add_up_launch(queue, rq_range1(N), x, &on_the_stack);
    case 6:
        return rq_event_record(event, queue);
    case 7:
        return rq_queue_wait(queue, event);
    default:
        return ramp_launch(queue, rq_range2(2, 2), 1, x);
    }
}

TEST(a_refused_command_spoils_the_recording_but_not_the_queue)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_event *event = new_event();
    assert_ok(rq_event_record(event, queue));
    for (int k = 0; k <= 8; k++) {
        rq_graph *graph = NULL;
        assert_ok(rq_graph_begin(queue));
        assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
        expect(issue_unrecordable(k, x, event) == RQ_ERROR_INVALID_ARGUMENT, "command %d was not refused", k);
        expect(rq_graph_end(queue, &graph) != RQ_OK && !graph, "a graph was made without command %d", k);
        assert_usable(queue);
        assert_line(x, N, 0, 0);
    }
    replay(record_affine(1, 1, x), queue);
    assert_line(x, N, 1, 0);
}

TEST(a_queue_may_be_destroyed_while_it_records)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *brief = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &brief));
    assert_ok(rq_graph_begin(brief));
    assert_ok(ramp_launch(brief, rq_range1(N), 1, x));
    rq_queue_destroy(brief);
    assert_line(x, N, 0, 0);
}

TEST(bad_graph_calls_are_refused)
{
    rq_graph *graph = record_affine(1, 1, device_array(int64_t, N)), *untouched = graph;
    assert_invalid(rq_graph_begin(NULL));
    assert_invalid(rq_graph_end(NULL, &untouched));
    assert_invalid(rq_graph_end(queue, &untouched));
    assert_ptr_equal(untouched, graph);
    assert_invalid(rq_graph_launch(NULL, queue));
    assert_invalid(rq_graph_launch(graph, NULL));

    assert_ok(rq_graph_begin(queue));
    assert_invalid(rq_graph_begin(queue));
    assert_invalid(rq_graph_end(queue, NULL));
    assert_usable(queue);

    rq_runner *other = NULL;
    rq_queue *others = NULL;
    assert_ok(rq_runner_create(backend, &other));
    assert_ok(rq_queue_create(other, RQ_PRIORITY_DEFAULT, &others));
    assert_invalid(rq_graph_launch(graph, others));
    rq_queue_destroy(others);
    rq_runner_destroy(other);
    rq_graph_destroy(NULL);
}
