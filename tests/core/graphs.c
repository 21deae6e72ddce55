#include "fixture.h"

static int64_t *result;

static rq_graph *record_count(rq_index n)
{
    rq_graph *graph = NULL;
    result = rq_alloc(the.runner, RQ_MEMORY_PINNED, sizeof *result);
    *result = -1;
    assert_ok(rq_graph_begin(the.queue));
    assert_ok(launch_count(the.queue, the.module, 1, result));
    assert_ok(launch_count(the.queue, the.module, n, result));
    assert_ok(rq_graph_end(the.queue, &graph));
    assert_int_equal(*result, -1);
    return graph;
}

static void a_graph_is_native_where_the_plugin_can_capture_it(void **unused)
{
    rq_graph *graph = record_count(6);
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_int_equal(*result, 6);
    assert_int_equal(the.mock->graph_launches, 1);
    assert_int_equal(the.mock->launches, 0);
    rq_graph_destroy(graph);
}

static void the_core_replays_what_the_plugin_cannot_capture(void **unused)
{
    the.mock->refuses_capture = true;
    rq_graph *graph = record_count(6);
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_int_equal(*result, 6);
    assert_int_equal(the.mock->launches, 2);
    rq_graph_destroy(graph);
}

static void a_replay_on_another_queue_waits_for_the_last_replay_alone(void **unused)
{
    rq_graph *graph = record_count(2);
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_int_equal(the.mock->stream_waits, 0);

    /* An event that is recorded from now on would follow this launch. */
    assert_ok(launch_count(the.queue, the.module, 1, result));
    const int records = the.mock->records;
    assert_ok(rq_graph_launch(graph, the.other));
    assert_int_equal(the.mock->stream_waits, 1);
    assert_int_equal(the.mock->records, records + 1); /* The end of the new replay. */
    rq_graph_destroy(graph);
}

static void a_replay_does_not_wait_for_a_queue_that_is_gone(void **unused)
{
    rq_graph *graph = record_count(2);
    assert_ok(rq_graph_launch(graph, the.other));
    rq_queue_destroy(the.other);
    the.other = NULL;
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_int_equal(the.mock->stream_waits, 0);
    rq_graph_destroy(graph);
}

static void a_refused_command_fails_the_graph_and_frees_the_queue(void **unused)
{
    int64_t total = 0;
    rq_graph *inner = record_count(2), *graph = NULL;
    assert_ok(rq_graph_begin(the.queue));
    assert_invalid(launch_count(the.queue, the.module, 1, &total), "count waits for its result");
    assert_invalid(rq_copy(the.queue, result, &total, sizeof total), "rq_copy waits");
    assert_invalid(rq_queue_barrier(the.queue), "barrier");
    assert_invalid(rq_graph_launch(inner, the.queue), "recording");
    assert_invalid(rq_graph_end(the.queue, &graph), "count waits for its result");
    assert_null(graph);
    assert_invalid(rq_graph_end(the.queue, &graph), "not recording");
    assert_ok(launch_count(the.queue, the.module, 3, &total));
    assert_int_equal(total, 3);
    rq_graph_destroy(inner);
}

static void scratch_that_is_freed_while_recording_belongs_to_the_graph(void **unused)
{
    the.mock->busy = true;
    void *busy = rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 256);
    assert_ok(rq_free_async(the.queue, busy));

    rq_graph *graph = NULL;
    assert_ok(rq_graph_begin(the.queue));
    void *scratch = rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 256);
    assert_ptr_not_equal(scratch, busy);
    assert_ok(rq_free_async(the.queue, scratch));
    assert_ok(rq_graph_end(the.queue, &graph));

    assert_ok(rq_pool_trim(the.runner));
    assert_int_equal(the.mock->live_bytes, 256);
    rq_graph_destroy(graph);
    assert_ptr_equal(rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 256), scratch);
}

static int submitted_sum;

static rq_status add_submitted(rq_stream *stream, const void *data, rq_error *error)
{
    submitted_sum += *(const int *)data;
    return RQ_OK;
}

static void submitted_data_freezes_when_it_is_recorded(void **unused)
{
    the.mock->refuses_capture = true;
    rq_graph *graph = NULL;
    int value = 20;
    assert_ok(rq_graph_begin(the.queue));
    assert_ok(rq_queue_submit(the.queue, "add", add_submitted, &value, sizeof value));
    value = 1;
    assert_ok(rq_graph_end(the.queue, &graph));
    submitted_sum = 0;
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_ok(rq_graph_launch(graph, the.other));
    assert_int_equal(submitted_sum, 40);
    rq_graph_destroy(graph);
}

static void a_graph_trims_a_full_pool_for_its_buffers(void **unused)
{
    for (int native = 0; native < 2; native++) {
        the.mock->refuses_capture = !native;
        rq_graph *graph = native ? NULL : record_count(6);
        the.mock->memory_limit = 0;
        assert_ok(rq_free_async(the.queue, rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 4096)));
        the.mock->memory_limit = the.mock->live_bytes + sizeof *result;
        graph = native ? record_count(6) : graph;
        assert_ok(rq_graph_launch(graph, the.queue));
        assert_int_equal(*result, 6);
        rq_graph_destroy(graph);
    }
}

static void a_replay_that_lacks_buffers_runs_nothing(void **unused)
{
    the.mock->refuses_capture = true;
    rq_graph *graph = record_count(6);
    assert_ok(launch_count(the.queue, the.module, 1, result)); /* Now the first command has its buffers. */
    the.mock->memory_limit = the.mock->live_bytes;
    assert_refused(rq_graph_launch(graph, the.queue), RQ_ERROR_OUT_OF_MEMORY, "no room");
    assert_int_equal(the.mock->launches, 1);
    rq_graph_destroy(graph);
}

static void a_replay_that_stops_halfway_says_where_and_is_not_repeated(void **unused)
{
    the.mock->refuses_capture = true;
    rq_graph *graph = record_count(6);
    assert_ok(rq_graph_launch(graph, the.queue));
    assert_ok(rq_free_async(the.queue, rq_alloc_async(the.queue, RQ_MEMORY_DEVICE, 1)));
    the.mock->calls_to_failure = 2;
    assert_refused(rq_graph_launch(graph, the.queue), RQ_ERROR_OUT_OF_MEMORY, "stopped at command 2 (count)");
    assert_int_equal(the.mock->launches, 3);
    rq_graph_destroy(graph);
}

int test_graphs(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_graph_is_native_where_the_plugin_can_capture_it),
        FIXTURE_TEST(the_core_replays_what_the_plugin_cannot_capture),
        FIXTURE_TEST(a_replay_on_another_queue_waits_for_the_last_replay_alone),
        FIXTURE_TEST(a_replay_does_not_wait_for_a_queue_that_is_gone),
        FIXTURE_TEST(a_refused_command_fails_the_graph_and_frees_the_queue),
        FIXTURE_TEST(scratch_that_is_freed_while_recording_belongs_to_the_graph),
        FIXTURE_TEST(submitted_data_freezes_when_it_is_recorded),
        FIXTURE_TEST(a_graph_trims_a_full_pool_for_its_buffers),
        FIXTURE_TEST(a_replay_that_lacks_buffers_runs_nothing),
        FIXTURE_TEST(a_replay_that_stops_halfway_says_where_and_is_not_repeated),
    };
    return cmocka_run_group_tests_name("graphs", tests, NULL, NULL);
}
