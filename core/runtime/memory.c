/* Allocating and freeing memory, and asking about it. */
#include "capture.h"
#include "queue.h"
#include "span.h"

void *rq_alloc(rq_runner *runner, rq_memory_kind kind, size_t bytes)
{
    rq_error error;
    void *pointer = NULL;
    if (API_ENTER(runner, &error) == RQ_OK) {
        captures_collect();
        runner_report(runner, pool_allocate(&runner->pool, kind, bytes, &pointer, &error), &error);
    }
    return pointer;
}

void rq_free(rq_runner *runner, void *pointer)
{
    rq_error error;
    if (pointer && api_proceeds(API_ENTER(runner, &error)) && !runner_is_interrupted(runner)) {
        api_proceeds(runner_report(runner, pool_free(&runner->pool, pointer, &error), &error));
    }
}

/* The memory of the graph that the queue's commands go into, or NULL. Needs the stream's lock. */
static rq_status find_graph_memory(rq_queue *queue, struct graph_memory **out, rq_error *error)
{
    struct recording *recording = queue->recording;
    if (recording) {
        *out = &recording->memory;
        return RQ_OK;
    }
    uint64_t capture = 0;
    RQ_TRY(stream_find_capture(&queue->strand.stream, &capture, error));
    if (capture) {
        return capture_find_memory(queue, capture, out, error);
    }
    *out = NULL;
    return RQ_OK;
}

/* What rq_alloc_async or rq_alloc_scratch was asked for. It fits two registers. */
struct memory_request {
    size_t bytes;
    rq_memory_kind kind;
    bool for_library;
};

/* Tells whether the queue's commands go into a graph, and takes scratch of that graph's if any fits. */
static rq_status take_scratch(rq_queue *queue, struct memory_request request, bool *in_graph, void **out,
                              rq_error *error)
{
    struct graph_memory *memory = NULL;
    call_lock_acquire(&queue->strand.stream.lock);
    const rq_status status = find_graph_memory(queue, &memory, error);
    *in_graph = memory != NULL;
    if (memory && request.kind == RQ_MEMORY_DEVICE) {
        *out = graph_memory_take(memory, request.bytes, request.for_library);
    }
    call_lock_release(&queue->strand.stream.lock);
    return status;
}

/* After a failure the memory is back in the pool. */
static rq_status adopt_into_graph(rq_queue *queue, void *pointer, bool for_library, rq_error *error)
{
    struct graph_memory *memory = NULL;
    call_lock_acquire(&queue->strand.stream.lock);
    rq_status status = find_graph_memory(queue, &memory, error);
    if (memory) {
        status = graph_memory_adopt(memory, pointer, for_library, error);
    }
    call_lock_release(&queue->strand.stream.lock);
    if (status != RQ_OK) {
        pool_give(&queue->runner->pool, queue->strand.number, pointer, NULL);
    }
    return status;
}

/* For a queue that may feed a graph. */
RARE static rq_status allocate_for_graph(rq_queue *queue, struct memory_request request, void **out, rq_error *error)
{
    bool in_graph = false;
    void *pointer = NULL;
    RQ_TRY(take_scratch(queue, request, &in_graph, &pointer, error));
    if (!pointer) {
        const struct strand *user = in_graph ? NULL : &queue->strand; /* A graph may replay on any queue. */
        RQ_TRY(pool_take(&queue->runner->pool, user, request.kind, request.bytes, &pointer, error));
        if (in_graph && request.kind == RQ_MEMORY_DEVICE) {
            RQ_TRY(adopt_into_graph(queue, pointer, request.for_library, error));
        }
    }
    *out = pointer;
    return RQ_OK;
}

static inline rq_status allocate_in_order(rq_queue *queue, struct memory_request request, void **out, rq_error *error)
{
    captures_collect();
    if (queue_may_feed_graph(queue)) {
        return allocate_for_graph(queue, request, out, error);
    }
    return pool_take(&queue->runner->pool, &queue->strand, request.kind, request.bytes, out, error);
}

/* Allocates for the public function of that name. */
static void *allocate_for(const char *function, rq_queue *queue, struct memory_request request)
{
    rq_error error;
    void *pointer = NULL;
    if (api_enter(function, queue, "queue", &error) == RQ_OK) {
        runner_report(queue->runner, allocate_in_order(queue, request, &pointer, &error), &error);
    }
    return pointer;
}

void *rq_alloc_async(rq_queue *queue, rq_memory_kind kind, size_t bytes)
{
    return allocate_for(__func__, queue, (struct memory_request){bytes, kind, false});
}

void *rq_alloc_scratch(rq_queue *queue, size_t bytes)
{
    return allocate_for(__func__, queue, (struct memory_request){bytes, RQ_MEMORY_DEVICE, true});
}

static inline rq_status give_to_pool(rq_queue *queue, void *pointer, rq_error *error)
{
    RQ_TRY(pool_give(&queue->runner->pool, queue->strand.number, pointer, error));
    if (queue->strand.wants_fence) {
        strand_offer_fence(&queue->runner->strands, &queue->strand);
    }
    return RQ_OK;
}

/* For a queue that may feed a graph. If it turns out not to, the pool gets the memory. */
RARE static rq_status give_to_graph(rq_queue *queue, void *pointer, rq_error *error)
{
    struct graph_memory *memory = NULL;
    call_lock_acquire(&queue->strand.stream.lock);
    rq_status status = find_graph_memory(queue, &memory, error);
    if (memory) {
        status = graph_memory_give(memory, pointer, error);
    }
    call_lock_release(&queue->strand.stream.lock);
    if (status == RQ_OK && !memory) {
        return give_to_pool(queue, pointer, error);
    }
    return status;
}

static rq_status free_in_order(rq_queue *queue, void *pointer, rq_error *error)
{
    if (queue_may_feed_graph(queue)) {
        return give_to_graph(queue, pointer, error);
    }
    return give_to_pool(queue, pointer, error);
}

rq_status rq_free_async(rq_queue *queue, void *pointer)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    if (pointer) {
        RQ_TRY(runner_report(queue->runner, free_in_order(queue, pointer, &error), &error));
        pool_shed_without_waiting(&queue->runner->pool);
    }
    return RQ_OK;
}

rq_status rq_pool_set_limit(rq_runner *runner, size_t bytes)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    pool_set_limit(&runner->pool, bytes);
    return RQ_OK;
}

rq_status rq_pool_trim(rq_runner *runner)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(runner_refuse_if_interrupted(runner));
    const rq_status status = strands_barrier(&runner->strands, &error);
    captures_collect();
    pool_trim(&runner->pool);
    return runner_report(runner, status, &error);
}

static rq_status set_advice(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int place,
                            bool give, rq_error *error)
{
    if (advice != RQ_ADVICE_MOSTLY_READ && advice != RQ_ADVICE_PREFERRED_PLACE && advice != RQ_ADVICE_ACCESSED_BY) {
        return invalid_argument(
            error, "there is no advice %d: use RQ_ADVICE_MOSTLY_READ, _PREFERRED_PLACE or _ACCESSED_BY", (int)advice);
    }
    const struct device *device = runner->device;
    place = advice == RQ_ADVICE_MOSTLY_READ ? device->info.index : place;
    bool unified = false;
    RQ_TRY(span_check_unified(&runner->pool, pointer, bytes, place, &unified, error));
    return unified && device->runtime->advise
               ? device->runtime->advise(device->handle, pointer, bytes, advice, place, give, error)
               : RQ_OK;
}

rq_status rq_advise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int device)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    return runner_report(runner, set_advice(runner, pointer, bytes, advice, device, true, &error), &error);
}

rq_status rq_unadvise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int device)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    return runner_report(runner, set_advice(runner, pointer, bytes, advice, device, false, &error), &error);
}

rq_status rq_pointer_kind(rq_runner *runner, const void *pointer, rq_memory_kind *out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    *out = span_kind(&runner->pool, pointer, pool_locate(&runner->pool, pointer));
    return RQ_OK;
}

bool rq_result_is_queued(rq_runner *runner, const void *result)
{
    return API_REQUIRE(runner) == RQ_OK &&
           span_takes_queued_results(&runner->pool, result, pool_locate(&runner->pool, result));
}

rq_status rq_runner_memory(rq_runner *runner, rq_memory_usage *out)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    RQ_TRY(API_REQUIRE(out));
    const struct device *device = runner->device;
    rq_memory_usage usage = {.total = device->info.total_memory};
    captures_collect();
    pool_shed(&runner->pool);
    pool_measure(&runner->pool, &usage);
    if (device->runtime->free_memory) {
        RQ_TRY(runner_report(runner, device->runtime->free_memory(device->handle, &usage.free, &error), &error));
    } else if (usage.allocated + usage.pooled < usage.total) {
        usage.free = usage.total - usage.allocated - usage.pooled;
    }
    *out = usage;
    return RQ_OK;
}
