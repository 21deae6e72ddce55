/*
 * Who runs which chunk. The jobs here are no kernels: their chunks wait for each other, so that each test forces the
 * order that it is about, on any number of processors.
 */
#include "sharing.h"
#include "support.h"

#include <unistd.h>

#define THREADS 8
#define CHUNKS 256

/* A chunk that is given up on has waited for this many milliseconds. */
#define LONGEST_WAIT 60000

typedef struct test_job {
    chunk_job job;
    void (*before)(struct test_job *work, int32_t share, int32_t chunk);
    job_history history;
    atomic_int finished, calls;
    int runs[CHUNKS], shares[CHUNKS]; /* Of each chunk. */
    int counts[THREADS];              /* Of each share. ThreadSanitizer sees whether its calls overlap. */
} test_job;

static void wait_for(const atomic_int *count, int wanted)
{
    for (int waited = 0; *count < wanted && waited < LONGEST_WAIT; waited++) {
        usleep(1000);
    }
}

static void run_chunks(chunk_job *job, int32_t share, int32_t first, int32_t last)
{
    test_job *work = (test_job *)job;
    work->calls++;
    for (int32_t chunk = first; chunk < last; chunk++) {
        if (work->before) {
            work->before(work, share, chunk);
        }
        work->runs[chunk]++;
        work->shares[chunk] = share;
        work->counts[share]++;
        work->finished++;
    }
}

/* As if its last run had taken that many nanoseconds for each chunk. */
static void run_job(test_job *work, int32_t chunks, float cost, bool may_vary)
{
    rq_stream stream = {0};
    work->history.item_cost = cost;
    work->job = (chunk_job){.team.shares = chunks < THREADS ? chunks : THREADS,
                            .run = run_chunks,
                            .chunks = chunks,
                            .chunk_items = 1,
                            .history = &work->history,
                            .may_vary = may_vary};
    sharing_run(&stream, &work->job);
    free(stream.tallies);
}

static void assert_each_ran_once(const test_job *work)
{
    for (int32_t chunk = 0; chunk < CHUNKS; chunk++) {
        assert_int_equal(work->runs[chunk], chunk < work->job.chunks);
    }
}

static void each_chunk_runs_once_whatever_the_last_cost_was(void **state)
{
    (void)state;
    const float costs[] = {0, 1, 20, 100, 350, 700, 5000, 1e9F};
    for (int32_t chunks = 1; chunks <= CHUNKS; chunks += 1 + chunks / 4) {
        for (size_t k = 0; k < 2 * sizeof costs / sizeof *costs; k++) {
            test_job work = {0};
            run_job(&work, chunks, costs[k / 2], k % 2);
            assert_each_ran_once(&work);
        }
    }
}

static void longer_jobs_get_more_threads_and_short_ones_keep_equal_runs(void **state)
{
    (void)state;
    const struct {
        float work;
        int32_t last, shares;
    } cases[] = {{1000, 8, 1}, {3000, 1, 1}, {3000, 4, 4}, {50000, 1, THREADS}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        test_job work = {.history.shares = cases[k].last};
        run_job(&work, CHUNKS, cases[k].work / CHUNKS, false);
        assert_int_equal(work.calls, cases[k].shares);
        for (int32_t chunk = 0; chunk < CHUNKS; chunk++) {
            assert_int_equal(work.shares[chunk], chunk / (CHUNKS / cases[k].shares));
        }
    }
}

static void hold_up_the_first_chunk(test_job *work, int32_t share, int32_t chunk)
{
    (void)share;
    wait_for(&work->finished, chunk == 0 ? CHUNKS - 1 : 0);
}

static void idle_threads_take_the_chunks_of_a_busy_one(void **state)
{
    (void)state;
    for (int is_first_run = 0; is_first_run < 2; is_first_run++) {
        test_job work = {.before = hold_up_the_first_chunk};
        run_job(&work, CHUNKS, is_first_run ? 0 : 1e6F, is_first_run);
        assert_each_ran_once(&work);
        for (int32_t chunk = 1; chunk < CHUNKS / THREADS; chunk++) {
            assert_true(work.shares[chunk] != 0);
        }
    }
}

static void be_slow_after_the_first_chunk(test_job *work, int32_t share, int32_t chunk)
{
    (void)work, (void)share;
    if (chunk > 0) {
        usleep(100);
    }
}

static void a_job_whose_cost_rises_is_shared_from_then_on(void **state)
{
    (void)state;
    test_job work = {.before = be_slow_after_the_first_chunk};
    run_job(&work, CHUNKS, 1, true);
    assert_each_ran_once(&work);
    assert_int_equal(work.history.shares, THREADS);
}

/* ---- Two jobs at once ---- */

static test_job first_job, second_job;
static atomic_int first_has_begun, first_has_ended;

static void keep_the_team(test_job *work, int32_t share, int32_t chunk)
{
    (void)work, (void)share, (void)chunk;
    first_has_begun = 1;
    wait_for(&second_job.finished, 1);
}

static void outlast_the_first_job(test_job *work, int32_t share, int32_t chunk)
{
    (void)work, (void)share;
    usleep(100); /* So that the job stays worth sharing. */
    wait_for(&first_has_ended, chunk > 0);
}

static void *run_the_first_job(void *unused)
{
    first_job.before = keep_the_team;
    run_job(&first_job, CHUNKS, 1e6F, false);
    first_has_ended = 1;
    return unused;
}

static void a_second_job_starts_alone_and_gets_the_team_once_it_is_free(void **state)
{
    (void)state;
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, run_the_first_job, NULL), 0);
    wait_for(&first_has_begun, 1);
    second_job.before = outlast_the_first_job;
    run_job(&second_job, CHUNKS, 1e6F, false);
    pthread_join(other, NULL);
    assert_each_ran_once(&first_job);
    assert_each_ran_once(&second_job);
    assert_in_range(second_job.job.done, 1, CHUNKS - 1);
    assert_int_equal(second_job.history.shares, THREADS);
}

int main(void)
{
    cpu_share share = {.threads = THREADS, .is_crowded = true};
    sched_getaffinity(0, sizeof share.cpus, share.cpus.sets);
    if (team_open(NULL, &share, NULL) != RQ_OK) {
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_chunk_runs_once_whatever_the_last_cost_was),
        cmocka_unit_test(longer_jobs_get_more_threads_and_short_ones_keep_equal_runs),
        cmocka_unit_test(idle_threads_take_the_chunks_of_a_busy_one),
        cmocka_unit_test(a_job_whose_cost_rises_is_shared_from_then_on),
        cmocka_unit_test(a_second_job_starts_alone_and_gets_the_team_once_it_is_free),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
