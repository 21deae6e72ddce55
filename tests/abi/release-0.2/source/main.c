/* Launches the kernels of both files, some in a graph that joins them, and prints what they give. */
#include "forms.rq.h"
#include "strict.rq.h"

#include <complex.h>
#include <string.h>

enum {
    N = 100
};

int main(void)
{
    rq_runner *runner = NULL;
    rq_queue *queue = NULL;
    rq_graph *graph = NULL;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *x = rq_alloc(runner, RQ_MEMORY_DEVICE, (2 * N + 1) * sizeof *x), *y = x + N + 1;
    double complex *turned = rq_alloc(runner, RQ_MEMORY_PINNED, sizeof *turned);
    int64_t *counts = rq_alloc(runner, RQ_MEMORY_PINNED, 3 * sizeof *counts);
    RQ_CHECK(x && turned && counts ? RQ_OK : rq_last_status());
    memset(counts, 0, 3 * sizeof *counts);

    RQ_CHECK(rq_graph_begin(queue));
    RQ_CHECK(line_launch(queue, rq_range1(N + 1), (tuning){1, {0, 1.5}}, x));
    RQ_CHECK(line_launch(queue, rq_range1(N), (tuning){0, {0, 0}}, y));
    RQ_CHECK(slope_launch(queue, rq_range1(N), x, y, turned));
    RQ_CHECK(rq_graph_end(queue, &graph));
    RQ_CHECK(rq_graph_launch(graph, queue));

    double squares = 0, cubes = 0, sum = 0;
    int64_t scanned = 0;
    RQ_CHECK(power_launch(queue, rq_range1(N), 2, y, &squares));
    RQ_CHECK(power_launch(queue, rq_range1(N), 3, y, &cubes));
    RQ_CHECK(tally_launch(queue, rq_range1(N), counts, 2, &counts[2]));
    RQ_CHECK(running_launch(queue, rq_blocks(2, 8), &scanned));
    RQ_CHECK(elementary_launch(queue, rq_range1(1), 1, &sum));
    printf("slopes %g%+gi, squares %g, cubes %g\n", creal(*turned), cimag(*turned), squares, cubes);
    printf("tally %d %d %d, scanned %d, e + sin 1 = %.14f\n", (int)counts[0], (int)counts[1], (int)counts[2],
           (int)scanned, sum);

    const bool stops = insist_launch(queue, rq_range1(2), 1) != RQ_OK || rq_queue_barrier(queue) != RQ_OK;
    printf("%s\n", stops && strstr(rq_last_error(), "i < limit") ? "stopped" : "went on");
    rq_graph_destroy(graph);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}
