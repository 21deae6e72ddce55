/* Queues, threads and processes that share a GPU do not hold each other up. */
#include "counter.rq.h"
#include "lone.rq.h"
#include "program.h"

#include <runq/backend.h>

#include <pthread.h>

enum {
    MEBIBYTE = 1 << 20
};

static void a_first_launch_from_another_file_does_not_wait(void)
{
    start_program();
    int64_t *counts = zeros(RQ_MEMORY_DEVICE, MEBIBYTE * sizeof *counts), total = -1;
    rq_exact exact;
    hold_other_queue();
    assert_ok(add_one_launch(queue, rq_range1(MEBIBYTE), counts));
    assert_ok(alone_in_its_file_launch(queue, rq_range1(MEBIBYTE), counts));
    assert_ok(add_up_launch(queue, rq_range1(MEBIBYTE), counts, &total));
    assert_ok(count_exactly_launch(queue, rq_range1(MEBIBYTE), counts, &exact));
    release_other_queue();
    assert_computed(total, 2 * MEBIBYTE);
    end_program();
}

static void a_pool_over_its_limit_sheds_only_where_it_may_wait(void)
{
    start_program();
    void *allocations[4];
    for (int round = 0; round < 3; round++) {
        for (size_t k = 0; k < 4; k++) {
            allocations[k] = rq_alloc_async(queue, RQ_MEMORY_DEVICE, MEBIBYTE);
        }
        hold_other_queue();
        assert_ok(rq_pool_set_limit(runner, MEBIBYTE));
        for (size_t k = 0; k < 4; k++) {
            assert_ok(rq_free_async(queue, allocations[k]));
            assert_ok(rq_queue_barrier(queue));
        }
        release_other_queue();

        const long frees = fake ? fake->count("cuMemFree_v2") : 0;
        if (round == 0) {
            assert_ok(rq_runner_barrier(runner));
        } else if (round == 1) {
            rq_free(runner, zeros(RQ_MEMORY_PINNED, 1));
        } else {
            assert_non_null(rq_alloc_async(queue, RQ_MEMORY_DEVICE, 1));
        }
        assert_true(!fake || fake->count("cuMemFree_v2") == frees + 3);
    }
    end_program();
}

static void moving_or_destroying_a_graph_or_a_queue_does_not_wait(void)
{
    start_program();
    int64_t *counts = zeros(RQ_MEMORY_DEVICE, MEBIBYTE * sizeof *counts);
    rq_exact *exact = zeros(RQ_MEMORY_PINNED, sizeof *exact);
    rq_graph *graph = NULL;
    assert_ok(rq_graph_begin(other));
    assert_ok(add_one_launch(other, rq_range1(MEBIBYTE), counts));
    assert_ok(count_exactly_launch(other, rq_range1(MEBIBYTE), counts, exact));
    assert_ok(rq_graph_end(other, &graph));
    assert_ok(rq_graph_launch(graph, other));

    hold_other_queue();
    rq_queue *brief = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &brief));
    assert_ok(rq_graph_launch(graph, brief));
    assert_ok(count_exactly_launch(brief, rq_range1(MEBIBYTE), counts, exact));
    rq_graph_destroy(graph);
    rq_queue_destroy(brief);
    release_other_queue();
    assert_computed((int64_t)rq_exact_value(exact), 2 * MEBIBYTE);
    end_program();
}

static rq_status ask_for_the_handle(rq_stream *stream, const void *data, rq_error *failure)
{
    (void)stream, (void)failure;
    **(void **const *)data = rq_queue_native(queue);
    return RQ_OK;
}

static void a_submitted_function_can_ask_for_its_queues_handle(void)
{
    start_program();
    void *handle = NULL, **place = &handle;
    assert_ok(rq_queue_submit(queue, "ask", ask_for_the_handle, &place, sizeof place));
    assert_non_null(handle);
    assert_ptr_equal(handle, rq_queue_native(queue));
    end_program();
}

static rq_graph *shared_graph;
static rq_event *shared_event;

static void *work_among_others(void *unused)
{
    for (int round = 0; round < 50; round++) {
        rq_queue *own = NULL;
        assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &own));
        rq_queue *on = round % 2 ? own : queue;
        int64_t *counts = rq_alloc_async(on, RQ_MEMORY_DEVICE, 100 * sizeof *counts), total = -1;
        assert_ok(rq_fill_async(on, counts, 0, 100 * sizeof *counts));
        assert_ok(add_one_launch(on, rq_range1(100), counts));
        assert_ok(rq_event_record(shared_event, own));
        assert_ok(rq_queue_wait(queue, shared_event));
        assert_ok(rq_graph_launch(shared_graph, on));
        assert_ok(add_up_launch(on, rq_range1(100), counts, &total));
        assert_computed(total, 100);
        assert_ok(rq_free_async(on, counts));
        rq_queue_destroy(own);
        if (round % 10 == 0) {
            assert_ok(rq_pool_trim(runner));
        }
    }
    return unused;
}

static void threads_share_queues_events_graphs_and_the_pool(void)
{
    start_program();
    int64_t *replays = zeros(RQ_MEMORY_PINNED, sizeof *replays);
    assert_ok(rq_event_create(runner, &shared_event));
    assert_ok(rq_graph_begin(queue));
    assert_ok(add_one_launch(queue, rq_range1(1), replays));
    assert_ok(rq_graph_end(queue, &shared_graph));
    pthread_t threads[4];
    for (size_t k = 0; k < 4; k++) {
        assert_int_equal(pthread_create(&threads[k], NULL, work_among_others, NULL), 0);
    }
    for (size_t k = 0; k < 4; k++) {
        assert_int_equal(pthread_join(threads[k], NULL), 0);
    }
    rq_graph_destroy(shared_graph);
    assert_computed(*replays, 4 * 50);
    rq_event_destroy(shared_event);
    end_program();
}

static void a_device_that_another_process_has_taken_is_passed_over(void)
{
    if (!is_cuda()) {
        skip_child("HIP has no exclusive mode");
    }
    open_fake_driver();
    fake->taken_devices = 7;
    assert_int_equal(rq_runner_create("auto", &runner), RQ_ERROR_UNAVAILABLE);
    assert_contains(rq_last_error(), "all 3 devices are taken");

    fake->taken_devices = 5;
    assert_int_equal(rq_runner_create("cuda:0", &runner), RQ_ERROR_UNAVAILABLE);
    assert_contains(rq_last_error(), "exclusive");
    assert_ok(rq_runner_create_for_rank("cuda", 2, &runner));
    assert_int_equal(rq_runner_device(runner)->index, 1);
    rq_runner_destroy(runner);
}

int main(void)
{
    static const child_test everywhere[] = {
        CHILD_TEST(a_first_launch_from_another_file_does_not_wait),
        CHILD_TEST(a_pool_over_its_limit_sheds_only_where_it_may_wait),
        CHILD_TEST(moving_or_destroying_a_graph_or_a_queue_does_not_wait),
        CHILD_TEST(a_submitted_function_can_ask_for_its_queues_handle),
        CHILD_TEST(threads_share_queues_events_graphs_and_the_pool),
        {0},
    };
    static const child_test on_fake[] = {CHILD_TEST(a_device_that_another_process_has_taken_is_passed_over), {0}};
    return run_programs(everywhere, on_fake, NULL);
}
