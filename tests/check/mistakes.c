/* Programs with one mistake each: check_mistakes NAME [--no-keys]. They print "survived" if nothing stops them. */
#include "mistakes.rq.h"

#include <runq/runq.h>

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* 8000 bytes of doubles leave slack before the guard page, and 8192 leave none. */
enum {
    RAGGED = 1000,
    ALIGNED = 1024
};

static rq_runner *runner;
static rq_queue *queue;

static void *allocate(rq_memory_kind kind, size_t bytes)
{
    void *memory = rq_alloc(runner, kind, bytes);
    RQ_CHECK(memory ? RQ_OK : rq_last_status());
    RQ_CHECK(rq_fill(queue, memory, 0, bytes));
    return memory;
}

static double *doubles(size_t count)
{
    return allocate(RQ_MEMORY_DEVICE, count * sizeof(double));
}

static void print_fourth(void *x)
{
    printf("%g\n", ((volatile double *)x)[3]);
}

/* ---- The host ---- */

static void host_read(void)
{
    print_fourth(doubles(RAGGED));
}

static void host_write(void)
{
    *(volatile double *)doubles(RAGGED) = 1;
}

static void host_function_read(void)
{
    double *x = doubles(RAGGED);
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED), 2, x));
    RQ_CHECK(rq_queue_call(queue, print_fourth, x));
}

static int *flags;

static void *read_during_kernel(void *x)
{
    while (!__atomic_load_n(&flags[0], __ATOMIC_RELAXED)) {
        sched_yield();
    }
    print_fourth(x);
    __atomic_store_n(&flags[1], 1, __ATOMIC_RELAXED);
    return NULL;
}

static void thread_read(void)
{
    double *x = doubles(RAGGED);
    flags = allocate(RQ_MEMORY_PINNED, 2 * sizeof *flags);
    pthread_t thread;
    if (pthread_create(&thread, NULL, read_during_kernel, x) == 0) {
        RQ_CHECK(linger_launch(queue, rq_range1(1), &flags[0], &flags[1]));
        RQ_CHECK(rq_queue_barrier(queue));
        pthread_join(thread, NULL);
    }
}

static void child_read(void)
{
    double *x = doubles(RAGGED);
    int status = 0;
    if (fork() == 0) {
        print_fourth(x);
        _exit(0);
    }
    exit(wait(&status) > 0 && status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void host_read_freed(void)
{
    double *x = allocate(RQ_MEMORY_PINNED, RAGGED * sizeof *x);
    rq_free(runner, x);
    print_fourth(x);
}

static void host_overrun(void)
{
    double *x = allocate(RQ_MEMORY_UNIFIED, RAGGED * sizeof *x);
    x[RAGGED] = 0;
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED), 2, x));
}

/* ---- Kernels ---- */

static void overrun_into_guard(void)
{
    RQ_CHECK(fill_launch(queue, rq_range1(ALIGNED + 1), 2, doubles(ALIGNED)));
}

static void overrun_into_slack(void)
{
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED + 1), 2, doubles(RAGGED)));
}

static void overrun_by_increment(void)
{
    RQ_CHECK(increment_launch(queue, rq_range1(8), allocate(RQ_MEMORY_DEVICE, 7 * sizeof(float))));
}

static void overrun_of_both(void)
{
    const double *from = doubles(RAGGED);
    RQ_CHECK(copy_launch(queue, rq_range1(RAGGED + 1), from, doubles(RAGGED)));
}

static void overrun_in_struct(void)
{
    RQ_CHECK(fill_span_launch(queue, rq_range1(RAGGED + 1), (span){RAGGED, doubles(RAGGED)}));
}

static void overrun_through_table(void)
{
    double *row = doubles(RAGGED);
    double **rows = allocate(RQ_MEMORY_UNIFIED, sizeof *rows);
    rows[0] = row;
    RQ_CHECK(fill_first_row_launch(queue, rq_range1(RAGGED + 1), rows));
    rq_free(runner, row);
}

static void underrun(void)
{
    rq_range range = rq_range1(10);
    range.begin[0] = -1;
    RQ_CHECK(fill_launch(queue, range, 2, doubles(10)));
}

static void overread(void)
{
    double total;
    RQ_CHECK(sum_launch(queue, rq_range1(ALIGNED + 1), doubles(ALIGNED), &total));
}

static void malloc_pointer(void)
{
    static double *to;
    to = malloc(RAGGED * sizeof *to);
    RQ_CHECK(copy_launch(queue, rq_range1(RAGGED), doubles(RAGGED), to));
}

static void stack_pointer(void)
{
    const double from[4] = {0};
    RQ_CHECK(copy_launch(queue, rq_range1(4), from, doubles(4)));
    RQ_CHECK(rq_queue_barrier(queue));
}

static void malloc_pointer_in_struct(void)
{
    static double *items;
    double total;
    items = calloc(RAGGED, sizeof *items);
    RQ_CHECK(sum_span_launch(queue, rq_range1(RAGGED), (span){RAGGED, items}, &total));
}

static void stack_pointer_in_struct(void)
{
    double items[4];
    RQ_CHECK(fill_span_launch(queue, rq_range1(4), (span){4, items}));
    RQ_CHECK(rq_queue_barrier(queue));
}

static void global_pointer_in_table(void)
{
    static double row[4];
    double **rows = allocate(RQ_MEMORY_UNIFIED, sizeof *rows);
    rows[0] = row;
    RQ_CHECK(fill_first_row_launch(queue, rq_range1(4), rows));
}

static void wild_pointer(void)
{
    RQ_CHECK(fill_launch(queue, rq_range1(1), 2, (double *)0x1000));
}

static void freed_pointer(void)
{
    double *x = doubles(RAGGED);
    rq_free(runner, x);
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED), 2, x));
}

static void freed_pointer_in_struct(void)
{
    double *x = doubles(RAGGED);
    rq_free(runner, x);
    RQ_CHECK(fill_span_launch(queue, rq_range1(1), (span){RAGGED, x}));
}

static void division_by_zero(void)
{
    RQ_CHECK(divide_launch(queue, rq_range1(1), 0, allocate(RQ_MEMORY_DEVICE, sizeof(int))));
}

static void shared_overrun_into_guard(void)
{
    RQ_CHECK(stage_launch(queue, rq_blocks(2, 33), doubles(2), 32));
}

static void shared_overrun_into_slack(void)
{
    RQ_CHECK(stage_launch(queue, rq_blocks(2, 31), doubles(2), 30));
}

static void meet_on(int64_t meeting, double *x)
{
    rq_launch_args args = rq_blocks(4, 1);
    args.cooperative = true;
    RQ_CHECK(meet_launch(queue, args, meeting, x));
}

static void missed_grid_barrier(void)
{
    meet_on(3, doubles(4));
}

static void fault_before_grid_barrier(void)
{
    meet_on(4, doubles(ALIGNED) + ALIGNED - 3);
}

/* ---- The pool ---- */

static double *pooled(rq_memory_kind kind)
{
    double *x = rq_alloc_async(queue, kind, RAGGED * sizeof *x);
    RQ_CHECK(x ? fill_launch(queue, rq_range1(RAGGED), 2, x) : rq_last_status());
    return x;
}

static double *pooled_and_freed(rq_memory_kind kind)
{
    double *x = pooled(kind);
    RQ_CHECK(rq_free_async(queue, x));
    return x;
}

static void pool_overrun(void)
{
    for (int k = 0; k < 3; k++) {
        pooled_and_freed(RQ_MEMORY_DEVICE);
    }
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED + 1), 2, pooled(RQ_MEMORY_DEVICE)));
}

static void pool_freed_pointer(void)
{
    RQ_CHECK(fill_launch(queue, rq_range1(1), 2, pooled_and_freed(RQ_MEMORY_DEVICE)));
}

static void pool_freed_pointer_in_struct(void)
{
    RQ_CHECK(fill_span_launch(queue, rq_range1(1), (span){RAGGED, pooled_and_freed(RQ_MEMORY_DEVICE)}));
}

static void pool_stale_pointer(void)
{
    double *stale = pooled_and_freed(RQ_MEMORY_DEVICE);
    pooled_and_freed(RQ_MEMORY_DEVICE);
    RQ_CHECK(rq_queue_barrier(queue));
    pooled(RQ_MEMORY_DEVICE);
    RQ_CHECK(fill_launch(queue, rq_range1(1), 2, stale));
}

static void pool_host_read_freed(void)
{
    double *x = pooled_and_freed(RQ_MEMORY_PINNED);
    RQ_CHECK(rq_queue_barrier(queue));
    print_fourth(x);
}

static void replay(rq_graph *graph)
{
    RQ_CHECK(rq_graph_launch(graph, queue));
    RQ_CHECK(rq_graph_launch(graph, queue));
    rq_graph_destroy(graph);
}

static void end_and_replay(void)
{
    rq_graph *graph;
    RQ_CHECK(rq_graph_end(queue, &graph));
    replay(graph);
}

static void scratch_overrun(void)
{
    RQ_CHECK(rq_graph_begin(queue));
    pooled_and_freed(RQ_MEMORY_DEVICE);
    double *x = pooled(RQ_MEMORY_DEVICE);
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED + 1), 2, x));
    RQ_CHECK(rq_free_async(queue, x));
    end_and_replay();
}

static void scratch_freed(void)
{
    RQ_CHECK(rq_graph_begin(queue));
    pool_freed_pointer_in_struct();
    end_and_replay();
}

static void scratch_after_its_graph(void)
{
    RQ_CHECK(rq_graph_begin(queue));
    double *x = pooled_and_freed(RQ_MEMORY_DEVICE);
    end_and_replay();
    RQ_CHECK(fill_span_launch(queue, rq_range1(1), (span){RAGGED, x}));
}

/* ---- Copies ---- */

static void copy_from_freed(void)
{
    double *x = doubles(RAGGED), first;
    rq_free(runner, x);
    RQ_CHECK(rq_copy(queue, &first, x, sizeof first));
}

static void *unreadable_page(void)
{
    return mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static void copy_from_nowhere(void)
{
    RQ_CHECK(rq_copy_async(queue, doubles(1), unreadable_page(), sizeof(double)));
}

/* ---- Faults that have nothing to do with runq ---- */

static struct sigaction replaced;

static void say(const char *line)
{
    if (write(STDOUT_FILENO, line, strlen(line)) < 0) {
        _exit(EXIT_FAILURE);
    }
}

static void exit_with_42(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    _exit(42);
}

static void say_and_pass_on(int number, siginfo_t *info, void *context)
{
    say("passed on\n");
    replaced.sa_sigaction(number, info, context);
}

static void handle_faults(void (*handler)(int, siginfo_t *, void *))
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO}, &replaced);
}

static void foreign_fault(void)
{
    doubles(1);
    print_fourth(unreadable_page());
}

static void sent_signal(void)
{
    doubles(1);
    raise(SIGSEGV);
}

static void earlier_handler(void)
{
    handle_faults(exit_with_42);
    foreign_fault();
}

static void handlers_on_both_sides(void)
{
    handle_faults(exit_with_42);
    doubles(1);
    handle_faults(say_and_pass_on);
    foreign_fault();
}

static void overrun_after_later_handler(void)
{
    double *x = doubles(ALIGNED);
    handle_faults(exit_with_42);
    RQ_CHECK(fill_launch(queue, rq_range1(ALIGNED + 1), 2, x));
}

static void none(void)
{
    double *x = doubles(RAGGED), total;
    RQ_CHECK(fill_launch(queue, rq_range1(RAGGED), 2, x));
    meet_on(4, x);
    RQ_CHECK(sum_launch(queue, rq_range1(RAGGED), x, &total));
    printf("%g\n", total);
    rq_free(runner, x);

    for (int k = 0; k < 8; k++) {
        pooled_and_freed(RQ_MEMORY_DEVICE);
    }
    RQ_CHECK(rq_graph_begin(queue));
    void *unused = rq_alloc_async(queue, RQ_MEMORY_DEVICE, 1);
    pooled_and_freed(RQ_MEMORY_DEVICE);
    pooled_and_freed(RQ_MEMORY_DEVICE);
    rq_graph *graph;
    RQ_CHECK(rq_graph_end(queue, &graph));
    rq_free(runner, unused);
    replay(graph);
}

#define MISTAKE(name) {#name, name},
static const struct {
    const char *name;
    void (*make)(void);
} mistakes[] = {
    // clang-format off
    MISTAKE(host_read) MISTAKE(host_write) MISTAKE(host_function_read) MISTAKE(thread_read) MISTAKE(child_read)
    MISTAKE(host_read_freed) MISTAKE(host_overrun) MISTAKE(overrun_into_guard) MISTAKE(overrun_into_slack)
    MISTAKE(overrun_by_increment) MISTAKE(overrun_of_both) MISTAKE(overrun_in_struct) MISTAKE(overrun_through_table)
    MISTAKE(underrun) MISTAKE(overread) MISTAKE(malloc_pointer) MISTAKE(stack_pointer) MISTAKE(wild_pointer)
    MISTAKE(freed_pointer) MISTAKE(freed_pointer_in_struct) MISTAKE(division_by_zero)
    MISTAKE(shared_overrun_into_guard) MISTAKE(shared_overrun_into_slack) MISTAKE(missed_grid_barrier)
    MISTAKE(fault_before_grid_barrier) MISTAKE(copy_from_freed) MISTAKE(copy_from_nowhere) MISTAKE(foreign_fault)
    MISTAKE(sent_signal) MISTAKE(earlier_handler) MISTAKE(handlers_on_both_sides)
    MISTAKE(malloc_pointer_in_struct) MISTAKE(stack_pointer_in_struct) MISTAKE(global_pointer_in_table)
    MISTAKE(pool_overrun) MISTAKE(pool_freed_pointer) MISTAKE(pool_freed_pointer_in_struct) MISTAKE(pool_stale_pointer)
    MISTAKE(pool_host_read_freed) MISTAKE(scratch_overrun) MISTAKE(scratch_freed) MISTAKE(scratch_after_its_graph)
    MISTAKE(overrun_after_later_handler) MISTAKE(none)
    // clang-format on
};

int main(int argc, char **argv)
{
    /* With all the protection keys taken, the backend does what it does on a processor that has none. */
    while (argc > 2 && pkey_alloc(0, 0) >= 0) {
    }
    for (size_t k = 0; argc > 1 && k < sizeof mistakes / sizeof *mistakes; k++) {
        if (strcmp(argv[1], mistakes[k].name) == 0) {
            RQ_CHECK(rq_runner_create(NULL, &runner));
            RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
            mistakes[k].make();
            RQ_CHECK(rq_queue_barrier(queue));
            rq_queue_destroy(queue);
            rq_runner_destroy(runner);
            puts("survived");
            return EXIT_SUCCESS;
        }
    }
    fputs("usage: check_mistakes NAME [--no-keys]\n", stderr);
    return 2;
}
