/* A process that runs rows on one runner, and what those rows ask of it. */
#include "harness.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#define MAX_ALLOCATIONS 16

typedef struct allocation {
    void *memory;
    bool is_on_host;
} allocation;

static struct {
    int output; /* The pipe to the first process, or -1 outside a worker. */
    rq_runner *runner;
    allocation allocations[MAX_ALLOCATIONS]; /* Of the present row. */
    int allocation_count;
    uint64_t bytes_left; /* That the present row may still allocate. */
} worker = {.output = -1};

void bench_send(bench_result *result)
{
    _Static_assert(sizeof *result <= 4096, "a pipe must take a result in one piece");
    if (worker.runner) {
        snprintf(result->backend, sizeof result->backend, "%s", rq_runner_backend(worker.runner));
        result->device = *rq_runner_device(worker.runner);
    }
    if (write(worker.output, result, sizeof *result) != sizeof *result) {
        _exit(EXIT_FAILURE);
    }
}

__attribute__((noreturn, format(printf, 2, 0))) static void give_up(bench_outcome outcome, const char *format,
                                                                    va_list arguments)
{
    bench_result result = {.outcome = outcome};
    vsnprintf(result.message, sizeof result.message, format, arguments);
    if (worker.output < 0) {
        fprintf(stderr, "runq-bench: %s\n", result.message);
        _exit(EXIT_FAILURE);
    }
    bench_send(&result);
    _exit(EXIT_SUCCESS);
}

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    give_up(BENCH_FAILED, format, arguments);
}

void bench_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    give_up(BENCH_SKIPPED, format, arguments);
}

void bench_require(rq_status status)
{
    if (status != RQ_OK) {
        bench_fail("%s", rq_last_error());
    }
}

static allocation *reserve(size_t bytes)
{
    if (bytes > worker.bytes_left) {
        bench_skip("it needs more than half of the free memory");
    }
    if (worker.allocation_count == MAX_ALLOCATIONS) {
        bench_fail("a row may allocate only %d times", MAX_ALLOCATIONS);
    }
    worker.bytes_left -= bytes;
    return &worker.allocations[worker.allocation_count++];
}

void *bench_alloc(const bench_trial *trial, size_t bytes)
{
    allocation *next = reserve(bytes);
    *next = (allocation){.memory = rq_alloc(trial->runner, RQ_MEMORY_DEVICE, bytes)};
    bench_require(next->memory ? RQ_OK : rq_last_status());
    return next->memory;
}

void *bench_alloc_on_host(size_t bytes)
{
    allocation *next = reserve(bytes);
    *next = (allocation){.memory = calloc(1, bytes), .is_on_host = true};
    if (!next->memory) {
        bench_fail("out of memory");
    }
    return next->memory;
}

static void free_allocations(void)
{
    while (worker.allocation_count > 0) {
        const allocation last = worker.allocations[--worker.allocation_count];
        if (last.is_on_host) {
            free(last.memory);
        } else {
            rq_free(worker.runner, last.memory);
        }
    }
}

/* The lower of `bytes` and the number in a file. A missing file, or "max", is no limit. */
static uint64_t limit_by_file(uint64_t bytes, const char *path)
{
    char line[32] = "";
    FILE *file = fopen(path, "r");
    if (file) {
        const uint64_t limit = fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : 0;
        bytes = limit > 0 && limit < bytes ? limit : bytes;
        fclose(file);
    }
    return bytes;
}

/* On the host an allocation always succeeds, and using too much gets the process, or another, killed. */
static uint64_t spare_memory(bench_place place)
{
    rq_memory_usage usage;
    bench_require(rq_runner_memory(worker.runner, &usage));
    if (place == BENCH_HOST) {
        usage.free = limit_by_file(usage.free, "/sys/fs/cgroup/memory.max");
        usage.free = limit_by_file(usage.free, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
    }
    return usage.free / 2;
}

static void open_runner(const bench_entry *entry)
{
    char threads[16];
    snprintf(threads, sizeof threads, "%d", (int)entry->row.threads);
    if (entry->row.threads > 0 && setenv("RUNQ_THREADS", threads, 1) != 0) {
        bench_fail("cannot set RUNQ_THREADS: %s", strerror(errno));
    }
    rq_runner *runner = NULL;
    bench_require(rq_runner_create(entry->backend[0] ? entry->backend : NULL, &runner));
    if (entry->row.place == BENCH_GPU && strcmp(rq_runner_backend(runner), "host") == 0) {
        bench_skip("the settings choose no GPU; `runq info` says why");
    }
    worker.runner = runner;
}

void bench_work_through(const bench_entry *entries, size_t count, bool quick, int output)
{
    worker.output = output;
    open_runner(entries);
    bench_open_modules(rq_runner_backend(worker.runner), rq_runner_device(worker.runner)->index);
    rq_queue *queue = NULL;
    bench_require(rq_queue_create(worker.runner, RQ_PRIORITY_DEFAULT, &queue));

    for (size_t k = 0; k < count; k++) {
        const bench_row *row = &entries[k].row;
        bench_trial trial = {row, row->size, quick, worker.runner, queue};
        worker.bytes_left = spare_memory(row->place);
        row->run(&trial);
        free_allocations();
    }
    rq_queue_destroy(queue);
    rq_runner_destroy(worker.runner);
}
