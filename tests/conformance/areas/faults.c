#define AREA "faults"
#include "common.h"

#include "faults.rq.h"

#include <sys/wait.h>
#include <unistd.h>

static rq_status launch_fault(int64_t *total)
{
    return write_astray_launch(queue, rq_range1(100000), 4096, total);
}

/* On a CPU a kernel's fault may be the program's own, as in any C function. A child finds out, if it may launch. */
static void skip_if_faults_are_fatal(void)
{
    if (!device_is_a_cpu()) {
        return;
    }
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        int64_t total;
        const bool cannot_tell = launch_fault(&total) != RQ_OK && strstr(rq_last_error(), "fork");
        _exit(cannot_tell ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (status != 0) {
        skip_because("kernels run inside the program, so a fault ends it");
    }
}

/* A backend may report the fault as soon as the launch, and in any call after it. */
static void assert_ok_or_faulted(rq_status status)
{
    expect(status == RQ_OK || status == RQ_ERROR_DEVICE, "status %d: %s", status, rq_last_error());
}

TEST_WITH(TEST_FAULTS, the_next_barrier_reports_a_fault_and_nobody_waits_for_ever)
{
    skip_if_faults_are_fatal();
    int64_t *total = device_array(int64_t, 1), *pooled = rq_alloc_async(queue, RQ_MEMORY_DEVICE, 1024), result = -1;
    rq_queue *waiting = new_queue();
    rq_event *after = new_event();
    assert_ok(rq_graph_begin(queue));
    assert_ok(add_indices_launch(queue, rq_range1(10), 0, total));
    rq_graph *graph = end_graph(queue);

    delay(queue);
    const rq_status launched = launch_fault(total);
    assert_ok_or_faulted(launched);
    assert_ok_or_faulted(rq_graph_launch(graph, queue));
    assert_ok_or_faulted(rq_free_async(queue, pooled));
    assert_ok_or_faulted(rq_event_record(after, queue));
    assert_ok_or_faulted(rq_queue_wait(waiting, after));
    if (launched == RQ_OK) {
        assert_fails(rq_queue_barrier(queue), RQ_ERROR_DEVICE);
    }

    const char *planted = plant_error();
    rq_queue_barrier_quiet(queue);
    assert_string_equal(rq_last_error(), planted);
    const rq_status status = add_indices_launch(waiting, rq_range1(10), 0, &result);
    assert_int_equal(result, status == RQ_OK ? 45 : -1);
    assert_ok_or_faulted(rq_event_wait(after));
    for (bool reached = false; !reached && rq_event_query(after, &reached) == RQ_OK;) {
    }
    assert_ok_or_faulted(rq_runner_barrier(runner));
    rq_free(runner, total);
}

TEST_WITH(TEST_FAULTS, a_result_reports_the_fault_of_its_kernel_and_is_not_written)
{
    skip_if_faults_are_fatal();
    int64_t total = -1;
    assert_usable(queue);
    assert_fails(launch_fault(&total), RQ_ERROR_DEVICE);
    assert_int_equal(total, -1);
}

TEST_WITH(TEST_FAULTS, a_quiet_barrier_reports_a_fault_in_a_graph)
{
    skip_if_faults_are_fatal();
    int64_t *total = device_array(int64_t, 1);
    assert_ok(rq_graph_begin(queue));
    assert_ok(launch_fault(total));
    const rq_status launched = rq_graph_launch(end_graph(queue), queue);
    assert_ok_or_faulted(launched);
    assert_true(launched != RQ_OK || rq_queue_barrier_quiet(queue));
}
