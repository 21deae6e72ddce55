/* Allocating and freeing memory, and asking about it. */
#include "queue.h"
#include "span.h"

void *rq_alloc(rq_runner *runner, rq_memory_kind kind, size_t bytes)
{
    rq_error error;
    void *pointer = NULL;
    if (API_ENTER(runner, &error) == RQ_OK) {
        runner_report(runner, pool_allocate(&runner->pool, kind, bytes, &pointer, &error), &error);
    }
    return pointer;
}

void rq_free(rq_runner *runner, void *pointer)
{
    rq_error error;
    if (pointer && api_proceeds(API_ENTER(runner, &error))) {
        api_proceeds(runner_report(runner, pool_free(&runner->pool, pointer, &error), &error));
    }
}

void *rq_alloc_async(rq_queue *queue, rq_memory_kind kind, size_t bytes)
{
    rq_error error;
    void *pointer = NULL;
    if (API_ENTER(queue, &error) == RQ_OK) {
        const struct strand *user = queue->recording ? NULL : &queue->strand; /* A graph may replay on any queue. */
        runner_report(queue->runner, pool_take(&queue->runner->pool, user, kind, bytes, &pointer, &error), &error);
    }
    return pointer;
}

static rq_status free_in_order(rq_queue *queue, void *pointer, rq_error *error)
{
    struct pool *pool = &queue->runner->pool;
    if (queue->recording) {
        call_lock_acquire(&queue->strand.stream.lock);
        struct recording *recording = queue->recording;
        const rq_status status = recording ? pool_hold(pool, pointer, &recording->held, error) : RQ_OK;
        call_lock_release(&queue->strand.stream.lock);
        if (recording) {
            return status;
        }
    }
    return pool_give(pool, queue->strand.number, pointer, error);
}

rq_status rq_free_async(rq_queue *queue, void *pointer)
{
    rq_error error;
    RQ_TRY(API_ENTER(queue, &error));
    return pointer ? runner_report(queue->runner, free_in_order(queue, pointer, &error), &error) : RQ_OK;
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
    const rq_status status = strands_barrier(&runner->strands, &error);
    pool_trim(&runner->pool);
    return runner_report(runner, status, &error);
}

static rq_status advise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int place, bool give,
                        rq_error *error)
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
    return runner_report(runner, advise(runner, pointer, bytes, advice, device, true, &error), &error);
}

rq_status rq_unadvise(rq_runner *runner, const void *pointer, size_t bytes, rq_advice advice, int device)
{
    rq_error error;
    RQ_TRY(API_ENTER(runner, &error));
    return runner_report(runner, advise(runner, pointer, bytes, advice, device, false, &error), &error);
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
