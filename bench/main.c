/* runq-bench: times runq beside hand-written baselines. */
#include "harness.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run through a plan. */
typedef struct run {
    bench_options options;
    bench_plan plan;
    size_t next;     /* The first entry that has no result yet. */
    size_t measured; /* How many had figures. */
    bool failed;
} run;

/* The end of the entries, from the next one, that one worker can take. */
static size_t end_of_group(const run *state)
{
    const bench_entry *entries = state->plan.entries, *first = &entries[state->next];
    size_t end = state->next;
    while (end < state->plan.count && entries[end].row.threads == first->row.threads &&
           strcmp(entries[end].backend, first->backend) == 0) {
        end++;
    }
    return end;
}

/* Forks a worker for the entries up to `end`, and gives the pipe on which it answers. */
static pid_t start_worker(const run *state, size_t end, int *input)
{
    int ends[2];
    const pid_t worker = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (worker < 0) {
        bench_fail("cannot start a worker: %s", strerror(errno));
    }
    if (worker == 0) {
        close(ends[0]);
        bench_work_through(&state->plan.entries[state->next], end - state->next, state->options.quick, ends[1]);
        exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    *input = ends[0];
    return worker;
}

/* False if the worker ended first. */
static bool read_result(int input, bench_result *result)
{
    for (size_t done = 0; done < sizeof *result;) {
        const ssize_t count = read(input, (char *)result + done, sizeof *result - done);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

/* Reports the next row. A worker that had no runner speaks for its whole group, up to `end`. */
static void record_result(run *state, const bench_result *result, size_t end)
{
    const bench_entry *entry = &state->plan.entries[state->next];
    bench_report_row(&state->options, entry, result);
    state->measured += result->outcome == BENCH_MEASURED;
    state->next++;
    if (result->outcome == BENCH_FAILED) {
        fprintf(stderr, "runq-bench: %s/%s: %s\n", bench_place_name(entry->row.place), entry->row.name,
                result->message);
        state->failed = true;
    }
    while (!result->backend[0] && state->next < end) {
        if (state->options.json) {
            bench_report_row(&state->options, &state->plan.entries[state->next], result);
        }
        state->next++;
    }
}

/* Runs one worker, until its group is done or it gives up. */
static void run_worker(run *state)
{
    const size_t end = end_of_group(state);
    int input = -1;
    const pid_t worker = start_worker(state, end, &input);

    bench_result result = {.outcome = BENCH_MEASURED};
    bool answered = true;
    while (answered && result.outcome == BENCH_MEASURED && state->next < end) {
        bench_report_progress(&state->options, &state->plan.entries[state->next], state->next, state->plan.count);
        answered = read_result(input, &result);
        if (answered) {
            record_result(state, &result, end);
        }
    }
    close(input);

    int status = 0;
    if (waitpid(worker, &status, 0) != worker) {
        bench_fail("cannot wait for a worker: %s", strerror(errno));
    }
    result.outcome = BENCH_FAILED;
    snprintf(result.message, sizeof result.message, "the worker ended with %s %d",
             WIFSIGNALED(status) ? "signal" : "status", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
    if (!answered) {
        record_result(state, &result, state->next + 1);
    } else if (status != 0) {
        fprintf(stderr, "runq-bench: %s\n", result.message);
        state->failed = true;
    }
}

int main(int argc, char **argv)
{
    run state = {.options = bench_parse_options(argc, argv)};
    state.plan = bench_make_plan(&state.options);

    while (state.next < state.plan.count) {
        if (state.options.list) {
            bench_report_entry(&state.options, &state.plan.entries[state.next++]);
        } else {
            run_worker(&state);
        }
    }
    bench_report_end(&state.options);
    free(state.plan.entries);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        bench_fail("cannot write the report: %s", strerror(errno));
    }
    if (!state.options.list && state.measured == 0 && !state.failed) {
        bench_fail("every row was skipped");
    }
    return state.failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
