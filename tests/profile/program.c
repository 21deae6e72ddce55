/* Usage: profiled_program ENDING MICROSECONDS. It waits for five fills, and then ends in the way that is named. */
#include <runq/backend.h>

#include <injector.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define BYTES 64

static rq_runner *runner;
static rq_queue *queue;
static void *memory;
static useconds_t delay;
static bool is_signalled_while_exiting;

/* The interrupted thread may hold the allocator's lock. */
static bool forbid_allocation(fault_kind kind, const char *function, const void *caller)
{
    (void)function, (void)caller;
    if (kind == FAULT_ALLOCATION) {
        abort();
    }
    return false;
}

static void exit_from_handler(int signal_number)
{
    (void)signal_number;
    injector_ask(forbid_allocation);
    exit(0); /* NOLINT(bugprone-signal-handler): programs do. */
}

static void exit_from_host_function(void *unused)
{
    (void)unused;
    exit(0);
}

static void *exit_from_thread(void *unused)
{
    (void)unused;
    usleep(delay);
    exit(0);
}

/* New names keep the allocator busy. */
static void *work_for_ever(void *own_queue)
{
    for (unsigned round = 0;; round++) {
        char name[32];
        snprintf(name, sizeof name, "round \xc3\xa9 %u", round % 500);
        rq_region_begin(runner, name);
        RQ_CHECK(rq_fill_async(own_queue, (char *)memory + (own_queue == queue), 1, 1));
        if (round % 8 == 0) {
            RQ_CHECK(rq_queue_barrier(own_queue));
        }
        rq_region_end(runner);
    }
    return NULL;
}

static void start_thread(void *(*function)(void *), void *data)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, data) != 0 || pthread_detach(thread) != 0) {
        abort();
    }
}

static void end_by_a_signal_among_threads(void)
{
    rq_queue *other = NULL;
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &other));
    start_thread(work_for_ever, other);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = delay}, NULL);
    work_for_ever(queue);
}

/* It runs before the library's. */
__attribute__((destructor)) static void signal_while_exiting(void)
{
    if (is_signalled_while_exiting) {
        raise(SIGALRM);
    }
}

static rq_status signal_inside_a_command(rq_stream *stream, const void *data, rq_error *error)
{
    (void)stream, (void)data, (void)error;
    raise(SIGALRM);
    return RQ_OK;
}

static void clean_up(void)
{
    if (rq_queue_barrier(queue) == RQ_OK || !rq_queue_barrier_quiet(queue) || rq_runner_barrier(runner) == RQ_OK) {
        abort();
    }
    rq_free(runner, memory);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void end(const char *ending)
{
    if (strcmp(ending, "signal") == 0) {
        raise(SIGALRM);
    } else if (strcmp(ending, "signal-while-exiting") == 0) {
        is_signalled_while_exiting = true;
        exit(0);
    } else if (strcmp(ending, "signal-while-busy") == 0) {
        end_by_a_signal_among_threads();
    } else if (strcmp(ending, "signal-then-clean-up") == 0) {
        atexit(clean_up);
        RQ_CHECK(rq_queue_submit(queue, "signal", signal_inside_a_command, NULL, 0));
    } else if (strcmp(ending, "thread-while-busy") == 0) {
        start_thread(exit_from_thread, NULL);
        work_for_ever(queue);
    } else if (strcmp(ending, "host-function") == 0) {
        RQ_CHECK(rq_queue_call(queue, exit_from_host_function, NULL));
        RQ_CHECK(rq_queue_barrier(queue));
    } else if (strcmp(ending, "pthread-exit") == 0) {
        pthread_exit(NULL);
    }
}

int main(int count, char **words)
{
    if (count != 3) {
        return 2;
    }
    delay = (useconds_t)strtoul(words[2], NULL, 10);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_from_handler}, NULL);
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    memory = rq_alloc(runner, RQ_MEMORY_DEVICE, BYTES);
    for (int k = 0; k < 5; k++) {
        RQ_CHECK(rq_fill_async(queue, memory, 0, BYTES));
    }
    RQ_CHECK(delay % 2 ? rq_queue_barrier(queue) : rq_runner_barrier(runner));
    end(words[1]);
    return 2;
}
