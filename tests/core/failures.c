/* Fails, one at a time, each allocation, file operation and plugin call of a program that uses every kind of object. */
#include "fixture.h"

struct program {
    rq_module *module;
    rq_runner *runner;
    rq_queue *queues[2];
    rq_event *event;
    rq_graph *graph;
    int64_t *result;
};

static void do_nothing(void *data)
{
}

static rq_status create_objects(struct program *program, const char *backend)
{
    if (!program->runner) {
        RQ_TRY(rq_runner_create(backend, &program->runner));
    }
    for (size_t k = 0; k < 2; k++) {
        if (!program->queues[k]) {
            RQ_TRY(rq_queue_create(program->runner, 0, &program->queues[k]));
        }
    }
    if (!program->event) {
        RQ_TRY(rq_event_create(program->runner, &program->event));
    }
    program->result = rq_alloc_async(program->queues[0], RQ_MEMORY_PINNED, sizeof *program->result);
    return program->result ? RQ_OK : rq_last_status();
}

/* After a failure it can be run again, on the objects that it has. */
static rq_status run_program(struct program *program, const char *backend)
{
    RQ_TRY(create_objects(program, backend));
    rq_queue *queue = program->queues[0];
    int64_t total = 0;
    RQ_TRY(launch_count(queue, program->module, 5, &total));
    assert_int_equal(total, 5);
    RQ_TRY(rq_fill(queue, program->result, 0, sizeof *program->result));
    RQ_TRY(rq_queue_call(queue, do_nothing, NULL));
    RQ_TRY(rq_event_record(program->event, queue));
    RQ_TRY(rq_queue_wait(program->queues[1], program->event));

    rq_graph_destroy(program->graph);
    program->graph = NULL;
    RQ_TRY(rq_graph_begin(queue));
    launch_count(queue, program->module, 6, program->result);
    RQ_TRY(rq_graph_end(queue, &program->graph));
    RQ_TRY(rq_graph_launch(program->graph, queue));
    RQ_TRY(rq_graph_launch(program->graph, program->queues[1]));
    RQ_TRY(rq_runner_barrier(program->runner));
    assert_int_equal(*program->result, 6);
    return rq_free_async(queue, program->result);
}

/* Returns whether the program came as far as the failure. */
static bool survive(const char *backend, int *countdown, int calls)
{
    const mock *plugin = mock_named(backend);
    const int objects = plugin->live_objects;
    const module_contents contents = sample_contents("source");
    struct program program = {.module = make_module(&contents)};
    setenv("RUNQ_CACHE_DIR", text("%s/cache", scratch_folder()), 1);
    rq_set_last_error(RQ_OK, "%s", "");

    *countdown = calls;
    const rq_status status = run_program(&program, backend);
    const bool failed = *countdown == 0;
    *countdown = 0;
    if (status != RQ_OK) {
        assert_true(failed);
        assert_int_equal(rq_last_status(), status);
        assert_true(strlen(rq_last_error()) > 10);
        assert_ok(run_program(&program, backend));
    }
    rq_runner_destroy(program.runner);
    rq_queue_destroy(program.queues[0]);
    rq_queue_destroy(program.queues[1]);
    rq_event_destroy(program.event);
    rq_graph_destroy(program.graph);
    assert_int_equal(plugin->live_objects, objects);
    assert_int_equal(plugin->live_bytes, 0);
    return failed;
}

static void fail_in_turn(const char *backend, int *countdown)
{
    const char *file = text("%s/runq.conf", scratch_folder());
    write_file(file, "log = off\nthreads = 2\n");
    setenv("RUNQ_CONFIG", file, 1);
    int calls = 1;
    while (survive(backend, countdown, calls)) {
        calls++;
    }
    print_message("%s: %d failures\n", backend, calls - 1);
    assert_true(calls > 10);
}

static void each_call_of_the_c_library_may_fail(void **unused)
{
    injector_ask(is_the_call_due);
    fail_in_turn("mock", &calls_to_failure);
    fail_in_turn("bare", &calls_to_failure);
    injector_ask(NULL);
}

static void each_call_of_the_plugin_may_fail(void **unused)
{
    fail_in_turn("mock", &mock_named("mock")->calls_to_failure);
    fail_in_turn("bare", &mock_named("bare")->calls_to_failure);
}

int test_failures(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_call_of_the_c_library_may_fail),
        FIXTURE_TEST(each_call_of_the_plugin_may_fail),
    };
    return cmocka_run_group_tests_name("failures", tests, NULL, NULL);
}
