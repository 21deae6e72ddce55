/* A user's program, built with no knowledge of the test plugins. It prints its backend and "4000 from host code". */
#include "probe.rq.h"

#include <runq/runq.h>

#include <sys/auxv.h>

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1) { /* Only tell whether the system runs this as a set-id program. */
        return getauxval(AT_SECURE) ? EXIT_SUCCESS : EXIT_FAILURE;
    }

    const rq_index n = 1000;
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *x = rq_alloc(runner, RQ_MEMORY_DEVICE, n * sizeof *x);
    RQ_CHECK(x ? RQ_OK : rq_last_status());

    double total;
    int32_t on_device;
    rq_event *event;
    rq_region_begin(runner, "probe");
    RQ_CHECK(rq_event_create(runner, &event));
    RQ_CHECK(fill_launch(queue, rq_range1(n), 2.0, x));
    RQ_CHECK(rq_event_record(event, queue));
    RQ_CHECK(rq_event_wait(event));
    RQ_CHECK(dot_launch(queue, rq_range1(n), x, x, &total, &on_device));
    rq_region_end(runner);
    printf("%s: %g from %s code\n", rq_runner_backend(runner), total, on_device ? "device" : "host");

    rq_event_destroy(event);
    rq_free(runner, x);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return EXIT_SUCCESS;
}
