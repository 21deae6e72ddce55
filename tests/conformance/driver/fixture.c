/* The runner and queue of each test, and the other things that it borrows until it ends. */
#include "driver.h"

#include <pthread.h>
#include <string.h>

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
