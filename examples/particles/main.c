/*
 * A particle-in-cell simulation of the two-stream instability: particles [COUNT [ORDER]]
 *
 * Two beams of electrons feed a wave until it traps them. The motion is then chaotic, so one bit's difference would
 * grow without bound. But the kernels are built with --fp=strict and every sum is exact or of integers, so each
 * backend prints the same checksum.
 */
#include "particles.rq.h"

#include <inttypes.h>
#include <math.h>
#include <runq/exact.h>
#include <runq/runq.h>
#include <stdio.h>

#define REPORTS 10
#define STEPS_PER_REPORT 50
#define MOST_DRIFT 0.005

/* Where each step leaves its sums. */
typedef struct energies {
    rq_exact field, motion;
} energies;

static long read_number(const char *typed, const char *name, long least, long most)
{
    char *end = NULL;
    const long number = strtol(typed, &end, 10);
    if (*end || number < least || number > most) {
        fprintf(stderr, "particles: the %s must be from %ld to %ld, not \"%s\"\n", name, least, most, typed);
        exit(EXIT_FAILURE);
    }
    return number;
}

static void *allocate(rq_runner *runner, rq_memory_kind kind, size_t bytes)
{
    void *memory = rq_alloc(runner, kind, bytes);
    RQ_CHECK(memory ? RQ_OK : rq_last_status());
    return memory;
}

static rq_graph *record_steps(rq_queue *queue, plasma all, int order, energies *sums)
{
    const rq_range particles = rq_range1(all.count);
    int64_t *charges = allocate(rq_queue_runner(queue), RQ_MEMORY_DEVICE, CELLS * sizeof *charges);
    rq_graph *graph;
    RQ_CHECK(rq_graph_begin(queue));
    for (int step = 0; step < STEPS_PER_REPORT; step++) {
        RQ_CHECK(rq_fill_async(queue, charges, 0, CELLS * sizeof *charges));
        RQ_CHECK(deposit_launch(queue, particles, all, order, charges, CELLS));
        RQ_CHECK(solve_launch(queue, rq_blocks(1, CELLS), all, charges, &sums->field));
        RQ_CHECK(push_launch(queue, particles, all, order, &sums->motion));
    }
    RQ_CHECK(rq_graph_end(queue, &graph));
    return graph;
}

/* Returns how far the total energy has strayed from its first value, as a fraction. */
static double simulate(rq_queue *queue, plasma all, int order)
{
    energies *sums = allocate(rq_queue_runner(queue), RQ_MEMORY_PINNED, sizeof *sums);
    rq_graph *steps = record_steps(queue, all, order, sums);
    double first = 0, drift = 0;
    puts("  time     field    motion     total");
    for (int report = 1; report <= REPORTS; report++) {
        RQ_CHECK(rq_graph_launch(steps, queue));
        RQ_CHECK(rq_queue_barrier(queue));
        const double field = rq_exact_value(&sums->field), motion = rq_exact_value(&sums->motion) / (double)all.count;
        printf("%6.1f  %.6f  %.6f  %.6f\n", report * STEPS_PER_REPORT * TIME_STEP, field, motion, field + motion);
        fflush(stdout);
        first = report == 1 ? field + motion : first;
        const double strayed = fabs((field + motion) / first - 1);
        drift = strayed <= drift ? drift : strayed;
    }
    rq_graph_destroy(steps);
    return drift;
}

int main(int count, char **words)
{
    plasma all = {.count = count > 1 ? read_number(words[1], "count", 1000, MOST_PARTICLES) : 100000};
    const int order = count > 2 ? (int)read_number(words[2], "order", 1, 2) : 2;
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    all.x = allocate(runner, RQ_MEMORY_DEVICE, (size_t)all.count * sizeof *all.x);
    all.v = allocate(runner, RQ_MEMORY_DEVICE, (size_t)all.count * sizeof *all.v);
    all.field = allocate(runner, RQ_MEMORY_DEVICE, CELLS * sizeof *all.field);

    RQ_CHECK(load_launch(queue, rq_range1(all.count), all));
    const bool is_conserved = simulate(queue, all, order) < MOST_DRIFT;
    uint64_t checksum;
    RQ_CHECK(digest_launch(queue, rq_range1(all.count), all, &checksum));
    printf("%s: energy is conserved: %s\n", rq_runner_backend(runner), is_conserved ? "ok" : "WRONG");
    printf("checksum %016" PRIx64 "\n", checksum);

    rq_queue_destroy(queue);
    rq_runner_destroy(runner); /* Frees its memory too. */
    return is_conserved ? EXIT_SUCCESS : EXIT_FAILURE;
}
