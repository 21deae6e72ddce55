/*
 * Times runq and a baseline in turns. A sample is the wall-clock time of some steps and one wait for the queue; both
 * sides take the same number of steps.
 */
#include "harness.h"

#include <dirent.h>
#include <math.h>
#include <string.h>
#include <time.h>

#define SAMPLE_SECONDS 1e-3 /* At least, so that the clock and the final wait count for little. */
#define SLOW_SECONDS 50e-3  /* A step this long needs no warm-up, and is a turn by itself. */
#define ROW_SECONDS 2.0     /* After this, a row ends as soon as it has had the fewest rounds. */
#define SETTLE_SECONDS 0.3  /* The longest wait for idle threads to fall asleep. */

enum {
    SAMPLES_PER_TURN = 3,
    FEWEST_ROUNDS = 3,
    MOST_ROUNDS = 60
};

/* runq's side of a row if `baseline` is NULL, or else that baseline. */
typedef struct side {
    const bench_trial *trial;
    bench_work *work;
    const bench_baseline *baseline;
    int64_t steps;  /* In a sample. */
    double seconds; /* A first estimate of one step. */
    double samples[MOST_ROUNDS * SAMPLES_PER_TURN];
    int sample_count;
} side;

/* Whose answer is being checked. */
static const char *author = "runq";

double bench_now(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_MONOTONIC, &now) != 0) {
        bench_fail("cannot read the clock");
    }
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

bench_time bench_summarize(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    return (bench_time){median, (samples[count - 1 - count / 4] - samples[count / 4]) / median, count};
}

static bool is_running(const char *thread)
{
    char text[BENCH_TEXT_SIZE];
    snprintf(text, sizeof text, "/proc/self/task/%s/stat", thread);
    FILE *file = fopen(text, "r");
    if (!file) {
        return false;
    }
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

static int count_running_threads(void)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads) {
        bench_fail("cannot list this process's threads");
    }
    int count = 0;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        count += thread->d_name[0] != '.' && is_running(thread->d_name);
    }
    closedir(threads);
    return count;
}

/* Thread pools spin for a while before they sleep, and would take the other side's processors. */
static void let_threads_settle(const bench_trial *trial)
{
    if (trial->row->place == BENCH_HOST && !trial->quick) {
        const double deadline = bench_now() + SETTLE_SECONDS;
        while (count_running_threads() > 1 && bench_now() < deadline) {
            nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
        }
    }
}

/* The seconds for each of that many steps. */
static double sample(const side *timed, int64_t steps)
{
    bench_work *work = timed->work;
    rq_queue *queue = timed->trial->queue;
    const char *failure = NULL;
    rq_status status = RQ_OK;

    const double start = bench_now();
    if (timed->baseline) {
        for (int64_t k = 0; k < steps && !failure; k++) {
            failure = timed->baseline->step(&work->operands);
        }
    } else {
        for (int64_t k = 0; k < steps && status == RQ_OK; k++) {
            status = work->step(queue, work);
        }
    }
    bench_require(status == RQ_OK ? rq_queue_barrier(queue) : status);
    const double seconds = bench_now() - start;

    if (failure) {
        bench_fail("the baseline failed: %s", failure);
    }
    return seconds / (double)steps;
}

/* Warms a side up, and finds how many steps fill a sample. Takes the best of a few, since noise only adds. */
static side calibrate(const bench_trial *trial, bench_work *work, const bench_baseline *baseline)
{
    side timed = {.trial = trial, .work = work, .baseline = baseline, .steps = 1};
    let_threads_settle(trial);
    sample(&timed, 1);
    timed.seconds = sample(&timed, 1);
    for (int k = 0; k < SAMPLES_PER_TURN && timed.seconds < SLOW_SECONDS && !trial->quick; k++) {
        timed.seconds = fmin(timed.seconds, sample(&timed, timed.steps));
        timed.steps = (int64_t)ceil(SAMPLE_SECONDS / fmax(timed.seconds, 1e-9));
    }
    return timed;
}

/* The fastest of the row's baselines. Its `baseline` is NULL if there is none. */
static side choose_baseline(const bench_trial *trial, bench_work *work)
{
    side best = {0};
    const bench_baseline *baseline;
    for (int k = 0; (baseline = bench_baseline_at(work->baseline, k)); k++) {
        const side candidate = calibrate(trial, work, baseline);
        if (k == 0 || candidate.seconds < best.seconds) {
            best = candidate;
        }
    }
    return best;
}

static void take_turn(side *timed)
{
    const bool is_short = timed->seconds < SLOW_SECONDS && !timed->trial->quick;
    const int operations = timed->work->operations > 1 ? timed->work->operations : 1;
    let_threads_settle(timed->trial);
    if (is_short) {
        sample(timed, timed->steps); /* Wakes this side's threads, and moves the data to their caches. */
    }
    for (int k = 0; k < (is_short ? SAMPLES_PER_TURN : 1); k++) {
        timed->samples[timed->sample_count++] = sample(timed, timed->steps) / operations;
    }
}

void bench_expect(const char *what, double found, double expected, double tolerance)
{
    if (!(fabs(found - expected) <= tolerance)) {
        bench_fail("%s gave a wrong answer: %s is %.17g, not %.17g", author, what, found, expected);
    }
}

static void check(const side *timed)
{
    bench_work *work = timed->work;
    if (work->check) {
        if (work->out_bytes > 0) {
            bench_require(rq_fill(timed->trial->queue, work->operands.out, 0xff, work->out_bytes));
        }
        work->operands.result = NAN;
        sample(timed, 1);
        author = timed->baseline ? "the baseline" : "runq";
        work->check(timed->trial, work, timed->baseline != NULL);
    }
}

void bench_compare(const bench_trial *trial, bench_work *work)
{
    work->operands.stream = rq_queue_native(trial->queue);
    side sides[] = {calibrate(trial, work, NULL), choose_baseline(trial, work)};
    const int side_count = sides[1].baseline ? 2 : 1;
    if (side_count == 2) {
        sides[0].steps = sides[1].steps = sides[0].steps < sides[1].steps ? sides[0].steps : sides[1].steps;
    }

    const double deadline = trial->quick ? 0 : bench_now() + ROW_SECONDS;
    for (int round = 0; round < FEWEST_ROUNDS || (round < MOST_ROUNDS && bench_now() < deadline); round++) {
        for (int k = 0; k < side_count; k++) {
            take_turn(&sides[(round + k) % side_count]);
        }
    }

    bench_result result = {.outcome = BENCH_MEASURED, .bytes_moved = work->bytes_moved};
    check(&sides[0]);
    result.runq = bench_summarize(sides[0].samples, sides[0].sample_count);
    if (side_count == 2) {
        check(&sides[1]);
        result.baseline = bench_summarize(sides[1].samples, sides[1].sample_count);
        snprintf(result.variant, sizeof result.variant, "%s", sides[1].baseline->variant);
    }
    bench_send(&result);
}
