/* A histogram of bytes: a block kernel with shared memory and atomics, on unified memory. */
#include "histogram.rq.h"

#include <runq/runq.h>
#include <stdio.h>
#include <string.h>

#define BINS (UINT8_MAX + 1)

int main(void)
{
    const rq_index n = 1000003;
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));

    /* The host and kernels can both touch unified memory, so nothing here is copied by hand. */
    uint8_t *bytes = rq_alloc(runner, RQ_MEMORY_UNIFIED, (size_t)n);
    uint32_t *counts = rq_alloc(runner, RQ_MEMORY_UNIFIED, BINS * sizeof *counts);
    RQ_CHECK(bytes && counts ? RQ_OK : rq_last_status());

    uint32_t expected[BINS] = {0};
    uint32_t random = 1;
    for (rq_index i = 0; i < n; i++) {
        random = random * 1664525 + 1013904223;
        bytes[i] = (uint8_t)(random >> 24);
        expected[bytes[i]]++;
    }

    /* A few blocks for each multiprocessor fill any device. The last argument is the length of `bins`. */
    const rq_launch_args grid = rq_blocks(4 * rq_runner_device(runner)->multiprocessors, 256);
    RQ_CHECK(rq_fill_async(queue, counts, 0, BINS * sizeof *counts));
    RQ_CHECK(count_bytes_launch(queue, grid, bytes, n, counts, BINS));
    RQ_CHECK(rq_queue_barrier(queue));

    const bool right = memcmp(counts, expected, sizeof expected) == 0;
    printf("%s: %lld bytes in %d bins: %s\n", rq_runner_backend(runner), (long long)n, BINS, right ? "ok" : "WRONG");

    rq_free(runner, counts);
    rq_free(runner, bytes);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
