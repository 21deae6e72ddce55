/*
 * Usage: PROBE BLOCK NUMERATOR DENOMINATOR. With floating-point traps on, runs clean kernels, and then has one of three
 * blocks, each on its own thread, do that division. Its status is 70 after a trap.
 */
#include "traps.rq.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <signal.h>
#include <unistd.h>

enum {
    ITEMS = 100003,
    TRAPS = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW
};

static void on_trap(int number)
{
    (void)number;
    _exit(70);
}

static void run_clean_kernels(rq_queue *queue, double *x, double *y)
{
    for (int i = 0; i < ITEMS; i++) {
        x[i] = i % 3 - 1;
    }
    RQ_CHECK(invert_positive_launch(queue, rq_range1(ITEMS), x, y));
    RQ_CHECK(rq_queue_barrier(queue));

    double low;
    rq_loc_f64 high;
    rq_exact sum;
    x[7] = x[23] = DBL_MAX;
    x[39] = -INFINITY;
    RQ_CHECK(summarise_launch(queue, rq_range1(0), x, &low, &high, &sum));
    RQ_CHECK(summarise_launch(queue, rq_range1(ITEMS), x, &low, &high, &sum));
    printf("clean: %g %g %g, from %g to item %d, sum %g\n", y[0], y[1], y[2], low, (int)high.index,
           rq_exact_value(&sum));
    fflush(stdout);
}

int main(int argc, char **argv)
{
    if (argc != 4 || feenableexcept(TRAPS) < 0) {
        return 77;
    }
    signal(SIGFPE, on_trap);
    rq_runner *runner;
    rq_queue *queue;
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    double *x = rq_alloc(runner, RQ_MEMORY_PINNED, 2 * sizeof *x * ITEMS), *y = x + ITEMS;
    run_clean_kernels(queue, x, y);

    const long chosen = strtol(argv[1], NULL, 10);
    for (long k = 0; k < 6; k++) {
        x[k] = k / 2 == chosen ? strtod(argv[2 + k % 2], NULL) : 1;
    }
    const rq_launch_args grid = {.blocks_per_grid = 3, .threads_per_block = 1, .cooperative = true};
    RQ_CHECK(divide_pairs_launch(queue, grid, x, y));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("quotient: %g\n", y[chosen]);
    fflush(stdout);

    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    volatile double zero = 0;
    return 1 / zero > 0; /* The program still has its own traps. */
}
