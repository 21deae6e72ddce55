/* The algorithms, which may be the vendor's, keep out of the way of other queues and of captures. */
#include "counter.rq.h"
#include "program.h"

#include <runq/algorithms.h>

enum {
    COUNT = 1 << 20
};

static int64_t *counts;

/* Turns zeros into the numbers from 1 on. */
static void sort_and_scan(rq_queue *on)
{
    assert_ok(add_one_launch(on, rq_range1(COUNT), counts));
    assert_ok(rq_sort_i64(on, counts, counts, COUNT));
    assert_ok(rq_inclusive_scan_i64(on, RQ_OP_SUM, counts, counts, COUNT));
}

static void end_with_the_count(void)
{
    int64_t last = -1;
    assert_ok(rq_copy(queue, &last, &counts[COUNT - 1], sizeof last));
    assert_int_equal(last, COUNT);
    end_program();
}

static void a_first_sort_and_scan_do_not_wait_for_another_queue(void)
{
    start_program();
    counts = zeros(RQ_MEMORY_DEVICE, COUNT * sizeof *counts);
    hold_other_queue();
    sort_and_scan(queue);
    release_other_queue();
    end_with_the_count();
}

static void a_first_sort_and_scan_are_captured(void)
{
    start_program();
    counts = zeros(RQ_MEMORY_DEVICE, COUNT * sizeof *counts);
    void *stream = rq_queue_native(queue);
    begin_capture(stream);
    sort_and_scan(queue);
    void *graph = end_capture(stream);
    replay_capture(graph, stream);
    destroy_capture(graph);
    end_with_the_count();
}

int main(void)
{
    static const child_test on_gpu[] = {
        CHILD_TEST(a_first_sort_and_scan_do_not_wait_for_another_queue),
        CHILD_TEST(a_first_sort_and_scan_are_captured),
        {0},
    };
    return run_programs(NULL, NULL, on_gpu);
}
