#define AREA "queues"
#include "common.h"

#include <limits.h>

enum {
    N = 1000
};

TEST(a_barrier_waits_for_a_launch)
{
    int64_t *x = pinned_array(int64_t, N);
    for (int64_t round = 1; round <= 3; round++) {
        delay(queue);
        assert_ok(ramp_launch(queue, rq_range1(N), round, x));
        assert_ok(rq_queue_barrier(queue));
        assert_line(x, N, round, 1);
    }
}

TEST(a_barrier_on_an_idle_queue_returns)
{
    assert_ok(rq_queue_barrier(queue));
    assert_false(rq_queue_barrier_quiet(queue));
    assert_ok(rq_runner_barrier(runner));
}

TEST(a_quiet_barrier_waits_and_keeps_the_last_error)
{
    int64_t *x = pinned_array(int64_t, N);
    const char *planted = plant_error();
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 7, x));
    assert_false(rq_queue_barrier_quiet(queue));
    assert_line(x, N, 7, 1);
    assert_string_equal(rq_last_error(), planted);
}

TEST(a_runner_barrier_waits_for_every_queue)
{
    int64_t *x = pinned_array(int64_t, 4 * N);
    for (rq_index k = 0; k < 4; k++) {
        rq_queue *own = new_queue();
        delay(own);
        assert_ok(ramp_launch(own, rq_range1(N), k * N, x + k * N));
    }
    assert_ok(rq_runner_barrier(runner));
    assert_line(x, 4 * (rq_index)N, 0, 1);
}

TEST(destroying_a_queue_waits_for_its_work)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *own = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &own));
    delay(own);
    assert_ok(ramp_launch(own, rq_range1(N), 5, x));
    rq_queue_destroy(own);
    assert_line(x, N, 5, 1);
}

TEST(commands_run_in_order)
{
    int64_t *x = device_array(int64_t, N), *y = device_array(int64_t, N);
    uint64_t wanted = 0;
    for (uint64_t step = 1; step <= 500; step++) {
        assert_ok(affine_launch(queue, rq_range1(N), 3, step, x, y));
        assert_ok(rq_copy_async(queue, x, y, N * sizeof *x));
        wanted = 3 * wanted + step;
    }
    assert_line(download(x, N), N, (int64_t)wanted, 0);
}

TEST(many_launches_need_no_barrier_between_them)
{
    const int launches = quick ? 2000 : 20000;
    int64_t *x = device_array(int64_t, 1);
    for (int k = 0; k < launches; k++) {
        assert_ok(affine_launch(queue, rq_range1(1), 1, 1, x, x));
    }
    assert_line(download(x, 1), 1, launches, 0);
}

TEST(any_priority_gives_a_working_queue)
{
    const int priorities[] = {INT_MIN, RQ_PRIORITY_HIGH, -1, RQ_PRIORITY_DEFAULT, 1, RQ_PRIORITY_LOW, INT_MAX};
    for (size_t k = 0; k < COUNT(priorities); k++) {
        rq_queue *own = NULL;
        assert_ok(rq_queue_create(runner, priorities[k], &own));
        assert_ptr_equal(rq_queue_runner(own), runner);
        assert_usable(own);
        rq_queue_destroy(own);
    }
}

TEST(a_synchronous_queue_finishes_each_command_in_its_call)
{
    int64_t *x = pinned_array(int64_t, N), *y = pinned_array(int64_t, N), *total = pinned_array(int64_t, 1);
    rq_queue_set_synchronous(queue, true);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_line(x, N, 1, 1);
    assert_ok(rq_copy_async(queue, y, x, N * sizeof *x));
    assert_line(y, N, 1, 1);
    assert_ok(add_up_launch(queue, rq_range1(N), x, total));
    assert_int_equal(*total, 500500);
    assert_ok(rq_fill_async(queue, x, 0xff, N * sizeof *x));
    assert_line(x, N, -1, 0);

    rq_queue_set_synchronous(queue, false);
    assert_usable(queue);
}

static void double_each(void *data)
{
    int64_t *x = data;
    for (int i = 0; i < N; i++) {
        x[i] *= 2;
    }
}

TEST(a_host_call_runs_between_its_neighbours)
{
    int64_t *x = pinned_array(int64_t, N);
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 3, x));
    assert_ok(rq_queue_call(queue, double_each, x));
    assert_ok(affine_launch(queue, rq_range1(N), 1, 1, x, x));
    assert_ok(rq_queue_call(queue, double_each, x));
    assert_ok(rq_queue_barrier(queue));
    assert_line(x, N, 14, 4);
}

typedef struct numbered_call {
    int64_t *next, turn;
} numbered_call;

static void take_turn(void *data)
{
    numbered_call *call = data;
    call->turn = (*call->next)++;
}

TEST(host_calls_run_once_each_and_in_order)
{
    numbered_call calls[100];
    int64_t next = 0;
    for (size_t k = 0; k < COUNT(calls); k++) {
        calls[k] = (numbered_call){&next, -1};
        assert_ok(rq_queue_call(queue, take_turn, &calls[k]));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_int_equal(next, COUNT(calls));
    for (size_t k = 0; k < COUNT(calls); k++) {
        assert_int_equal(calls[k].turn, k);
    }
}

TEST(a_wrapped_stream_is_shared_and_only_borrowed)
{
    void *stream = rq_queue_native(queue);
    if (!stream) {
        skip_because("the backend has no native streams");
    }
    assert_ptr_not_equal(rq_queue_native(new_queue()), stream);
    rq_queue *wrapper = NULL;
    const rq_status status = rq_queue_wrap(runner, stream, &wrapper);
    if (status == RQ_ERROR_UNSUPPORTED) {
        skip_because("the backend does not wrap streams");
    }
    assert_ok(status);
    assert_ptr_equal(rq_queue_native(wrapper), stream);

    int64_t *x = device_array(int64_t, N), total = 0;
    delay(queue);
    assert_ok(ramp_launch(queue, rq_range1(N), 1, x));
    assert_ok(add_up_launch(wrapper, rq_range1(N), x, &total));
    assert_int_equal(total, 500500);
    rq_queue_destroy(wrapper);
    assert_usable(queue);
}

TEST(bad_queue_calls_are_refused)
{
    rq_queue *untouched = queue;
    assert_invalid(rq_queue_create(NULL, 0, &untouched));
    assert_invalid(rq_queue_create(runner, 0, NULL));
    assert_invalid(rq_queue_wrap(NULL, &untouched, &untouched));
    if (!rq_queue_native(queue)) {
        assert_fails(rq_queue_wrap(runner, &untouched, &untouched), RQ_ERROR_UNSUPPORTED);
    }
    assert_ptr_equal(untouched, queue);
    assert_invalid(rq_queue_barrier(NULL));
    assert_invalid(rq_queue_call(NULL, double_each, NULL));
    assert_invalid(rq_queue_call(queue, NULL, NULL));
    rq_queue_destroy(NULL);
    assert_usable(queue);
}
