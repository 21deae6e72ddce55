/* The runner and queue of each test, and the other things that it borrows until it ends. */
#include "driver.h"

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *backend;
bool quick;
rq_runner *runner;
rq_queue *queue;
const rq_device_info *device;

/* One of its members is set. The runner frees its own memory. */
typedef struct loan {
    struct loan *next;
    void *memory;
    rq_queue *queue;
    rq_event *event;
    rq_graph *graph;
} loan;

static loan *loans;
static pthread_mutex_t loans_lock = PTHREAD_MUTEX_INITIALIZER;

static loan *new_loan(void)
{
    loan *entry = calloc(1, sizeof *entry);
    expect(entry, "out of memory");
    pthread_mutex_lock(&loans_lock);
    entry->next = loans;
    loans = entry;
    pthread_mutex_unlock(&loans_lock);
    return entry;
}

void set_up(void)
{
    assert_ok(rq_runner_create(backend, &runner));
    device = rq_runner_device(runner);
    queue = new_queue();
}

void tear_down(bool faulted)
{
    if (runner && !faulted) {
        assert_ok(rq_runner_barrier(runner));
    }
    while (loans) {
        loan *entry = loans;
        loans = entry->next;
        rq_graph_destroy(entry->graph);
        rq_event_destroy(entry->event);
        rq_queue_destroy(entry->queue);
        free(entry->memory);
        free(entry);
    }
    rq_runner_destroy(runner);
    runner = NULL;
    queue = NULL;
}

bool device_is_a_cpu(void)
{
    return device->wave_size == 1;
}

static void *allocate(rq_memory_kind kind, size_t bytes)
{
    const size_t size = bytes ? bytes : 1;
    if (kind == RQ_MEMORY_ORDINARY) {
        loan *entry = new_loan();
        entry->memory = calloc(1, size);
        expect(entry->memory, "out of memory for %zu bytes", size);
        return entry->memory;
    }
    void *memory = rq_alloc(runner, kind, size);
    expect(memory, "rq_alloc: %s", rq_last_error());
    return memory;
}

void *zeroed(rq_memory_kind kind, size_t bytes)
{
    void *memory = allocate(kind, bytes);
    if (kind == RQ_MEMORY_DEVICE) {
        assert_ok(rq_fill(queue, memory, 0, bytes));
    } else if (kind != RQ_MEMORY_ORDINARY) {
        memset(memory, 0, bytes);
    }
    return memory;
}

void *copy_to(rq_memory_kind kind, const void *from, size_t bytes)
{
    void *memory = allocate(kind, bytes);
    assert_ok(rq_copy(queue, memory, from, bytes));
    return memory;
}

rq_queue *new_queue(void)
{
    loan *entry = new_loan();
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &entry->queue));
    return entry->queue;
}

rq_event *new_event(void)
{
    loan *entry = new_loan();
    assert_ok(rq_event_create(runner, &entry->event));
    return entry->event;
}

rq_graph *end_graph(rq_queue *recording)
{
    loan *entry = new_loan();
    assert_ok(rq_graph_end(recording, &entry->graph));
    return entry->graph;
}

/* SplitMix64. */
uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

rq_index random_below(uint64_t *state, rq_index limit)
{
    return (rq_index)(next_random(state) % (uint64_t)limit);
}

typedef struct test_thread {
    pthread_t handle;
    pthread_barrier_t *start;
    void (*work)(int thread);
    int number;
} test_thread;

static void *run_thread(void *data)
{
    const test_thread *thread = data;
    pthread_barrier_wait(thread->start);
    thread->work(thread->number);
    return NULL;
}

void run_on_threads(int count, void (*work)(int thread))
{
    test_thread *threads = host_array(test_thread, count);
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, (unsigned)count), 0);
    for (int k = 0; k < count; k++) {
        threads[k] = (test_thread){.start = &start, .work = work, .number = k};
        assert_int_equal(pthread_create(&threads[k].handle, NULL, run_thread, &threads[k]), 0);
    }
    for (int k = 0; k < count; k++) {
        assert_int_equal(pthread_join(threads[k].handle, NULL), 0);
    }
    pthread_barrier_destroy(&start);
}

static struct {
    int descriptor, original, file;
} capture;

void begin_capture(int descriptor)
{
    fflush(NULL);
    capture.descriptor = descriptor;
    capture.original = dup(descriptor);
    capture.file = memfd_create("capture", 0);
    expect(capture.original >= 0 && capture.file >= 0 && dup2(capture.file, descriptor) >= 0, "cannot capture output");
}

const char *end_capture(void)
{
    fflush(NULL);
    expect(dup2(capture.original, capture.descriptor) >= 0, "cannot restore output");
    const off_t size = lseek(capture.file, 0, SEEK_END);
    char *captured = host_array(char, size + 1);
    expect(pread(capture.file, captured, (size_t)size, 0) == size, "cannot read the captured output");
    close(capture.original);
    close(capture.file);
    return captured;
}
