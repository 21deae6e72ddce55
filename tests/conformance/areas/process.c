#define AREA "process"
#include "common.h"

#include <dirent.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    N = 100000 /* Enough for the host's team to take part. */
};

/* One of each object, with work pending on them. */
typedef struct session {
    rq_runner *runner;
    rq_queue *queue;
    rq_event *event;
    rq_graph *graph;
    int64_t *x, *total;
} session;

static session start_session(void)
{
    session s = {0};
    assert_ok(rq_runner_create(backend, &s.runner));
    assert_ok(rq_queue_create(s.runner, RQ_PRIORITY_DEFAULT, &s.queue));
    assert_ok(rq_event_create(s.runner, &s.event));
    s.x = rq_alloc_async(s.queue, RQ_MEMORY_DEVICE, N * sizeof *s.x);
    s.total = rq_alloc(s.runner, RQ_MEMORY_PINNED, sizeof *s.total);
    expect(s.x && s.total, "%s", rq_last_error());
    assert_ok(rq_graph_begin(s.queue));
    assert_ok(ramp_launch(s.queue, rq_range1(N), 0, s.x));
    assert_ok(add_up_launch(s.queue, rq_range1(N), s.x, s.total));
    assert_ok(rq_graph_end(s.queue, &s.graph));
    delay(s.queue);
    assert_ok(rq_graph_launch(s.graph, s.queue));
    assert_ok(rq_event_record(s.event, s.queue));
    return s;
}

static void finish_session(session s)
{
    assert_ok(rq_event_wait(s.event));
    assert_int_equal(*s.total, triangle(N));
    rq_graph_destroy(s.graph);
    rq_event_destroy(s.event);
    rq_queue_destroy(s.queue);
    rq_runner_destroy(s.runner);
}

TEST(a_runner_may_be_destroyed_before_its_queues_events_and_graphs)
{
    session s = start_session();
    rq_runner_destroy(s.runner);
    s.runner = NULL;
    assert_int_equal(*s.total, triangle(N));
    assert_usable(s.queue);

    *s.total = 0;
    assert_ok(rq_graph_launch(s.graph, s.queue));
    assert_ok(rq_event_record(s.event, s.queue));
    rq_queue_destroy(s.queue);
    s.queue = NULL;
    finish_session(s);
}

static int count_entries(const char *folder)
{
    DIR *entries = opendir(folder);
    expect(entries, "cannot list %s", folder);
    int count = 0;
    while (readdir(entries)) {
        count++;
    }
    closedir(entries);
    return count;
}

/* Leaves its memory for the runner to free. */
static void create_and_destroy(int times)
{
    for (int k = 0; k < times; k++) {
        rq_runner *brief = NULL;
        rq_queue *used = NULL;
        assert_ok(rq_runner_create(backend, &brief));
        assert_ok(rq_queue_create(brief, RQ_PRIORITY_DEFAULT, &used));
        assert_ok(rq_fill(used, rq_alloc(brief, RQ_MEMORY_DEVICE, 65536), 1, 65536));
        assert_usable(used);
        rq_queue_destroy(used);
        rq_runner_destroy(brief);
    }
}

TEST(a_thousand_creations_leave_nothing_behind)
{
    create_and_destroy(20);
    const size_t before = process_size(true);
    const int files = count_entries("/proc/self/fd"), threads = count_entries("/proc/self/task");
    create_and_destroy(quick ? 50 : 1000);
    assert_in_range(count_entries("/proc/self/fd"), 0, files);
    assert_in_range(count_entries("/proc/self/task"), 0, threads);
    if (!under_sanitizer()) {
        assert_in_range(process_size(true), 0, before + (2 << 20));
    }
}

static session abandoned;

static void do_nothing(void *data)
{
    (void)data;
}

TEST_WITH(TEST_OWN_PROCESS, a_process_may_exit_with_work_pending)
{
    abandoned = start_session();
    for (int k = 0; k < 20; k++) {
        delay(abandoned.queue);
        assert_ok(rq_queue_call(abandoned.queue, do_nothing, NULL));
    }
}

/* The vendor's own exit handlers may have run by now, so nothing has to succeed. */
static void destroy_at_exit(void)
{
    rq_queue_barrier_quiet(abandoned.queue);
    rq_free(abandoned.runner, abandoned.x);
    rq_graph_destroy(abandoned.graph);
    rq_event_destroy(abandoned.event);
    rq_queue_destroy(abandoned.queue);
    rq_runner_destroy(abandoned.runner);
}

TEST_WITH(TEST_OWN_PROCESS, an_exit_handler_older_than_the_runner_may_destroy_it)
{
    assert_int_equal(atexit(destroy_at_exit), 0);
    abandoned = start_session();
}

static void run_in_child(void (*work)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        assert_int_equal(prctl(PR_SET_PDEATHSIG, SIGKILL), 0);
        work();
        /* A sanitizer would miss the parent's threads, and report what they hold. */
        (under_sanitizer() ? _exit : exit)(EXIT_SUCCESS);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    expect(status == 0, "the child ended with the wait status %#x", status);
}

static void run_a_session(void)
{
    finish_session(start_session());
}

TEST_WITH(TEST_OWN_PROCESS, a_fork_before_first_use_leaves_both_sides_working)
{
    assert_non_null(rq_version());
    run_in_child(run_a_session);
    run_a_session();
}

/* On the host a forked child works. On another backend it may get an error that says why not. */
static bool works_in_child(rq_status status)
{
    if (status != RQ_OK) {
        expect(strcmp(rq_runner_backend(runner), "host") != 0, "%s", rq_last_error());
        assert_contains(rq_last_error(), "fork");
    }
    return status == RQ_OK;
}

static void reduce_in_child(rq_queue *used)
{
    int64_t total = 0;
    if (works_in_child(add_indices_launch(used, rq_range1(N), 0, &total))) {
        assert_int_equal(total, triangle(N));
    }
}

static void use_a_new_runner(void)
{
    rq_runner *own = NULL;
    rq_queue *used = NULL;
    if (works_in_child(rq_runner_create(backend, &own)) && works_in_child(rq_queue_create(own, 0, &used))) {
        assert_string_equal(rq_runner_backend(own), rq_runner_backend(runner));
        reduce_in_child(used);
    }
    rq_queue_destroy(used);
    rq_runner_destroy(own);
}

static void use_what_was_inherited(void)
{
    reduce_in_child(queue);
    works_in_child(rq_queue_barrier(queue));
    works_in_child(rq_alloc(runner, RQ_MEMORY_DEVICE, 1 << 20) ? RQ_OK : rq_last_status());
    use_a_new_runner();
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void skip_if_threads_cannot_follow_a_fork(void)
{
    if (under_sanitizer()) {
        skip_because("the sanitizer cannot follow a fork of a process with threads");
    }
}

TEST(after_a_fork_the_child_works_or_is_told_why_not)
{
    skip_if_threads_cannot_follow_a_fork();
    run_a_session();
    assert_usable(queue);
    run_in_child(use_what_was_inherited);
    assert_usable(queue);
    run_a_session();
}

static atomic_bool forks_are_over;

static void fork_or_keep_busy(int thread)
{
    if (thread == 0) {
        for (int k = 0; k < (quick ? 3 : 10); k++) {
            run_in_child(use_a_new_runner);
        }
        forks_are_over = true;
    }
    while (!forks_are_over) {
        create_and_destroy(1);
        int64_t total = 0;
        assert_ok(add_indices_launch(queue, rq_range1(N), 0, &total));
        assert_int_equal(total, triangle(N));
    }
}

TEST(a_fork_amid_the_calls_of_other_threads_never_hangs)
{
    skip_if_threads_cannot_follow_a_fork();
    forks_are_over = false;
    run_on_threads(3, fork_or_keep_busy);
}
