/* Memory that is allocated and freed while a graph is recorded. */
#define AREA "scratch"
#include "common.h"

#include <runq/backend.h>

enum {
    N = 4096,
    BYTES = N * sizeof(int64_t)
};

static int64_t *take_array(void)
{
    int64_t *array = rq_alloc_async(queue, RQ_MEMORY_DEVICE, BYTES);
    expect(array, "rq_alloc_async: %s", rq_last_error());
    return array;
}

/* Adds 1 to each item of `x`, by way of scratch that holds other numbers first. */
static void step_through_scratch(int64_t *x)
{
    int64_t *scratch = take_array();
    assert_ok(ramp_launch(queue, rq_range1(N), -77, scratch));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, x, scratch));
    assert_ok(rq_copy_async(queue, x, scratch, BYTES));
    assert_ok(rq_free_async(queue, scratch));
}

static void replay_twice(rq_graph *graph)
{
    assert_ok(rq_graph_launch(graph, queue));
    assert_ok(rq_graph_launch(graph, queue));
    assert_ok(rq_queue_barrier(queue));
}

static uint64_t bytes_taken(void)
{
    const rq_memory_usage usage = memory_usage();
    return usage.allocated + usage.pooled;
}

TEST(steps_of_a_graph_share_their_scratch)
{
    int64_t *x = pinned_array(int64_t, N);
    const uint64_t before = bytes_taken();
    assert_ok(rq_graph_begin(queue));
    for (int step = 0; step < 50; step++) {
        step_through_scratch(x);
    }
    replay_twice(end_graph(queue));
    assert_line(x, N, 100, 0);
    assert_in_range(bytes_taken(), before, before + BYTES);
}

TEST(what_was_allocated_before_the_recording_is_no_scratch)
{
    int64_t *x = pinned_array(int64_t, N), *seen = pinned_array(int64_t, N), *table = take_array();
    assert_ok(ramp_launch(queue, rq_range1(N), 5, table));
    assert_ok(rq_graph_begin(queue));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 0, table, seen));
    assert_ok(rq_free_async(queue, table));
    step_through_scratch(x);
    replay_twice(end_graph(queue));
    assert_line(seen, N, 5, 1);
}

TEST(a_table_that_another_queue_fills_during_the_recording_keeps_its_values)
{
    int64_t *x = pinned_array(int64_t, N), *seen = pinned_array(int64_t, N);
    rq_queue *loader = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &loader));
    assert_ok(rq_graph_begin(queue));
    step_through_scratch(x);
    int64_t *table = take_array();
    assert_ok(rq_graph_begin(loader));
    assert_ok(ramp_launch(loader, rq_range1(N), 5, table));
    assert_ok(rq_graph_launch(end_graph(loader), loader));
    assert_ok(rq_queue_barrier(loader));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 0, table, seen));
    assert_ok(rq_free_async(queue, table));
    step_through_scratch(x);
    replay_twice(end_graph(queue));
    assert_line(seen, N, 5, 1);
    assert_line(x, N, 4, 0);
    rq_queue_destroy(loader);
}

TEST(what_outlives_the_recording_keeps_its_values_from_replay_to_replay)
{
    int64_t *x = pinned_array(int64_t, N), *seen = pinned_array(int64_t, N);
    assert_ok(rq_graph_begin(queue));
    step_through_scratch(x);
    int64_t *state = take_array();
    assert_ok(affine_launch(queue, rq_range1(N), 2, 0, state, state));
    rq_graph *graph = end_graph(queue);

    assert_ok(ramp_launch(queue, rq_range1(N), 3, state));
    replay_twice(graph);
    assert_ok(rq_copy(queue, seen, state, BYTES));
    assert_line(seen, N, 12, 4);
    assert_line(x, N, 2, 0);
}

TEST(scratch_that_several_steps_have_used_counts_as_freed)
{
    int64_t *x = pinned_array(int64_t, N);
    assert_ok(rq_graph_begin(queue));
    step_through_scratch(x);
    int64_t *again = take_array();
    assert_ok(rq_free_async(queue, again));
    end_graph(queue);
    assert_invalid(rq_fill(queue, again, 7, BYTES));
}

TEST(a_librarys_scratch_goes_to_libraries_alone)
{
    assert_ok(rq_graph_begin(queue));
    void *scratch = rq_alloc_scratch(queue, BYTES);
    assert_ok(rq_free_async(queue, scratch));
    assert_ptr_not_equal(take_array(), scratch);
    assert_ptr_equal(rq_alloc_scratch(queue, BYTES), scratch);
    assert_ok(rq_free_async(queue, scratch));
    end_graph(queue);
}

TEST(freeing_what_the_graph_never_used_leaves_it_its_scratch)
{
    int64_t *x = pinned_array(int64_t, N), *seen = pinned_array(int64_t, N);
    assert_ok(rq_graph_begin(queue));
    step_through_scratch(x);
    int64_t *unrelated = take_array();
    rq_graph *graph = end_graph(queue);

    rq_free(runner, unrelated);
    int64_t *next = take_array();
    assert_ok(ramp_launch(queue, rq_range1(N), 9, next));
    replay_twice(graph);
    assert_ok(rq_copy(queue, seen, next, BYTES));
    assert_line(seen, N, 9, 1);
    assert_line(x, N, 2, 0);
}
