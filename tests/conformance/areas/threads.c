#define AREA "threads"
#include "common.h"

enum {
    THREADS = 8,
    N = 2000
};

static int rounds(void)
{
    return quick ? 30 : 300;
}

/* Sums of changing size that differ for each thread, half of them waited for and half left in queue order. */
static void reduce_on(rq_queue *used, int thread)
{
    int64_t *queued = pinned_array(int64_t, rounds());
    uint64_t seed = (uint64_t)thread;
    for (int round = 0; round < rounds(); round++) {
        const rq_index n = random_below(&seed, round % 10 ? 3000 : large_size() / 5);
        int64_t total = -1;
        assert_ok(add_indices_launch(used, rq_range1(20000), thread + round, &queued[round]));
        assert_ok(add_indices_launch(used, rq_range1(n), thread, &total));
        assert_int_equal(total, triangle(n) + thread * n);
    }
    assert_line(queued, rounds(), triangle(20000) + 20000 * (int64_t)thread, 20000);
}

static void reduce_on_a_new_queue(int thread)
{
    reduce_on(new_queue(), thread);
}

static void reduce_on_the_shared_queue(int thread)
{
    reduce_on(queue, thread);
}

TEST(eight_threads_reduce_on_their_own_queues)
{
    run_on_threads(THREADS, reduce_on_a_new_queue);
}

TEST(eight_threads_reduce_on_one_queue)
{
    run_on_threads(THREADS, reduce_on_the_shared_queue);
}

static void use_the_pool(int thread)
{
    rq_queue *used = thread % 2 ? queue : new_queue();
    int64_t *seen = pinned_array(int64_t, N);
    for (int64_t round = 0; round < rounds(); round++) {
        int64_t *x = rq_alloc_async(used, RQ_MEMORY_DEVICE, N * sizeof *x);
        expect(x, "%s", rq_last_error());
        assert_ok(ramp_launch(used, rq_range1(N), thread * round, x));
        assert_ok(rq_copy_async(used, seen, x, N * sizeof *x));
        assert_ok(rq_free_async(used, x));
        assert_ok(thread == 0 && round % 10 == 0 ? rq_pool_trim(runner) : rq_queue_barrier(used));
        assert_line(seen, N, thread * round, 1);
    }
}

TEST(eight_threads_share_the_pool_while_it_is_trimmed)
{
    run_on_threads(THREADS, use_the_pool);
}

static rq_graph *shared_graph;
static rq_event *shared_event;

static void replay_the_shared_graph(int thread)
{
    rq_queue *used = thread % 4 ? new_queue() : queue;
    for (int round = 0; round < rounds(); round++) {
        bool reached;
        assert_ok(rq_graph_launch(shared_graph, used));
        assert_ok(rq_event_record(shared_event, used));
        assert_ok(round % 2 ? rq_queue_wait(used, shared_event) : rq_event_query(shared_event, &reached));
    }
    assert_ok(rq_event_wait(shared_event));
}

TEST(eight_threads_share_a_graph_and_an_event)
{
    int64_t *x = device_array(int64_t, N);
    assert_ok(rq_graph_begin(queue));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, x, x));
    shared_graph = end_graph(queue);
    shared_event = new_event();
    run_on_threads(THREADS, replay_the_shared_graph);
    assert_ok(rq_runner_barrier(runner));
    assert_line(download(x, N), N, (int64_t)THREADS * rounds(), 0);
}

/* A vendor may forbid allocating or waiting while any thread captures a graph. */
static void make_and_destroy_everything(int thread)
{
    for (int round = 0; round < rounds() / 15; round++) {
        rq_queue *own = NULL;
        rq_graph *graph = NULL;
        int64_t *total = rq_alloc(runner, RQ_MEMORY_DEVICE, sizeof *total), got = 0;
        assert_ok(rq_queue_create(runner, thread - 4, &own));
        assert_ok(rq_graph_begin(own));
        assert_ok(add_indices_launch(own, rq_range1(N), thread, total));
        assert_ok(rq_graph_end(own, &graph));
        assert_ok(rq_graph_launch(graph, own));
        assert_ok(rq_copy(own, &got, total, sizeof got));
        assert_int_equal(got, triangle(N) + (int64_t)thread * N);
        rq_graph_destroy(graph);
        rq_queue_destroy(own);
        rq_free(runner, total);
    }
}

TEST(eight_threads_make_and_destroy_queues_graphs_and_memory)
{
    run_on_threads(THREADS, make_and_destroy_everything);
    assert_int_equal(memory_usage().allocated, 0);
}

static void start_from_nothing(int thread)
{
    rq_runner *own = NULL;
    rq_queue *used = NULL;
    assert_ok(rq_runner_create(backend, &own));
    assert_ok(rq_queue_create(own, thread, &used));
    assert_usable(used);
    rq_queue_destroy(used);
    rq_runner_destroy(own);
}

TEST_WITH(TEST_OWN_PROCESS, eight_threads_race_to_the_first_runner_and_the_first_launch)
{
    run_on_threads(THREADS, start_from_nothing);
}
