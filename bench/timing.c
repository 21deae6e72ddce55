/*
 * Times runq and a baseline in turns. A sample is the wall-clock time of some steps and one wait for the queue; both
 * sides take the same number of steps.
 *
 * Both use one stream, which the program holds, so each of runq's calls asks the driver whether it is being captured.
 * Reductions bring each result to the host. A baseline's scratch, pinned memory and graphs are made beforehand. Each of
 * its forms is tried, and OpenMP's team is halved for as long as that may help. Neither side binds its threads.
 *
 * At the end the outputs are overwritten, each side runs once more, and its answer is checked. Where predicting every
 * item would take too long, some thousands are predicted, and every other must have been written.
 */
#include "harness.h"

#include <math.h>
#include <time.h>

#define SAMPLE_SECONDS 1e-3  /* At least, so that the clock and the final wait count for little. */
#define WARM_UP_SECONDS 3e-3 /* At least, at the start of each turn. */
#define SLOW_SECONDS 50e-3   /* A step this long needs no warm-up, and is a turn by itself. */
#define ROW_SECONDS 2.0      /* After this, a row ends as soon as it has had the fewest rounds. */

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
    int32_t threads; /* In the team of a baseline on the host. */
    int64_t steps;   /* In a sample. */
    double seconds;  /* A first estimate of one step. */
    double samples[MOST_ROUNDS * SAMPLES_PER_TURN];
    int sample_count;
} side;

/* Whose answer is being checked. */
static const char *author = "runq";

static double seconds_now(void)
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

/* Sorts the samples, and gives their median and spread. */
static bench_time summarize(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare_doubles);
    const double median = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
    return (bench_time){median, (samples[count - 1 - count / 4] - samples[count / 4]) / median, count};
}

static void clear_the_processors(const bench_trial *trial)
{
    if (trial->row->place == BENCH_HOST) {
        bench_quiet_threads();
    }
}

/* The seconds for each of that many steps. */
static double sample(const side *timed, int64_t steps)
{
    bench_work *work = timed->work;
    rq_queue *queue = timed->trial->queue;
    const char *failure = NULL;
    rq_status status = RQ_OK;
    work->operands.threads = timed->threads;

    const double start = seconds_now();
    if (timed->baseline) {
        for (int64_t k = 0; k < steps && !failure; k++) {
            failure = timed->baseline->step(&work->operands);
        }
    } else {
        for (int64_t k = 0; k < steps && status == RQ_OK; k++) {
            status = work->step(queue, work);
        }
    }
    bench_require(status);
    bench_require(rq_queue_barrier(queue));
    const double seconds = seconds_now() - start;

    if (failure) {
        bench_fail("the baseline failed: %s", failure);
    }
    return seconds / (double)steps;
}

/* Warms a side up, and finds how many steps fill a sample. Takes the best of a few, since noise only adds. */
static side calibrate(const bench_trial *trial, bench_work *work, const bench_baseline *baseline, int32_t threads)
{
    side timed = {.trial = trial, .work = work, .baseline = baseline, .threads = threads, .steps = 1};
    clear_the_processors(trial);
    sample(&timed, 1);
    timed.seconds = sample(&timed, 1);
    for (int k = 0; k < SAMPLES_PER_TURN && timed.seconds < SLOW_SECONDS && !trial->quick; k++) {
        timed.seconds = fmin(timed.seconds, sample(&timed, timed.steps));
        timed.steps = (int64_t)ceil(SAMPLE_SECONDS / fmax(timed.seconds, 1e-9));
    }
    return timed;
}

/* The fastest of the row's baselines, on the team that suits it best. Its `baseline` is NULL if there is none. */
static side choose_baseline(const bench_trial *trial, bench_work *work)
{
    const int32_t most_threads = trial->row->place == BENCH_HOST ? rq_runner_device(trial->runner)->multiprocessors : 1;
    side best = {0};
    const bench_baseline *baseline;
    for (int k = 0; (baseline = bench_baseline_at(work->baseline, k)); k++) {
        double last_seconds = INFINITY;
        for (int32_t threads = most_threads; threads > 0; threads /= 2) {
            const side candidate = calibrate(trial, work, baseline, threads);
            if (!best.baseline || candidate.seconds < best.seconds) {
                best = candidate;
            }
            const bool is_short = candidate.seconds < SAMPLE_SECONDS;
            if (candidate.seconds > SLOW_SECONDS || (!is_short && candidate.seconds > last_seconds)) {
                break; /* A still smaller team would only take longer. */
            }
            last_seconds = candidate.seconds;
        }
    }
    return best;
}

static void take_turn(side *timed)
{
    const bool is_short = timed->seconds < SLOW_SECONDS && !timed->trial->quick;
    const int operations = timed->work->operations > 1 ? timed->work->operations : 1;
    clear_the_processors(timed->trial);
    /* Wakes this side's threads, lets them find their processors, and moves the data to their caches. */
    for (const double warm = seconds_now() + WARM_UP_SECONDS; is_short && seconds_now() < warm;) {
        sample(timed, timed->steps);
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

static void spoil(const side *timed, void *array)
{
    if (array && timed->work->out_bytes > 0) {
        bench_require(rq_fill(timed->trial->queue, array, 0xff, timed->work->out_bytes));
    }
}

static void check_answer(const side *timed)
{
    bench_work *work = timed->work;
    if (work->check) {
        clear_the_processors(timed->trial);
        spoil(timed, work->operands.out);
        for (int k = 0; k < BENCH_TEMPORARIES; k++) {
            spoil(timed, work->operands.temporaries[k]);
        }
        work->operands.result = NAN;
        sample(timed, 1);
        author = timed->baseline ? "the baseline" : "runq";
        work->check(timed->trial, work, timed->baseline != NULL);
    }
}

static void name_variant(const side *chosen, bench_result *result)
{
    const char *variant = chosen->baseline->variant;
    if (chosen->trial->row->place == BENCH_HOST) {
        snprintf(result->variant, sizeof result->variant, "%s, a team of %d", variant, (int)chosen->threads);
    } else {
        snprintf(result->variant, sizeof result->variant, "%s", variant);
    }
}

void bench_compare(const bench_trial *trial, bench_work *work)
{
    work->operands.stream = rq_queue_native(trial->queue);
    side sides[] = {calibrate(trial, work, NULL, 0), choose_baseline(trial, work)};
    const int side_count = sides[1].baseline ? 2 : 1;
    if (side_count == 2) {
        sides[0].steps = sides[1].steps = sides[0].steps < sides[1].steps ? sides[0].steps : sides[1].steps;
    }

    const double deadline = seconds_now() + ROW_SECONDS;
    const int rounds = trial->quick ? 1 : MOST_ROUNDS;
    for (int round = 0; round < rounds && (round < FEWEST_ROUNDS || seconds_now() < deadline); round++) {
        for (int k = 0; k < side_count; k++) {
            take_turn(&sides[(round + k) % side_count]);
        }
    }

    bench_result result = {.outcome = BENCH_MEASURED, .bytes_moved = work->bytes_moved};
    check_answer(&sides[0]);
    result.runq = summarize(sides[0].samples, sides[0].sample_count);
    if (side_count == 2) {
        check_answer(&sides[1]);
        result.baseline = summarize(sides[1].samples, sides[1].sample_count);
        name_variant(&sides[1], &result);
    }
    bench_send(&result);
}
