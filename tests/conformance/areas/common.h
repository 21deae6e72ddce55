/* What the areas share beyond conformance.h: a few kernels, and checks of what they write. */
#ifndef RUNQ_CONFORMANCE_COMMON_H
#define RUNQ_CONFORMANCE_COMMON_H

#include "conformance.h"

#include "common.rq.h"

#include <inttypes.h>
#include <string.h>

/* The kinds of memory that can be allocated. */
#define FOR_EACH_KIND(kind) for (rq_memory_kind kind = RQ_MEMORY_DEVICE; kind <= RQ_MEMORY_UNIFIED; kind++)

/* A size at which GPUs and thread pools use all their means. It is odd, so the last block is never full. */
static inline rq_index large_size(void)
{
    return quick ? 70001 : 3000017;
}

/* 0 + 1 + ... + (n - 1). */
static inline int64_t triangle(rq_index n)
{
    return n % 2 ? (n - 1) / 2 * n : n / 2 * (n - 1);
}

/* Keeps a queue busy for a millisecond or so, which lets a command that fails to wait for it overtake. */
static inline void delay(rq_queue *busy)
{
    assert_ok(spin_launch(busy, rq_range1(1), quick ? 20000 : 100000, NULL));
}

/* Fails unless x[i] is first + step * i throughout. The host must be able to read x. */
#define assert_line(x, n, first, step) check_line(x, n, first, step, __FILE__, __LINE__)
static inline void check_line(const int64_t *x, rq_index n, int64_t first, int64_t step, const char *file, int line)
{
    for (rq_index i = 0; i < n; i++) {
        if (x[i] != first + step * i) {
            fail_at(file, line, "item %" PRId64 " of %" PRId64 " is %" PRId64 ", not %" PRId64, i, n, x[i],
                    first + step * i);
        }
    }
}

/* Fails unless the queue can still run a reduction. */
static inline void assert_usable(rq_queue *used)
{
    int64_t total = -1;
    assert_ok(add_indices_launch(used, rq_range1(1000), 1, &total));
    assert_int_equal(total, 500500);
}

/* Fails unless an allocation was refused with that status. */
#define assert_no_memory(call, status) assert_fails((call) ? RQ_OK : rq_last_status(), status)

/* Makes the last error one that no call under test leaves, and returns its message. */
static inline const char *plant_error(void)
{
    rq_runner *unused = NULL;
    assert_int_not_equal(rq_runner_create("planted", &unused), RQ_OK);
    return text("%s", rq_last_error());
}

static inline rq_kernel_plan plan_of(const rq_kernel *kernel, rq_launch_args args)
{
    rq_kernel_plan plan;
    assert_ok(rq_plan_blocks(runner, kernel, args, &plan));
    return plan;
}

/* A grid whose blocks have that many threads, or as many as the kernel can. */
static inline rq_launch_args grid_for(const rq_kernel *kernel, int32_t blocks, int32_t threads)
{
    const int32_t limit = plan_of(kernel, rq_blocks(1, 1)).max_threads_per_block;
    return rq_blocks(blocks, threads < limit ? threads : limit);
}

static inline rq_index threads_in(rq_launch_args grid)
{
    return (rq_index)grid.blocks_per_grid * grid.threads_per_block;
}

/* Block sizes on both sides of each wave width. */
static const int32_t block_sizes[] = {1, 2, 31, 32, 33, 63, 64, 65, 180, 256, 1023, 1024};
#define FOR_EACH_BLOCK_SIZE(size) \
    for (const int32_t *size = block_sizes; size < block_sizes + COUNT(block_sizes); size++)

/* Fails unless the n values are those from `first` on, in some order. */
static inline void assert_permutation(const double *values, rq_index n, rq_index first, const char *what)
{
    bool *seen = host_array(bool, n);
    for (rq_index i = 0; i < n; i++) {
        const double place = values[i] - (double)first;
        expect(place >= 0 && place < (double)n && !seen[(rq_index)place], "%s gave %g out of turn", what, values[i]);
        seen[(rq_index)place] = true;
    }
}

static inline rq_memory_usage memory_usage(void)
{
    rq_memory_usage usage;
    assert_ok(rq_runner_memory(runner, &usage));
    return usage;
}

#endif
