#include "blas.rq.h"

#include <runq/runq.h>
#include <stdio.h>

int main(void)
{
    const rq_index n = 1000000;
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));

    double *x = rq_alloc(runner, RQ_MEMORY_DEVICE, n * sizeof *x);
    RQ_CHECK(x ? RQ_OK : rq_last_status());

    double total;
    RQ_CHECK(fill_launch(queue, rq_range1(n), 2.0, x));
    RQ_CHECK(dot_launch(queue, rq_range1(n), x, x, &total));
    printf("%s: %g\n", rq_runner_backend(runner), total);

    rq_free(runner, x);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}
