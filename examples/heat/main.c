/*
 * The heat equation on a plate with cold edges. One queue keeps stepping while another takes snapshots to the host
 * and examines them, where a real program would write files. Two events keep them from getting ahead of each other.
 */
#include "heat.rq.h"

#include <math.h>
#include <runq/runq.h>
#include <stdio.h>

#define N 256 /* Points along an edge. */
#define BYTES (sizeof(double) * N * N)
#define ANGLE (acos(-1.0) / (N - 1))
#define RATE 0.2 /* Stable up to 0.25. */
#define SNAPSHOTS 5
#define STEPS_PER_SNAPSHOT 40

/* The host's view of the run. */
typedef struct observer {
    double *snapshot;
    int seen, wrong_points;
} observer;

/* Runs in queue order. The sine wave keeps its shape and shrinks by a known factor at each step. */
static void examine(void *data)
{
    observer *host = data;
    host->seen++;
    const double height = pow(1 - 4 * RATE * (1 - cos(ANGLE)), host->seen * STEPS_PER_SNAPSHOT);
    for (int y = 0; y < N; y++) {
        for (int x = 0; x < N; x++) {
            const double expected = height * sin(ANGLE * y) * sin(ANGLE * x);
            host->wrong_points += !(fabs(host->snapshot[y * N + x] - expected) < 1e-12);
        }
    }
}

static double *allocate_plate(rq_queue *queue, rq_memory_kind kind)
{
    double *plate = rq_alloc(rq_queue_runner(queue), kind, BYTES);
    RQ_CHECK(plate ? rq_fill(queue, plate, 0, BYTES) : rq_last_status());
    return plate;
}

int main(void)
{
    rq_runner *runner;
    rq_queue *compute, *transfer;
    rq_event *staged, *taken;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &compute));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &transfer));
    RQ_CHECK(rq_event_create(runner, &staged));
    RQ_CHECK(rq_event_create(runner, &taken));

    double *plates[2] = {allocate_plate(compute, RQ_MEMORY_DEVICE), allocate_plate(compute, RQ_MEMORY_DEVICE)};
    double *stage = allocate_plate(compute, RQ_MEMORY_DEVICE);
    /* A copy overlaps with work only if its host side is pinned. */
    observer host = {.snapshot = allocate_plate(compute, RQ_MEMORY_PINNED)};

    const rq_range interior = {.rank = 2, .begin = {1, 1}, .end = {N - 1, N - 1}};
    RQ_CHECK(warm_launch(compute, interior, N, ANGLE, plates[0]));

    for (int step = 1; step <= SNAPSHOTS * STEPS_PER_SNAPSHOT; step++) {
        double *latest = plates[step % 2];
        RQ_CHECK(diffuse_launch(compute, interior, N, RATE, plates[1 - step % 2], latest));
        if (step % STEPS_PER_SNAPSHOT == 0) {
            /* A quick copy on the device sets the snapshot aside, once the one before has left. */
            RQ_CHECK(rq_queue_wait(compute, taken));
            RQ_CHECK(rq_copy_async(compute, stage, latest, BYTES));
            RQ_CHECK(rq_event_record(staged, compute));

            /* The slow copy to the host, and the host's work, go on beside the next steps. */
            RQ_CHECK(rq_queue_wait(transfer, staged));
            RQ_CHECK(rq_copy_async(transfer, host.snapshot, stage, BYTES));
            RQ_CHECK(rq_event_record(taken, transfer));
            RQ_CHECK(rq_queue_call(transfer, examine, &host));
        }
    }
    RQ_CHECK(rq_runner_barrier(runner));

    const bool right = host.seen == SNAPSHOTS && host.wrong_points == 0;
    printf("%s: %d snapshots of a %d x %d plate: %s\n", rq_runner_backend(runner), host.seen, N, N,
           right ? "ok" : "WRONG");

    rq_free(runner, host.snapshot);
    rq_free(runner, stage);
    rq_free(runner, plates[1]);
    rq_free(runner, plates[0]);
    rq_event_destroy(taken);
    rq_event_destroy(staged);
    rq_queue_destroy(transfer);
    rq_queue_destroy(compute);
    rq_runner_destroy(runner);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
