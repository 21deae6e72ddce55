#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

/* How a run ended. */
typedef struct outcome {
    cg_progress progress;
    double seconds_per_iteration, true_residual;
    uint64_t checksum;
} outcome;

static double now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static outcome solve(cg_solver *solver, cg_options options, bool shows_progress)
{
    /* A look at r.r drains the queue, which costs as much as a whole iteration of a small problem. */
    const int64_t stride = options.problem.size <= 64 ? 4 * CG_BATCH : CG_BATCH;
    cg_progress progress = cg_wait(solver);
    int64_t issued = 0;
    const double start = now();
    double shown = start;

    while (issued < options.iterations && !progress.converged && isfinite(progress.r_dot_r)) {
        const int64_t count = options.iterations - issued < stride ? options.iterations - issued : stride;
        cg_iterate(solver, count);
        issued += count;
        progress = cg_wait(solver);
        if (shows_progress && now() - shown > 0.1) {
            fprintf(stderr, "\riteration %" PRId64 ": r.r is %.3e\033[K", progress.iterations, progress.r_dot_r);
            shown = now();
        }
    }
    /* Iterations after convergence change nothing, but they move as many bytes as the others. */
    const double seconds_per_iteration = issued ? (now() - start) / (double)issued : 0;
    if (shown > start) {
        fputs("\r\033[K", stderr);
    }
    return (outcome){progress, seconds_per_iteration, cg_true_residual(solver),
                     options.problem.exact ? cg_checksum(solver) : 0};
}

static int report(const rq_runner *runner, cg_problem problem, const cg_peers *peers, outcome result)
{
    const rq_device_info *device = rq_runner_device(runner);
    printf("backend = %s\ndevice = %s (%s)\n", rq_runner_backend(runner), device->name, device->target);
    if (peers) {
        printf("ranks = %d\n", peers->count);
    }
    printf("size = %" PRId64 "\niterations = %" PRId64 "\n", problem.size, result.progress.iterations);
    printf("r.r = %.17g\ntrue residual = %.6e\n", result.progress.r_dot_r, result.true_residual);
    if (problem.exact) {
        printf("checksum = %016" PRIx64 "\n", result.checksum);
    }
    if (result.seconds_per_iteration > 0) {
        const double bytes = pow((double)problem.size, 3) * CG_BYTES_PER_POINT;
        printf("time per iteration = %.2f us\n", 1e6 * result.seconds_per_iteration);
        printf("bandwidth = %.1f GB/s\n", 1e-9 * bytes / result.seconds_per_iteration);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("cannot write the report");
        return 1;
    }
    if (!isfinite(result.progress.r_dot_r) || !isfinite(result.true_residual)) {
        fputs("the iteration broke down: the residual is not finite\n", stderr);
        return 1;
    }
    if (problem.tolerance > 0 && result.true_residual > 2 * problem.tolerance) {
        fprintf(stderr, "warning: rounding keeps the true residual above the tolerance of %g\n", problem.tolerance);
    }
    return 0;
}

int cg_run(rq_runner *runner, cg_options options, const cg_peers *peers)
{
    const bool speaks = !peers || peers->rank == 0;
    rq_queue *queue;
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    cg_solver *solver = cg_create(queue, options.problem, peers);
    const outcome result = solve(solver, options, speaks && isatty(STDERR_FILENO));
    cg_destroy(solver);
    rq_queue_destroy(queue);
    return speaks ? report(runner, options.problem, peers, result) : 0;
}
