/* check_races KERNEL [--race] launches a kernel of races.rq.c, and prints the first item of its array. */
#include "races.rq.h"

#include <runq/backend.h>
#include <runq/runq.h>

#include <string.h>
#include <sys/resource.h>

enum {
    ITERATIONS = 100,
    BLOCKS = 4,
    THREADS = 8,
    ITEMS = 1 << 15,
    MANY = 1 << 23
};

static rq_runner *runner;
static rq_queue *queue;

static int *zeros(size_t count)
{
    int *x = rq_alloc(runner, RQ_MEMORY_DEVICE, count * sizeof *x);
    RQ_CHECK(x ? rq_fill(queue, x, 0, count * sizeof *x) : rq_last_status());
    return x;
}

static long peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss * 1024;
}

/* Prints how many bytes the launch took for each of its array's, rounded down. */
static rq_status launch_far_apart(bool races)
{
    int *x = zeros(MANY + 1);
    const long before = peak_bytes();
    RQ_CHECK(far_apart_launch(queue, rq_range1(MANY), MANY, races, x));
    RQ_CHECK(rq_queue_barrier(queue));
    printf("%ld times\n", (peak_bytes() - before) / (MANY * (long)sizeof *x));
    return RQ_OK;
}

static rq_status launch(const char *name, bool races, int *x)
{
    const rq_range range = rq_range1(ITERATIONS);
    rq_range square = rq_range2(10, 10);
    square.begin[0] = -5;
    const rq_launch_args blocks = rq_blocks(BLOCKS, THREADS);
    rq_launch_args cooperative = blocks;
    cooperative.cooperative = true;

#define KERNEL(kernel, ...)                         \
    if (strcmp(name, #kernel) == 0) {               \
        return kernel##_launch(queue, __VA_ARGS__); \
    }
#define LOOP(kernel) KERNEL(kernel, range, races, x)
#define BLOCK(kernel) KERNEL(kernel, blocks, races, x, THREADS)
    // clang-format off
    LOOP(histogram) LOOP(neighbour) LOOP(half_atomic) LOOP(same_value) LOOP(same_value_in_the_end) LOOP(test_and_set)
    LOOP(bytes) LOOP(helper) LOOP(any_wins) LOOP(structs) LOOP(members) LOOP(bit_fields) LOOP(copies) LOOP(fills)
    LOOP(strings) LOOP(exponents) LOOP(exact_sums)
    BLOCK(between_blocks) BLOCK(in_place) BLOCK(no_wait) BLOCK(all_read) BLOCK(strided) BLOCK(host_only)
    LOOP(no_acquire) LOOP(no_release) LOOP(two_locks) LOOP(after_unlock)
    BLOCK(threads_lock) BLOCK(last_block) BLOCK(all_fence)
    KERNEL(collectives, blocks, races, x)
    KERNEL(ready_flags, cooperative, races, x, 1)
    KERNEL(read_sum, range, races ? x + 7 : x + 8, x, 8)
    KERNEL(beside_sum, range, races, x, x, 8)
    KERNEL(outside_sum, range, races ? 8 : 7, x, 8)
    KERNEL(shift, range, races ? x + 1 : x, x)
    KERNEL(corner, square, races, x)
    KERNEL(hooks, rq_range1(1000), (tally){.slots = x, .races = races})
    KERNEL(grid_barrier, cooperative, races, x, 1)
            // clang-format on
            return strcmp(name, "far_apart") == 0
        ? launch_far_apart(races)
        : rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "no kernel %s", name);
}

int main(int argc, char **argv)
{
    RQ_CHECK(rq_runner_create(NULL, &runner));
    RQ_CHECK(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    int *x = zeros(ITEMS), first = 0;
    RQ_CHECK(launch(argc > 1 ? argv[1] : "", argc > 2, x));
    RQ_CHECK(rq_copy(queue, &first, x, sizeof first));
    printf("%d\n", first);
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}
