#include "fixture.h"

#include <fcntl.h>
#include <unistd.h>

static rq_status launch_plain(rq_range range)
{
    return rq_launch_loop(the.queue, &(rq_kernel){the.module, KERNEL_PLAIN}, &range, NULL);
}

static rq_status launch_tiles(rq_launch_args args, rq_index flags, rq_index values)
{
    return rq_launch_blocks(the.queue, &(rq_kernel){the.module, KERNEL_TILES}, &args,
                            (const void *[]){"t", &flags, &values});
}

static rq_status launch_meet(int32_t blocks, bool cooperative)
{
    return rq_launch_blocks(the.queue, &(rq_kernel){the.module, KERNEL_MEET},
                            &(rq_launch_args){blocks, 1, .cooperative = cooperative}, NULL);
}

static void a_wrong_range_never_reaches_the_plugin(void **unused)
{
    assert_invalid(launch_plain(rq_range1(4)), "mock: kernel plain: it has rank 2, but the range has rank 1");
    assert_contains(rq_last_error(), "use rq_range2, or make a size after the indices an int64_t");
    assert_invalid(launch_plain(rq_range2(INT64_MAX, 2)), "overflows");
    assert_invalid(launch_plain((rq_range){2, .begin = {INT64_MIN}, .end = {1, 1}}), "overflows");
    assert_invalid(launch_plain((rq_range){2, .reserved[7] = 1}), "reserved");
    assert_invalid(launch_plain((rq_range){2, .threads_per_block = MOCK_MAX_THREADS + 1}), "513 threads");
    assert_invalid(launch_count(the.queue, the.module, 1, NULL), "parameter total: the result is NULL");
    assert_ok(launch_plain((rq_range){2, .begin = {INT64_MIN}, .end = {INT64_MAX, 0}}));
    assert_int_equal(the.mock->launches, 0);
}

static void local_counts_become_aligned_offsets(void **unused)
{
    assert_ok(launch_tiles(rq_blocks(1, 1), 3, 2));
    assert_int_equal(the.mock->arguments[0], 't');
    assert_memory_equal(the.mock->arguments + 8, ((uint64_t[]){0, 8}), 16);
    assert_int_equal(the.mock->shared_memory_size, 24);
    assert_ok(launch_tiles((rq_launch_args){1, 1, .shared_memory_size = 100}, 3, 2));
    assert_int_equal(the.mock->shared_memory_size, 100);
}

static void a_grid_past_a_limit_is_refused_with_both_numbers(void **unused)
{
    assert_invalid(launch_tiles(rq_blocks(1, 1), 1, 125),
                   "1008 bytes of shared memory for each block, and the limit is 1000");
    assert_invalid(launch_tiles(rq_blocks(1, 1), 0, (rq_index)1 << 29), "4294967296 bytes");
    assert_invalid(launch_tiles(rq_blocks(1, 1), 0, INT64_MAX), "parameter values");
    assert_invalid(launch_tiles(rq_blocks(1, 1), -1, 0), "negative");
    assert_invalid(launch_tiles(rq_blocks(1, 0), 0, 0), "from 1 to 512");
    assert_invalid(launch_meet(MOCK_MULTIPROCESSORS + 1, true), "5 blocks is too large: 4 such");
    assert_invalid(launch_meet(1, false), "rq_grid_barrier");
    assert_int_equal(the.mock->launches, 0);
    assert_ok(launch_meet(0, true));
    assert_int_equal(the.mock->launches, 1);
}

static void only_a_result_outside_the_runners_memory_waits(void **unused)
{
    int64_t *results = rq_alloc(the.runner, RQ_MEMORY_PINNED, 3 * sizeof *results), total = 0;
    assert_ok(launch_count(the.queue, the.module, 5, results + 2));
    assert_int_equal(results[2], 5);
    assert_int_equal(the.mock->barriers, 0);
    assert_ok(launch_count(the.queue, the.module, 5, &total));
    assert_int_equal(total, 5);
    assert_int_equal(the.mock->barriers, 1);
    assert_invalid(launch_count(the.queue, the.module, 5, rq_alloc(the.runner, RQ_MEMORY_DEVICE, 4)), "past the end");
}

static void a_steady_loop_of_reductions_does_not_allocate(void **unused)
{
    int64_t total = 0;
    assert_ok(launch_count(the.queue, the.module, 6, &total));
    const int allocations = the.mock->allocations;
    for (rq_index n = 0; n < 100; n++) {
        assert_ok(launch_count(the.queue, the.module, n, &total));
        assert_int_equal(total, n);
    }
    assert_int_equal(the.mock->allocations, allocations);
}

static void a_fault_met_while_freeing_is_reported_by_the_next_result(void **unused)
{
    rq_queue_destroy(the.other);
    the.other = NULL;
    the.mock->faulty = true;
    rq_free(the.runner, rq_alloc(the.runner, RQ_MEMORY_DEVICE, 1));
    int64_t total = -1;
    assert_refused(launch_count(the.queue, the.module, 1, &total), RQ_ERROR_DEVICE, "mock: a kernel faulted");
    assert_int_equal(total, -1);
}

static void the_next_best_image_is_tried_and_then_the_compiler(void **unused)
{
    int64_t total = 0;
    module_contents contents = sample_contents("source");
    contents.images[contents.image_count++] = (rq_image){"mock", "m0", 1, "oldest", 6};
    contents.images[contents.image_count++] = (rq_image){"mock", "m3", 3, "too new", 7};
    contents.images[contents.image_count++] = (rq_image){"mock", "m2", 2, "fitting", 7};
    assert_ok(launch_count(the.queue, make_module(&contents), 1, &total));
    assert_string_equal(the.mock->image, "fitting");
    assert_int_equal(the.mock->compilations, 0);

    contents = sample_contents("broken");
    setenv("XDG_CACHE_HOME", scratch_folder(), 1);
    assert_refused(launch_count(the.queue, make_module(&contents), 1, &total), RQ_ERROR_COMPILE,
                   "k.rq.c:3: no such thing");
}

static void a_module_at_a_used_address_gets_its_own_record(void **unused)
{
    int64_t total = 0;
    const rq_module first = *the.module;
    assert_ok(launch_count(the.queue, the.module, 1, &total));
    const struct rq_module_state *record = the.module->state;

    module_contents contents = sample_contents("source");
    contents.images[contents.image_count++] = (rq_image){"mock", "m1", 1, "replaced", 8};
    const rq_module *second = make_module(&contents);
    unsigned char *place = (unsigned char *)first.data, saved[2048];
    assert_int_equal(second->size, first.size);
    memcpy(saved, place, first.size);
    memcpy(place, second->data, first.size);
    *the.module = first;
    assert_ok(launch_count(the.queue, the.module, 1, &total));
    assert_string_equal(the.mock->image, "replaced");

    memcpy(place, saved, first.size);
    *the.module = first;
    assert_ok(launch_count(the.queue, the.module, 1, &total));
    assert_ptr_equal(the.module->state, record);
}

static void call_runq(void *status)
{
    *(rq_status *)status = rq_queue_barrier(the.queue);
}

static void a_host_function_that_calls_runq_gets_an_error(void **unused)
{
    rq_status status = RQ_OK;
    assert_ok(rq_queue_call(the.queue, call_runq, &status));
    assert_invalid(status, "rq_queue_barrier was called from a host function");
    assert_ok(rq_queue_barrier(the.queue));
}

static void the_fault_of_a_destroyed_queue_is_logged_and_reported_by_the_runners_barrier(void **unused)
{
    const char *log = text("%s/log", scratch_folder());
    const int usual = dup(STDERR_FILENO), file = creat(log, 0600);
    the.mock->faulty = true;
    dup2(file, STDERR_FILENO);
    rq_queue_destroy(the.other);
    dup2(usual, STDERR_FILENO);
    close(usual);
    close(file);
    the.other = NULL;
    assert_contains(read_file(log, NULL), "warning: mock: in a queue that was destroyed: a kernel faulted");
    assert_refused(rq_runner_barrier(the.runner), RQ_ERROR_DEVICE, "in a queue that was destroyed: a kernel faulted");
    assert_ok(rq_runner_barrier(the.runner));
}

static rq_status (*open_host)(int32_t index, rq_device **out, rq_error *error);

static rq_status open_host_with_two_threads(int32_t index, rq_device **out, rq_error *error)
{
    setenv("OMP_NUM_THREADS", "2", 1);
    return open_host(index, out, error);
}

/* With fewer threads than blocks, a grid barrier would let some blocks through before others had started. */
static void a_cooperative_grid_fits_the_hosts_threads_if_they_dwindle_as_it_opens(void **unused)
{
    const rq_backend *host = NULL;
    setenv("RUNQ_PLUGIN_PATH", library_path("runq"), 1);
    assert_ok(rq_backend_find("host", &host));
    open_host = host->runtime->open_device;
    ((IRunnerRuntime *)host->runtime)->open_device = open_host_with_two_threads;

    rq_runner *runner = NULL;
    rq_kernel_plan plan = {0};
    setenv("OMP_NUM_THREADS", "4", 1);
    assert_ok(rq_runner_create("host", &runner));
    unsetenv("OMP_NUM_THREADS");
    const rq_launch_args args = {.threads_per_block = 1, .cooperative = true};
    assert_ok(rq_plan_blocks(runner, &(rq_kernel){the.module, KERNEL_MEET}, args, &plan));
    assert_int_equal(plan.blocks, 2);
    rq_runner_destroy(runner);
}

int test_launches(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_wrong_range_never_reaches_the_plugin),
        FIXTURE_TEST(local_counts_become_aligned_offsets),
        FIXTURE_TEST(a_grid_past_a_limit_is_refused_with_both_numbers),
        FIXTURE_TEST(only_a_result_outside_the_runners_memory_waits),
        FIXTURE_TEST(a_steady_loop_of_reductions_does_not_allocate),
        FIXTURE_TEST(a_fault_met_while_freeing_is_reported_by_the_next_result),
        FIXTURE_TEST(the_next_best_image_is_tried_and_then_the_compiler),
        FIXTURE_TEST(a_module_at_a_used_address_gets_its_own_record),
        FIXTURE_TEST(a_host_function_that_calls_runq_gets_an_error),
        FIXTURE_TEST(the_fault_of_a_destroyed_queue_is_logged_and_reported_by_the_runners_barrier),
        FIXTURE_TEST(a_cooperative_grid_fits_the_hosts_threads_if_they_dwindle_as_it_opens),
    };
    return cmocka_run_group_tests_name("launches", tests, NULL, NULL);
}
