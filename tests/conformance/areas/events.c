#define AREA "events"
#include "common.h"

enum {
    N = 1000
};

/* Issues a slow write of i + first, and records an event after it. */
static rq_event *write_slowly(rq_queue *writer, int64_t first, int64_t *x)
{
    rq_event *written = new_event();
    delay(writer);
    assert_ok(ramp_launch(writer, rq_range1(N), first, x));
    assert_ok(rq_event_record(written, writer));
    return written;
}

/* Doubles x on `queue`, and waits for that queue alone. */
static void assert_doubles(int64_t *x, int64_t first)
{
    assert_ok(affine_launch(queue, rq_range1(N), 2, 0, x, x));
    assert_ok(rq_queue_barrier(queue));
    assert_line(x, N, 2 * first, 2);
}

TEST(a_queue_waits_for_an_event_of_another)
{
    int64_t *x = pinned_array(int64_t, N);
    /* A kernel's first launch may wait for the whole device, which would hide an ignored event. */
    for (int64_t first = 3; first < 6; first++) {
        assert_ok(rq_queue_wait(queue, write_slowly(new_queue(), first, x)));
        assert_doubles(x, first);
    }
}

TEST(copies_and_results_wait_for_an_event_too)
{
    int64_t *x = device_array(int64_t, N), total = 0;
    assert_ok(rq_queue_wait(queue, write_slowly(new_queue(), 3, x)));
    assert_line(download(x, N), N, 3, 1);
    assert_ok(rq_queue_wait(queue, write_slowly(new_queue(), 1, x)));
    assert_ok(add_up_launch(queue, rq_range1(N), x, &total));
    assert_int_equal(total, 500500);
}

TEST(the_host_waits_for_an_event)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_event *written = write_slowly(queue, 3, x);
    assert_ok(rq_event_wait(written));
    assert_line(x, N, 3, 1);
    bool reached = false;
    assert_ok(rq_event_query(written, &reached));
    assert_true(reached);
}

TEST(a_query_says_reached_in_the_end_and_not_before)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_event *written = write_slowly(queue, 3, x);
    for (bool reached = false; !reached;) {
        assert_ok(rq_event_query(written, &reached));
    }
    assert_line(x, N, 3, 1);
}

TEST(an_event_never_recorded_counts_as_reached)
{
    rq_event *event = new_event();
    bool reached = false;
    assert_ok(rq_event_query(event, &reached));
    assert_true(reached);
    assert_ok(rq_event_wait(event));
    assert_ok(rq_queue_wait(queue, event));
    assert_usable(queue);
}

TEST(a_queue_may_wait_for_its_own_event)
{
    int64_t *x = pinned_array(int64_t, N);
    assert_ok(rq_queue_wait(queue, write_slowly(queue, 3, x)));
    assert_doubles(x, 3);
}

TEST(a_wait_keeps_its_point_when_the_event_moves)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *idle = new_queue();
    rq_event *event = write_slowly(new_queue(), 3, x);
    assert_ok(rq_queue_wait(queue, event));
    assert_ok(rq_event_record(event, idle));
    assert_doubles(x, 3);
}

TEST(a_wait_outlives_its_event)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *writer = new_queue();
    rq_event *event = NULL;
    assert_ok(rq_event_create(runner, &event));
    write_slowly(writer, 3, x);
    assert_ok(rq_event_record(event, writer));
    assert_ok(rq_queue_wait(queue, event));
    rq_event_destroy(event);
    assert_doubles(x, 3);
}

TEST(an_event_outlives_its_queue)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *writer = NULL;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &writer));
    rq_event *written = write_slowly(writer, 3, x);
    assert_ok(rq_queue_wait(queue, written));
    rq_queue_destroy(writer);
    assert_ok(rq_event_wait(written));
    assert_ok(rq_queue_wait(queue, written));
    assert_doubles(x, 3);
}

TEST(waits_carry_over_an_idle_queue)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_queue *middle = new_queue();
    rq_event *passed_on = new_event();
    assert_ok(rq_queue_wait(middle, write_slowly(new_queue(), 3, x)));
    assert_ok(rq_event_record(passed_on, middle));
    assert_ok(rq_queue_wait(queue, passed_on));
    assert_doubles(x, 3);
}

TEST(one_event_passes_work_back_and_forth)
{
    int64_t *x = device_array(int64_t, N);
    rq_queue *const queues[] = {new_queue(), queue};
    rq_event *baton = new_event();
    uint64_t wanted = 0;
    for (uint64_t step = 0; step < 200; step++) {
        rq_queue *holder = queues[step % 2];
        assert_ok(rq_queue_wait(holder, baton));
        assert_ok(affine_launch(holder, rq_range1(N), 3, step, x, x));
        assert_ok(rq_event_record(baton, holder));
        wanted = 3 * wanted + step;
    }
    assert_line(download(x, N), N, (int64_t)wanted, 0);
}

TEST(a_queue_waits_for_an_event_of_another_runner)
{
    rq_runner *other = NULL;
    rq_queue *writer = NULL;
    rq_event *written = NULL;
    assert_ok(rq_runner_create(backend, &other));
    assert_ok(rq_queue_create(other, RQ_PRIORITY_DEFAULT, &writer));
    assert_ok(rq_event_create(other, &written));
    int64_t *x = rq_alloc(other, RQ_MEMORY_PINNED, N * sizeof *x);
    assert_non_null(x);

    delay(writer);
    assert_ok(ramp_launch(writer, rq_range1(N), 3, x));
    assert_ok(rq_event_record(written, writer));
    assert_ok(rq_queue_wait(queue, written));
    assert_line(download(x, N), N, 3, 1);

    rq_event *own = new_event();
    double seconds;
    assert_ok(rq_event_record(own, queue));
    assert_invalid(rq_event_record(own, writer));
    assert_invalid(rq_event_elapsed(written, own, &seconds));
    rq_event_destroy(written);
    rq_queue_destroy(writer);
    rq_runner_destroy(other);
}

TEST(elapsed_time_waits_and_adds_up)
{
    int64_t *x = pinned_array(int64_t, N);
    rq_event *start = new_event();
    assert_ok(rq_event_record(start, queue));
    rq_event *middle = write_slowly(queue, 1, x), *end = write_slowly(queue, 2, x);

    double whole = -1, first = -1, second = -1, none = -1;
    assert_ok(rq_event_elapsed(start, end, &whole));
    assert_line(x, N, 2, 1);
    assert_ok(rq_event_elapsed(start, middle, &first));
    assert_ok(rq_event_elapsed(middle, end, &second));
    assert_ok(rq_event_elapsed(end, end, &none));
    const double gap = first + second - whole, tolerance = 1e-5 + 1e-4 * whole;
    expect(first > 0 && second > 0 && gap < tolerance && gap > -tolerance, "%g s and %g s make %g s", first, second,
           whole);
    assert_true(none == 0);
}

TEST(bad_event_calls_are_refused)
{
    rq_event *recorded = new_event(), *untouched = recorded;
    bool reached = false;
    double seconds = -1;
    assert_ok(rq_event_record(recorded, queue));
    assert_invalid(rq_event_create(NULL, &untouched));
    assert_invalid(rq_event_create(runner, NULL));
    assert_ptr_equal(untouched, recorded);
    assert_invalid(rq_event_record(NULL, queue));
    assert_invalid(rq_event_record(recorded, NULL));
    assert_invalid(rq_queue_wait(NULL, recorded));
    assert_invalid(rq_queue_wait(queue, NULL));
    assert_invalid(rq_event_wait(NULL));
    assert_invalid(rq_event_query(NULL, &reached));
    assert_invalid(rq_event_query(recorded, NULL));
    assert_invalid(rq_event_elapsed(recorded, NULL, &seconds));
    assert_invalid(rq_event_elapsed(recorded, recorded, NULL));
    assert_invalid(rq_event_elapsed(recorded, new_event(), &seconds));
    assert_invalid(rq_event_elapsed(new_event(), recorded, &seconds));
    assert_true(seconds == -1);
    rq_event_destroy(NULL);
}
