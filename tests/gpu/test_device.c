/*
 * A program with no device images, through the core: on an NVIDIA GPU if there is one, directly and through the shim,
 * and on the fake driver, where kernels compile and launch but compute nothing.
 */
#include "harness.h"
#include "series.rq.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

static rq_runner *runner;
static rq_queue *queue;
static const char *cache;

static void start(void)
{
    setenv("RUNQ_CACHE_DIR", cache, 1);
    setenv("ROCM_PATH", build_path(text("tests/shim/rocm-%d", under_test->rocm)), 1);
    if (rq_runner_create(under_test->backend, &runner) == RQ_ERROR_UNAVAILABLE) {
        skip_child(rq_last_error());
    }
    assert_non_null(runner);
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
}

static void finish(void)
{
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void sum_the_series(void)
{
    int64_t total = -1;
    assert_ok(series_launch(queue, rq_range1(10000000), &total));
    assert_int_equal(total, fake ? 0 : 100000040000000);
}

/* Gives what the core has logged. */
static const char *sum_with_a_log(void)
{
    const char *path = text("%s/log", scratch_folder());
    const int log = open(path, O_WRONLY | O_CREAT, 0600), kept = dup(STDERR_FILENO);
    setenv("RUNQ_LOG", "info", 1);
    start();
    assert_int_equal(dup2(log, STDERR_FILENO), STDERR_FILENO);
    sum_the_series();
    assert_int_equal(dup2(kept, STDERR_FILENO), STDERR_FILENO);
    finish();
    return read_file(path, NULL);
}

static void run_and_compile(void)
{
    assert_contains(sum_with_a_log(), "compiled for");
}

static void run_from_the_cache(void)
{
    assert_contains(sum_with_a_log(), "loaded from the cache");
}

static void the_first_run_compiles_and_the_second_takes_the_cache(void)
{
    cache = scratch_folder(); /* A cold one. */
    const int status = in_child(run_and_compile);
    exit(status ? status : in_child(run_from_the_cache));
}

static void the_same_holds_on_the_fake_driver(void)
{
    open_fake_driver();
    the_first_run_compiles_and_the_second_takes_the_cache();
}

static void a_foreign_context_stays_current(void)
{
    start();
    void *cuda = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD), *foreign = NULL, *current = NULL;
    int (*create)(void **, unsigned, int) = dlsym(cuda, "cuCtxCreate_v2");
    int (*get_current)(void **) = dlsym(cuda, "cuCtxGetCurrent");
    assert_int_equal(get_current(&current), 0);
    assert_null(current);

    assert_int_equal(create(&foreign, 0, 0), 0);
    sum_the_series();
    rq_free(runner, rq_alloc(runner, RQ_MEMORY_UNIFIED, 1));
    finish();
    assert_int_equal(get_current(&current), 0);
    assert_ptr_equal(current, foreign);
}

static void a_kernels_first_launch_does_not_wait_for_a_running_one(void)
{
    start();
    rq_queue *other = NULL;
    int *flag = rq_alloc(runner, RQ_MEMORY_PINNED, sizeof *flag);
    assert_non_null(flag);
    *flag = 0;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &other));
    assert_ok(await_flag_launch(other, rq_range1(1), flag));

    alarm(5);
    sum_the_series();
    assert_ok(raise_flag_launch(queue, rq_range1(1), flag));
    assert_ok(rq_queue_barrier(other));
    alarm(0);
    rq_queue_destroy(other);
    finish();
}

int main(void)
{
    static const child_test fake_tests[] = {CHILD_TEST(the_same_holds_on_the_fake_driver), {0}};
    static const child_test tests[] = {
        CHILD_TEST(the_first_run_compiles_and_the_second_takes_the_cache),
        CHILD_TEST(a_foreign_context_stays_current),
        CHILD_TEST(a_kernels_first_launch_does_not_wait_for_a_running_one),
        {0},
    };
    /* A process takes a second or so to start on a GPU, so one of the shim's three layouts will do there. */
    const platform on_gpu[] = {fake_platforms[0], fake_platforms[fake_platforms[1].name ? 2 : 1], {0}};
    cache = scratch_folder();
    return run_in_children(fake_tests, fake_platforms) | run_in_children(tests, on_gpu);
}
