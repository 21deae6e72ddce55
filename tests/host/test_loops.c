/* How host code walks a loop: its chunks, its lanes and its local variables. */
#include "support.h"

#include "loops.rq.h"

#include <stdlib.h>

static rq_runner *runner;
static rq_queue *queue;

static rq_kernel_plan plan_of(const rq_kernel *kernel, rq_range range)
{
    rq_kernel_plan plan;
    assert_ok(rq_plan_loop(runner, kernel, range, &plan));
    return plan;
}

static void narrow_rows_keep_every_lane_busy(void **state)
{
    (void)state;
    for (rq_index width = 1; width < 16; width++) {
        const rq_range range = rq_range3(1024, 3, width);
        const rq_index workers = plan_of(&count_loads_kernel, range).workers;
        int64_t *each = test_calloc((size_t)workers, sizeof *each), total = 0;
        assert_ok(count_loads_launch(queue, range, (load){0, each}));
        for (rq_index worker = 0; worker < workers; worker++) {
            assert_int_equal(each[worker], each[worker - worker % 16]);
            total += each[worker];
        }
        assert_int_equal(total, width * 3 * 1024);
        test_free(each);
    }
}

static void a_heavy_reduction_has_chunks_for_many_threads_and_a_light_one_has_few(void **state)
{
    (void)state;
    for (rq_index count = 1; count < 100000; count += 1 + count / 8) {
        assert_true(plan_of(&add_heavily_kernel, rq_range1(count)).blocks >= (count < 16 ? count : 16));
    }
    assert_true(plan_of(&add_heavily_kernel, rq_range1(100000)).blocks > 256);
    assert_int_equal(plan_of(&add_lightly_kernel, rq_range1(128)).blocks, 2);
    assert_int_equal(plan_of(&add_lightly_kernel, rq_range1(16384)).blocks, 16);
}

static void a_heavy_reduction_has_the_same_bits_on_check(void **state)
{
    (void)state;
    rq_runner *check;
    rq_queue *check_queue;
    assert_ok(rq_runner_create("check", &check));
    assert_ok(rq_queue_create(check, RQ_PRIORITY_DEFAULT, &check_queue));
    for (rq_index count = 5; count < 100000; count *= 5) {
        double totals[2];
        assert_ok(add_heavily_launch(queue, rq_range1(count), 3, &totals[0]));
        assert_ok(add_heavily_launch(check_queue, rq_range1(count), 3, &totals[1]));
        assert_ok(rq_queue_barrier(check_queue));
        assert_true(totals[0] == totals[1]);
    }
    rq_queue_destroy(check_queue);
    rq_runner_destroy(check);
}

static void a_large_local_array_is_not_filled(void **state)
{
    (void)state;
    int filled = 0;
    assert_ok(count_filled_launch(queue, rq_range1(1), &filled));
    assert_in_range(filled, 0, SCRATCH_BYTES / 2);
}

static void iterations_do_not_share_a_large_local_array(void **state)
{
    (void)state;
    enum {
        COUNT = 5000
    };
    static int64_t choices[COUNT];
    static double picked[COUNT];
    for (int i = 0; i < COUNT; i++) {
        choices[i] = i % 4;
        picked[i] = i;
    }
    assert_ok(pick_launch(queue, rq_range1(COUNT), choices, picked));
    for (int i = 0; i < COUNT; i++) {
        assert_true(picked[i] == (i % 4 == 0 || i % 4 == 3 ? i : -i));
    }
}

int main(void)
{
    RQ_CHECK(rq_runner_create("host", &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(narrow_rows_keep_every_lane_busy),
        cmocka_unit_test(a_heavy_reduction_has_chunks_for_many_threads_and_a_light_one_has_few),
        cmocka_unit_test(a_heavy_reduction_has_the_same_bits_on_check),
        cmocka_unit_test(a_large_local_array_is_not_filled),
        cmocka_unit_test(iterations_do_not_share_a_large_local_array),
    };
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return failures;
}
