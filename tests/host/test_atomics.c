/* Atomics on RQ_LOCAL memory take no lock on a CPU, and all others do. */
#include "support.h"

#include "atomics.rq.h"

#include <string.h>

static rq_queue *queue;

static void each_operation_returns_the_old_value_and_leaves_the_new(void **state)
{
    (void)state;
    const double left[] = {9, 3, 9, 4, 1, 6, 9, 3, 9, 4, 1, 6, 2, 7, 5};
    double results[2 * sizeof left / sizeof *left];
    assert_ok(apply_all_launch(queue, rq_blocks(1, 1), 1, results));
    for (size_t k = 0; k < sizeof left / sizeof *left; k++) {
        assert_int_equal(results[2 * k], 6);
        assert_int_equal(results[2 * k + 1], left[k]);
    }
}

static void no_update_is_lost_in_a_simd_loop(void **state)
{
    (void)state;
    int bins[1200], counts[4];
    for (int k = 0; k < 1200; k++) {
        bins[k] = k / 3 % 4;
    }
    assert_ok(count_locally_launch(queue, rq_blocks(1, 1), bins, 1200, counts));
    assert_memory_equal(counts, ((int[]){300, 300, 300, 300}), sizeof counts);
}

static bool takes_a_lock(const char *kernel)
{
    const outcome listing =
        run("objdump", text("--disassemble=rq_run_of_%s", kernel), build_path("tests/bin/test_host_atomics"));
    assert_succeeds(listing);
    assert_contains(listing.out, text("<rq_run_of_%s>:", kernel));
    return strstr(listing.out, "\tlock ") || strstr(listing.out, "__tsan_atomic32_fetch_add");
}

static void only_what_may_be_global_is_locked(void **state)
{
    (void)state;
#ifndef __x86_64__
    skip_because("the test reads x86-64's instructions");
#endif
    assert_false(takes_a_lock("apply_all"));
    assert_false(takes_a_lock("count_locally"));
    assert_true(takes_a_lock("either"));
    assert_true(takes_a_lock("moved_later"));
    assert_true(takes_a_lock("held_locally"));
    assert_true(takes_a_lock("bump_globally"));
    assert_true(takes_a_lock("calls_a_kernel"));
    assert_true(takes_a_lock("through_a_pointer"));
}

int main(void)
{
    rq_runner *runner;
    RQ_CHECK(rq_runner_create("host", &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_operation_returns_the_old_value_and_leaves_the_new),
        cmocka_unit_test(no_update_is_lost_in_a_simd_loop),
        cmocka_unit_test(only_what_may_be_global_is_locked),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return failures;
}
