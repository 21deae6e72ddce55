/* The row that times rq_runner_create, each sample in a new process. */
#include "harness.h"
#include "rows.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define HOST_BUDGET 5e-3
#define GPU_BUDGET 10e-3
#define HOST_SAMPLES 9
#define GPU_SAMPLES 3 /* A driver takes most of a second to start. */

int bench_time_start(const char *backend, const char *device)
{
    /* Opening a GPU's baselines starts its driver, which leaves only what runq adds to be timed. */
    if (strcmp(backend, "host") != 0) {
        bench_open_modules(backend, (int32_t)strtol(device, NULL, 10), 1);
    }
    char name[BENCH_TEXT_SIZE];
    snprintf(name, sizeof name, "%s:%s", backend, device);

    rq_runner *runner = NULL;
    const double start = bench_now();
    RQ_CHECK(rq_runner_create(name, &runner));
    const double seconds = bench_now() - start;
    rq_runner_destroy(runner);
    return write(STDOUT_FILENO, &seconds, sizeof seconds) == sizeof seconds ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Starts this program again with its output on `output`. Returns 0 or an errno value. */
static int spawn_timer(const rq_runner *runner, int output, pid_t *child)
{
    char program[] = "runq-bench", option[] = BENCH_START_OPTION, backend[BENCH_NAME_SIZE], device[16];
    snprintf(backend, sizeof backend, "%s", rq_runner_backend(runner));
    snprintf(device, sizeof device, "%d", (int)rq_runner_device(runner)->index);
    char *const words[] = {program, option, backend, device, NULL};

    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error == 0) {
        error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        error = error ? error : posix_spawn(child, bench_program_path(), &actions, NULL, words, environ);
        posix_spawn_file_actions_destroy(&actions);
    }
    return error;
}

static double sample(const rq_runner *runner)
{
    int ends[2];
    pid_t child = 0;
    const int error = pipe(ends) == 0 ? spawn_timer(runner, ends[1], &child) : errno;
    if (error != 0) {
        bench_fail("cannot start a process: %s", strerror(error));
    }
    close(ends[1]);
    double seconds = 0;
    const bool answered = bench_read(ends[0], &seconds, sizeof seconds);
    close(ends[0]);
    int status = 0;
    if (waitpid(child, &status, 0) != child || status != 0 || !answered) {
        bench_fail("a new process could not create a runner");
    }
    return seconds;
}

void bench_start(bench_trial *trial)
{
    const bool on_host = trial->row->place == BENCH_HOST;
    const int wanted = on_host ? HOST_SAMPLES : GPU_SAMPLES;
    const int count = trial->quick ? 1 : wanted;
    double samples[HOST_SAMPLES];
    for (int k = 0; k < count; k++) {
        samples[k] = sample(trial->runner);
    }

    bench_result result = {.outcome = BENCH_MEASURED, .runq = bench_summarize(samples, count)};
    if (on_host || bench_baseline_at("launch", 0)) { /* With no baselines, the time includes the driver's start. */
        result.baseline.seconds = on_host ? HOST_BUDGET : GPU_BUDGET;
    }
    bench_send(&result);
}
