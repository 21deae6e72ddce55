/* What the check backend does to programs that it lets run: when their work happens, and in what order. */
#include "support.h"

#include "probes.rq.h"

#include <runq/runq.h>

#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static rq_runner *runner;
static rq_queue *queue, *other;
static rq_event *event;
static double *x; /* One pinned number, which starts at 0. */

static int open_backend(void **state)
{
    (void)state;
    assert_ok(rq_runner_create("check", &runner));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &other));
    assert_ok(rq_event_create(runner, &event));
    x = rq_alloc(runner, RQ_MEMORY_PINNED, sizeof *x);
    assert_non_null(x);
    *x = 0;
    return 0;
}

static int close_backend(void **state)
{
    (void)state;
    assert_ok(rq_runner_barrier(runner));
    rq_event_destroy(event);
    rq_queue_destroy(other);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
    return 0;
}

static int *zeroed_ints(size_t count)
{
    int *items = rq_alloc(runner, RQ_MEMORY_UNIFIED, count * sizeof *items);
    assert_non_null(items);
    return memset(items, 0, count * sizeof *items);
}

static void add_to_x(rq_queue *on, double term)
{
    assert_ok(add_launch(on, rq_range1(1), term, x));
}

/* ---- When work runs ---- */

static void a_forgotten_barrier_sees_stale_data(void **state)
{
    (void)state;
    double copied = -1;
    add_to_x(queue, 5);
    assert_ok(rq_copy_async(queue, &copied, x, sizeof copied));
    assert_ok(rq_queue_barrier(other));
    assert_true(*x == 0 && copied == -1);
    assert_ok(rq_queue_barrier(queue));
    assert_true(*x == 5 && copied == 5);
}

static void a_forgotten_event_sees_stale_data(void **state)
{
    (void)state;
    double seen;
    add_to_x(queue, 5);
    assert_ok(rq_event_record(event, queue));
    assert_ok(rq_copy(other, &seen, x, sizeof seen));
    assert_true(seen == 0);
    assert_ok(rq_queue_wait(other, event));
    assert_ok(rq_copy(other, &seen, x, sizeof seen));
    assert_true(seen == 5);
}

static void an_event_runs_nothing_that_comes_after_it(void **state)
{
    (void)state;
    add_to_x(queue, 1);
    assert_ok(rq_event_record(event, queue));
    add_to_x(queue, 10);
    assert_ok(rq_queue_wait(other, event));
    assert_true(*x == 0);
    assert_ok(rq_queue_barrier(other));
    assert_ok(rq_event_wait(event));
    assert_true(*x == 1);
}

static void an_event_is_not_reached_at_first_but_polling_ends(void **state)
{
    (void)state;
    bool reached = true;
    add_to_x(queue, 1);
    assert_ok(rq_event_record(event, queue));
    assert_ok(rq_event_query(event, &reached));
    assert_true(!reached && *x == 0);
    for (int poll = 0; poll < 100 && !reached; poll++) {
        assert_ok(rq_event_query(event, &reached));
    }
    assert_true(reached && *x == 1);
}

static void a_queue_holds_back_only_so_many_commands(void **state)
{
    (void)state;
    for (int launched = 1; launched <= 100000; launched++) {
        add_to_x(queue, 1);
        assert_in_range(launched - (int)*x, 1, 2048);
    }
}

/* ---- Threads and processes ---- */

static sem_t entered, may_leave;

static void block_queue(void *data)
{
    (void)data;
    sem_post(&entered);
    sem_wait(&may_leave);
}

static void *wait_for_other(void *status)
{
    *(rq_status *)status = rq_queue_barrier(other);
    return NULL;
}

static void a_busy_queue_holds_up_no_other(void **state)
{
    (void)state;
    assert_int_equal(sem_init(&entered, 0, 0) | sem_init(&may_leave, 0, 0), 0);
    assert_ok(rq_queue_call(other, block_queue, NULL));
    assert_ok(rq_event_record(event, other));
    pthread_t thread;
    rq_status status = RQ_ERROR_DEVICE;
    assert_int_equal(pthread_create(&thread, NULL, wait_for_other, &status), 0);
    sem_wait(&entered);

    add_to_x(queue, 1);
    assert_ok(rq_queue_barrier(queue));
    bool reached = false;
    for (int poll = 0; poll < 100 && !reached; poll++) {
        assert_ok(rq_event_query(event, &reached));
    }
    sem_post(&may_leave);
    pthread_join(thread, NULL);
    assert_true(*x == 1 && !reached && status == RQ_OK);
}

static void a_child_runs_its_own_copy_of_the_pending_work(void **state)
{
    (void)state;
    add_to_x(queue, 1);
    const pid_t child = fork();
    if (child == 0) {
        _exit(add_launch(queue, rq_range1(1), 2, x) == RQ_OK && rq_queue_barrier(queue) == RQ_OK ? (int)*x : 0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(WEXITSTATUS(status), 3);
    assert_ok(rq_queue_barrier(queue));
    assert_true(*x == 1);
}

/* ---- Memory ---- */

static void fresh_memory_of_every_kind_is_poisoned(void **state)
{
    (void)state;
    for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind++) {
        double seen[3];
        assert_ok(rq_copy(queue, seen, rq_alloc(runner, kind, sizeof seen), sizeof seen));
        assert_true(isnan(seen[0]) && isnan(seen[2]));
    }
}

static void each_block_starts_with_poisoned_shared_memory(void **state)
{
    (void)state;
    int *seen = zeroed_ints(5);
    assert_ok(peek_launch(queue, rq_blocks(5, 1), seen, 1));
    assert_ok(rq_queue_barrier(queue));
    assert_memory_equal(seen, ((int[]){-1, -1, -1, -1, -1}), 5 * sizeof *seen);
}

static void the_pool_puts_off_reusing_an_address(void **state)
{
    (void)state;
    void *taken[4];
    for (size_t k = 0; k < 4; k++) {
        taken[k] = rq_alloc_async(queue, RQ_MEMORY_DEVICE, 100);
        assert_ok(rq_free_async(queue, taken[k]));
    }
    assert_true(taken[1] != taken[0] && taken[2] != taken[0] && taken[3] == taken[0]);
}

static void pointers_that_are_never_followed_are_fine(void **state)
{
    (void)state;
    double *page = rq_alloc(runner, RQ_MEMORY_DEVICE, 4096);
    int *numbers = zeroed_ints(1);
    assert_ok(rq_fill(queue, page, 0, 4096));
    rq_range last = rq_range1(0);
    last.begin[0] = -1;
    assert_ok(add_launch(queue, last, 1, page + 512));
    assert_ok(note_and_count_launch(queue, rq_range1(0), NULL, NULL, numbers));

    double seen;
    assert_ok(rq_copy(queue, &seen, page + 511, sizeof seen));
    assert_true(seen == 1);
}

static void the_device_carries_on_after_a_refused_launch(void **state)
{
    (void)state;
    static double ordinary;
    assert_int_equal(add_launch(queue, rq_range1(1), 1, &ordinary), RQ_ERROR_INVALID_ARGUMENT);
    assert_contains(rq_last_error(), "parameter 'x'");
    add_to_x(queue, 1);
    assert_ok(rq_queue_barrier(queue));
    assert_true(*x == 1 && ordinary == 0);
}

/* ---- Order ---- */

typedef enum noting_kernel {
    ITERATIONS,
    ITERATIONS_WITH_REDUCER,
    BLOCKS,
    COOPERATIVE_BLOCKS
} noting_kernel;

static const int *note_turns(noting_kernel kernel, int count)
{
    int *clock = zeroed_ints(1), *turns = zeroed_ints((size_t)count);
    rq_launch_args args = rq_blocks(count, 1);
    args.cooperative = kernel == COOPERATIVE_BLOCKS;
    if (kernel == ITERATIONS) {
        assert_ok(note_iterations_launch(queue, rq_range1(count), clock, turns));
    } else if (kernel == ITERATIONS_WITH_REDUCER) {
        assert_ok(note_and_count_launch(queue, rq_range1(count), clock, turns, zeroed_ints(1)));
    } else {
        assert_ok(note_blocks_launch(queue, args, clock, turns));
    }
    assert_ok(rq_queue_barrier(queue));
    assert_int_equal(*clock, count);
    return turns;
}

/* Whichever neighbour an iteration wrongly depends on, a good share of them run before it. */
static void assert_scrambled(noting_kernel kernel, int count)
{
    const int *turns = note_turns(kernel, count);
    int early = 0;
    for (int i = 1; i < count; i++) {
        early += turns[i] < turns[i - 1];
    }
    assert_in_range(early, count / 10 + 1, count - 2 - count / 10);
    assert_memory_equal(turns, note_turns(kernel, count), (size_t)count * sizeof *turns);
}

static void iterations_and_blocks_run_in_a_scrambled_order_that_repeats(void **state)
{
    (void)state;
    const int counts[] = {8, 32, 1000, 100003};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        assert_scrambled(ITERATIONS, counts[k]);
        assert_scrambled(ITERATIONS_WITH_REDUCER, counts[k]);
        assert_scrambled(BLOCKS, counts[k]);
    }
    assert_scrambled(COOPERATIVE_BLOCKS, 8);
    assert_scrambled(COOPERATIVE_BLOCKS, 32);
}

static void reductions_have_the_bits_of_the_host_backend(void **state)
{
    (void)state;
    rq_runner *host;
    rq_queue *host_queue;
    assert_ok(rq_runner_create("host", &host));
    assert_ok(rq_queue_create(host, RQ_PRIORITY_DEFAULT, &host_queue));
    const rq_range ranges[] = {rq_range2(1, 15), rq_range2(1, 100003), rq_range2(517, 333), rq_range2(5000, 3)};
    for (size_t k = 0; k < sizeof ranges / sizeof *ranges; k++) {
        float narrow[2];
        double wide[2];
        assert_ok(uneven_sum_launch(host_queue, ranges[k], &narrow[0], &wide[0]));
        assert_ok(uneven_sum_launch(queue, ranges[k], &narrow[1], &wide[1]));
        assert_true(narrow[0] == narrow[1] && wide[0] == wide[1]);
    }
    rq_queue_destroy(host_queue);
    rq_runner_destroy(host);
}

static void functions_have_the_bits_of_the_host_backend(void **state)
{
    (void)state;
    enum {
        COUNT = 20000
    };
    static double on_host[COUNT], on_check[COUNT];
    rq_runner *host;
    rq_queue *host_queue;
    assert_ok(rq_runner_create("host", &host));
    assert_ok(rq_queue_create(host, RQ_PRIORITY_DEFAULT, &host_queue));
    assert_ok(elementary_launch(host_queue, rq_range1(COUNT), on_host));
    rq_queue_destroy(host_queue);
    rq_runner_destroy(host);

    double *values = rq_alloc(runner, RQ_MEMORY_DEVICE, sizeof on_check);
    assert_ok(elementary_launch(queue, rq_range1(COUNT), values));
    assert_ok(rq_copy(queue, on_check, values, sizeof on_check));
    assert_memory_equal(on_check, on_host, sizeof on_host);
}

static void cooperative_blocks_may_spin_for_each_other(void **state)
{
    (void)state;
    rq_launch_args args = rq_blocks(3, 1);
    args.cooperative = true;
    int *started = zeroed_ints(1);
    assert_ok(spin_for_all_launch(queue, args, started));
    assert_ok(rq_queue_barrier(queue));
    assert_int_equal(*started, 3);
}

#define on_check(test) cmocka_unit_test_setup_teardown(test, open_backend, close_backend)

int main(void)
{
    const struct CMUnitTest tests[] = {
        on_check(a_forgotten_barrier_sees_stale_data),
        on_check(a_forgotten_event_sees_stale_data),
        on_check(an_event_runs_nothing_that_comes_after_it),
        on_check(an_event_is_not_reached_at_first_but_polling_ends),
        on_check(a_queue_holds_back_only_so_many_commands),
        on_check(a_busy_queue_holds_up_no_other),
        on_check(a_child_runs_its_own_copy_of_the_pending_work),
        on_check(fresh_memory_of_every_kind_is_poisoned),
        on_check(each_block_starts_with_poisoned_shared_memory),
        on_check(the_pool_puts_off_reusing_an_address),
        on_check(pointers_that_are_never_followed_are_fine),
        on_check(the_device_carries_on_after_a_refused_launch),
        on_check(iterations_and_blocks_run_in_a_scrambled_order_that_repeats),
        on_check(reductions_have_the_bits_of_the_host_backend),
        on_check(functions_have_the_bits_of_the_host_backend),
        on_check(cooperative_blocks_may_spin_for_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
