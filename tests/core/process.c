/* Threads and fork. */
#include "fixture.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS 8

static atomic_bool stop;
static atomic_int mistakes;
static rq_graph *shared_graph;
static rq_event *shared_event;

/* A little of everything, on a shared queue and a new one. */
static bool work_once(int64_t n)
{
    rq_queue *own = NULL;
    int64_t total = 0;
    bool right = rq_queue_create(the.runner, 0, &own) == RQ_OK;
    int64_t *result = rq_alloc_async(own, RQ_MEMORY_PINNED, sizeof *result);
    right = right && result && launch_count(own, the.module, n, result) == RQ_OK;
    right = right && launch_count(the.queue, the.module, n + 1, &total) == RQ_OK && total == n + 1;
    right = right && rq_graph_launch(shared_graph, own) == RQ_OK && rq_event_record(shared_event, own) == RQ_OK;
    right = right && rq_queue_wait(the.queue, shared_event) == RQ_OK && rq_runner_barrier(the.runner) == RQ_OK;
    right = right && *result == n && rq_free_async(own, result) == RQ_OK;
    rq_queue_destroy(own);
    return right;
}

static void *work_until_stopped(void *first)
{
    for (int64_t n = *(const int64_t *)first, round = 0; round < 200 || !stop; n += THREADS, round++) {
        mistakes += !work_once(n);
    }
    return NULL;
}

static void while_threads_work(size_t count, void (*meanwhile)(void))
{
    static int64_t firsts[THREADS] = {0, 1, 2, 3, 4, 5, 6, 7};
    pthread_t threads[THREADS];
    assert_ok(rq_event_create(the.runner, &shared_event));
    assert_ok(rq_graph_begin(the.queue));
    assert_ok(launch_count(the.queue, the.module, 1, rq_alloc(the.runner, RQ_MEMORY_DEVICE, sizeof(int64_t))));
    assert_ok(rq_graph_end(the.queue, &shared_graph));
    stop = false;
    for (size_t k = 0; k < count; k++) {
        assert_int_equal(pthread_create(&threads[k], NULL, work_until_stopped, &firsts[k]), 0);
    }
    meanwhile();
    stop = true;
    for (size_t k = 0; k < count; k++) {
        pthread_join(threads[k], NULL);
    }
    rq_graph_destroy(shared_graph);
    rq_event_destroy(shared_event);
    assert_int_equal(mistakes, 0);
}

static void trim_and_create_runners(void)
{
    for (int k = 0; k < 50; k++) {
        rq_runner *runner = NULL;
        mistakes += rq_pool_trim(the.runner) != RQ_OK || rq_runner_create("mock", &runner) != RQ_OK;
        rq_runner_destroy(runner);
    }
}

static void eight_threads_share_a_runner_a_queue_an_event_and_a_graph(void **unused)
{
    while_threads_work(THREADS, trim_and_create_runners);
}

static void fork_and_work(void)
{
    for (int k = 0; k < 50; k++) {
        const pid_t child = fork();
        if (child == 0) {
            alarm(60);
            const bool right = work_once(k);
            rq_queue_destroy(the.queue);
            _exit(right ? 0 : 1);
        }
        int status = -1;
        mistakes += waitpid(child, &status, 0) != child || status != 0;
    }
}

static void a_child_forked_among_busy_threads_finds_no_lock_stuck(void **unused)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    skip_because("a sanitizer's own allocator can be left locked in such a child");
#endif
    while_threads_work(2, fork_and_work);
}

int test_process(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(eight_threads_share_a_runner_a_queue_an_event_and_a_graph),
        FIXTURE_TEST(a_child_forked_among_busy_threads_finds_no_lock_stuck),
    };
    return cmocka_run_group_tests_name("process", tests, NULL, NULL);
}
