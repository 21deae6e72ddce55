/* A program captures a queue's stream, or another, into a graph of its own. */
#include "counter.rq.h"
#include "program.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    COUNT = 1 << 20
};

static void *stream;
static rq_queue *wrapped;
static int64_t *counts, *total;

static void start_with_own_stream(void)
{
    start_program();
    counts = zeros(RQ_MEMORY_DEVICE, COUNT * sizeof *counts);
    total = zeros(RQ_MEMORY_PINNED, sizeof *total);
    stream = create_own_stream();
    assert_ok(rq_queue_wrap(runner, stream, &wrapped));
}

static void end_with_own_stream(void)
{
    rq_queue_destroy(wrapped);
    destroy_own_stream(stream);
    end_program();
}

static void count_and_add_up(rq_queue *on)
{
    assert_ok(add_one_launch(on, rq_range1(COUNT), counts));
    assert_ok(add_up_launch(on, rq_range1(COUNT), counts, total));
}

static void replay_and_destroy(void *graph, int times)
{
    for (int k = 0; k < times; k++) {
        replay_capture(graph, stream);
    }
    wait_for_own_stream(stream);
    destroy_capture(graph);
}

static void first_launches_and_host_functions_are_captured(void)
{
    start_with_own_stream();
    rq_exact *exact = zeros(RQ_MEMORY_PINNED, sizeof *exact);
    void *unified = zeros(RQ_MEMORY_UNIFIED, 1);
    int calls = 0;
    rq_queue_set_synchronous(wrapped, true);
    begin_capture(stream);
    count_and_add_up(wrapped);
    assert_ok(count_exactly_launch(wrapped, rq_range1(COUNT), counts, exact));
    assert_ok(rq_prefetch_async(wrapped, unified, 1, 0));
    assert_ok(rq_queue_call(wrapped, increment, &calls));
    void *graph = end_capture(stream);
    assert_int_equal(calls + *total, 0);

    replay_capture(graph, stream);
    assert_ok(rq_queue_call(wrapped, increment, &calls)); /* The queue then frees the records of finished calls. */
    assert_ok(rq_queue_call(wrapped, increment, &calls));
    replay_and_destroy(graph, 2);
    assert_int_equal(calls, 5);
    assert_computed(*total, 3 * COUNT);
    assert_computed((int64_t)rq_exact_value(exact), 3 * COUNT);
    end_with_own_stream();
}

static void a_queues_own_stream_can_be_captured_while_it_is_profiled(void)
{
    setenv("RUNQ_PROFILE", text("%s/profile.json", scratch_folder()), 1);
    start_with_own_stream();
    void *native = rq_queue_native(other);
    begin_capture(native);
    count_and_add_up(other);
    replay_and_destroy(end_capture(native), 2);
    assert_computed(*total, 2 * COUNT);
    end_with_own_stream();
}

#define assert_refused_for_the_capture(call)        \
    do {                                            \
        assert_int_not_equal(call, RQ_OK);          \
        assert_contains(rq_last_error(), "captur"); \
    } while (0)

static void what_would_wait_is_refused_and_the_capture_lives(void)
{
    start_with_own_stream();
    rq_event *event = NULL;
    rq_graph *inner = NULL;
    assert_ok(rq_event_create(runner, &event));
    assert_ok(rq_event_record(event, queue));
    assert_ok(rq_graph_begin(queue));
    count_and_add_up(queue);
    assert_ok(rq_graph_end(queue, &inner));

    int64_t here = -1;
    begin_capture(stream);
    count_and_add_up(wrapped);
    assert_refused_for_the_capture(add_up_launch(wrapped, rq_range1(COUNT), counts, &here));
    assert_refused_for_the_capture(rq_copy(wrapped, total, counts, sizeof *total));
    assert_refused_for_the_capture(rq_copy_async(wrapped, counts, &here, sizeof here));
    assert_refused_for_the_capture(rq_copy_async(wrapped, &here, counts, sizeof here));
    assert_refused_for_the_capture(rq_queue_barrier(wrapped));
    assert_refused_for_the_capture(rq_event_record(event, wrapped));
    assert_refused_for_the_capture(rq_queue_wait(wrapped, event));
    assert_refused_for_the_capture(rq_graph_launch(inner, wrapped));
    assert_refused_for_the_capture(rq_graph_begin(wrapped));
    replay_and_destroy(end_capture(stream), 1);
    assert_int_equal(here, -1);
    assert_computed(*total, COUNT);

    assert_ok(rq_copy(wrapped, counts, &here, sizeof here));
    rq_graph_destroy(inner);
    rq_event_destroy(event);
    end_with_own_stream();
}

static void a_captured_graph_outlives_its_queue_and_runs_beside_others(void)
{
    start_with_own_stream();
    assert_ok(add_one_launch(wrapped, rq_range1(COUNT), counts));
    begin_capture(stream);
    rq_queue *brief = NULL;
    assert_ok(rq_queue_wrap(runner, stream, &brief));
    assert_ok(add_up_launch(brief, rq_range1(COUNT), counts, total));
    rq_queue_destroy(brief);
    void *graph = end_capture(stream);
    wait_for_own_stream(stream);

    /* These would take the graph's buffers, if the queue had given them up. */
    for (int round = 0; round < 200; round++) {
        int64_t half = -1;
        replay_capture(graph, stream);
        assert_ok(add_up_launch(other, rq_range1(COUNT / 2), counts, &half));
        wait_for_own_stream(stream);
        assert_computed(half, COUNT / 2);
        assert_computed(*total, COUNT);
    }
    destroy_capture(graph);
    end_with_own_stream();
}

static uint64_t allocated_bytes(void)
{
    rq_memory_usage usage;
    assert_ok(rq_runner_memory(runner, &usage));
    return usage.allocated;
}

static void scratch_is_the_captures_until_its_graph_is_gone(void)
{
    start_with_own_stream();
    const uint64_t before = allocated_bytes();
    void *scratch = NULL;
    begin_capture(stream);
    for (int step = 0; step < 10; step++) {
        scratch = rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096);
        assert_ok(rq_fill_async(wrapped, scratch, 1, 4096));
        assert_ok(rq_free_async(wrapped, scratch));
    }
    void *graph = end_capture(stream);
    assert_ok(rq_pool_trim(runner));
    assert_int_equal(allocated_bytes(), before + 4096);

    replay_and_destroy(graph, 1);
    alarm(20);
    while (allocated_bytes() > before) { /* The driver tells from a thread of its own. */
        usleep(1000);
    }
    assert_ptr_equal(rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096), scratch);
    end_with_own_stream();
}

static void *free_on_wrapped(void *pointer)
{
    assert_ok(rq_free_async(wrapped, pointer));
    return NULL;
}

/* The pool has just served this request twice, and the thread that frees has no device current. */
static void a_loops_temporary_is_the_captures_whichever_thread_frees_it(void)
{
    start_with_own_stream();
    assert_ok(rq_free_async(wrapped, rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096)));
    void *temporary = rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096);
    pthread_t thread;
    begin_capture(stream);
    assert_ok(rq_fill_async(wrapped, temporary, 1, 4096));
    assert_int_equal(pthread_create(&thread, NULL, free_on_wrapped, temporary), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    void *graph = end_capture(stream);
    assert_ptr_not_equal(rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096), temporary);
    replay_and_destroy(graph, 1);
    end_with_own_stream();
}

static void a_captured_graph_keeps_its_scratch_when_the_runner_is_destroyed(void)
{
    start_with_own_stream();
    begin_capture(stream);
    assert_ok(rq_free_async(wrapped, rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096)));
    void *graph = end_capture(stream);
    const long frees = fake->count("cuMemFree_v2");
    end_with_own_stream();
    assert_int_equal(fake->count("cuMemFree_v2"), frees);

    destroy_capture(graph);
    start_program();
    end_program();
    assert_true(fake->count("cuMemFree_v2") >= frees + 2); /* With `counts`. */
}

static void an_earlier_event_can_be_waited_for_during_a_capture(void)
{
    start_with_own_stream();
    rq_event *event = NULL;
    assert_ok(rq_event_create(runner, &event));
    count_and_add_up(wrapped);
    assert_ok(rq_event_record(event, wrapped));
    const long waits = fake ? fake->count("cuEventSynchronize") : 0;
    begin_capture(stream);
    assert_ok(rq_event_wait(event));
    assert_computed(*total, COUNT);
    destroy_capture(end_capture(stream));
    assert_true(!fake || is_cuda() || fake->count("cuEventSynchronize") == waits); /* HIP's would spoil it. */
    rq_event_destroy(event);
    end_with_own_stream();
}

static void capturing_again_and_again_takes_no_more_memory(void)
{
    start_with_own_stream();
    int objects = 0;
    for (int round = 0; round < 100; round++) {
        begin_capture(stream);
        count_and_add_up(wrapped);
        replay_and_destroy(end_capture(stream), 1);
        objects = round == 0 ? fake->live_objects : objects;
        assert_int_equal(fake->live_objects, objects);
    }
    end_with_own_stream();
}

static atomic_bool is_captor_done;

/* Every call that allocates, frees or waits, some of them for all the runner's queues. */
static void *use_everything_else(void *rounds)
{
    rq_event *event = NULL;
    assert_ok(rq_event_create(runner, &event));
    for (; !is_captor_done; ++*(atomic_int *)rounds) {
        int64_t here = 0;
        rq_queue *brief = NULL;
        rq_graph *graph = NULL;
        assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &brief));
        int64_t *scratch = rq_alloc_async(brief, RQ_MEMORY_DEVICE, 4096);
        assert_ok(rq_copy(brief, scratch, &here, sizeof here));
        assert_ok(rq_graph_begin(brief));
        assert_ok(add_one_launch(brief, rq_range1(1), scratch));
        assert_ok(rq_graph_end(brief, &graph));
        assert_ok(rq_graph_launch(graph, brief));
        assert_ok(add_up_launch(brief, rq_range1(1), scratch, &here));
        assert_computed(here, 1);
        assert_ok(rq_event_record(event, brief));
        assert_ok(rq_event_wait(event));
        assert_ok(rq_free_async(brief, scratch));
        rq_graph_destroy(graph);
        rq_queue_destroy(brief);
        rq_free(runner, zeros(RQ_MEMORY_UNIFIED, 1));
        assert_ok(rq_runner_barrier(runner));
        assert_ok(rq_pool_trim(runner));
    }
    rq_event_destroy(event);
    return NULL;
}

static void no_call_on_another_thread_spoils_a_capture(void)
{
    start_with_own_stream();
    pthread_t thread;
    atomic_int rounds = 0;
    int64_t replays = 0;
    assert_int_equal(pthread_create(&thread, NULL, use_everything_else, &rounds), 0);
    for (; replays < 200 || rounds < 20; replays++) {
        assert_ok(rq_free_async(wrapped, rq_alloc_async(wrapped, RQ_MEMORY_DEVICE, 4096)));
        begin_capture(stream);
        count_and_add_up(wrapped);
        const int awaited = replays < 2 ? rounds + 2 : 0; /* The first captures each last for a whole round. */
        while (atomic_load(&rounds) < awaited) {
            usleep(100);
        }
        replay_and_destroy(end_capture(stream), 1);
    }
    is_captor_done = true;
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_computed(*total, replays * COUNT);
    end_with_own_stream();
}

int main(void)
{
    static const child_test everywhere[] = {
        CHILD_TEST(first_launches_and_host_functions_are_captured),
        CHILD_TEST(a_queues_own_stream_can_be_captured_while_it_is_profiled),
        CHILD_TEST(what_would_wait_is_refused_and_the_capture_lives),
        CHILD_TEST(a_captured_graph_outlives_its_queue_and_runs_beside_others),
        CHILD_TEST(scratch_is_the_captures_until_its_graph_is_gone),
        CHILD_TEST(a_loops_temporary_is_the_captures_whichever_thread_frees_it),
        CHILD_TEST(an_earlier_event_can_be_waited_for_during_a_capture),
        CHILD_TEST(no_call_on_another_thread_spoils_a_capture),
        {0},
    };
    static const child_test on_fake[] = {
        CHILD_TEST(a_captured_graph_keeps_its_scratch_when_the_runner_is_destroyed),
        CHILD_TEST(capturing_again_and_again_takes_no_more_memory),
        {0},
    };
    return run_programs(everywhere, on_fake, NULL);
}
