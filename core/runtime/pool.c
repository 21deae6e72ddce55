/* A pool's allocations by address, and their way from the plugin and back. */
#include "pool_parts.h"

#include <search.h>

/* Allocations that overlap compare equal, so a one-byte key finds the allocation around it. */
static int compare_allocations(const void *one, const void *other)
{
    const struct allocation *left = one, *right = other;
    const uintptr_t left_start = (uintptr_t)left->start, right_start = (uintptr_t)right->start;
    if (left_start < right_start) {
        return right_start - left_start >= left->capacity ? -1 : 0;
    }
    return left_start - right_start >= right->capacity;
}

RARE struct allocation *pool_search(const struct pool *pool, const void *pointer)
{
    const union {
        const void *given;
        char *start;
    } address = {pointer};
    struct allocation key;
    key.start = address.start;
    key.capacity = 1;
    struct allocation *const *node = tfind(&key, &pool->allocations, compare_allocations);
    return node ? *node : NULL;
}

void pool_forget(struct pool *pool, const struct allocation *allocation)
{
    tdelete(allocation, &pool->allocations, compare_allocations);
    pool->last_taken = NULL;
}

void pool_return_to_plugin(const struct pool *pool, struct allocation *allocation)
{
    pool->device->runtime->deallocate(pool->device->handle, allocation->kind, allocation->start, allocation->capacity);
    free(allocation);
}

void pool_create(struct pool *pool, const struct device *device, struct strands *strands)
{
    pool->device = device;
    pool->strands = strands;
    pool->exact_sizes = device->runtime->flags & RQ_RUNTIME_EXACT_SIZES;
    pool->is_guarded = device->runtime->limit_memory != NULL;
    pool->limit = device->info.total_memory / 4 / (uint64_t)device_sharing_ranks(device);
    TAILQ_INIT(&pool->idle);
    for (size_t k = 0; k < POOL_BUCKETS; k++) {
        TAILQ_INIT(&pool->buckets[k]);
    }
}

void pool_destroy(struct pool *pool)
{
    while (pool->allocations) {
        struct allocation *allocation = *(struct allocation **)pool->allocations;
        pool_forget(pool, allocation);
        pool_return_to_plugin(pool, allocation);
    }
}

/* When memory runs out, gives up the idle allocations and the rounding. */
static rq_status ask_plugin(struct pool *pool, struct allocation *allocation, rq_error *error)
{
    const struct device *device = pool->device;
    const size_t least = pool_usable_bytes(allocation->size);
    void *start = NULL;
    rq_status status = device->runtime->allocate(device->handle, allocation->kind, allocation->capacity, &start, error);
    if (status == RQ_ERROR_OUT_OF_MEMORY && (pool_trim(pool) || allocation->capacity > least)) {
        allocation->capacity = least;
        status = device->runtime->allocate(device->handle, allocation->kind, allocation->capacity, &start, error);
    }
    allocation->start = start;
    if (status == RQ_OK && !start) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes: the plugin gave NULL", least);
    }
    return status;
}

rq_status pool_add(struct pool *pool, rq_memory_kind kind, size_t bytes, size_t capacity, void **out, rq_error *error)
{
    pool_shed(pool);
    struct allocation *allocation = malloc(sizeof *allocation);
    if (!allocation) {
        return out_of_memory(error, "an allocation's record");
    }
    *allocation = (struct allocation){.size = bytes, .capacity = capacity, .kind = kind};
    const rq_status status = ask_plugin(pool, allocation, error);
    if (status != RQ_OK) {
        free(allocation);
        return status;
    }
    void *start = allocation->start;
    allocation->bucket = bucket_of(pool, kind, allocation->capacity);
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *const *node = tsearch(allocation, &pool->allocations, compare_allocations);
    const bool added = node && *node == allocation;
    pool->allocated_bytes += added ? bytes : 0;
    brief_lock_release(&pool->strands->lock);
    if (!added) {
        pool_return_to_plugin(pool, allocation);
        return node ? invalid_argument(error, "the device gave out %p again: only runq may free what runq allocated",
                                       start)
                    : out_of_memory(error, "an allocation's record");
    }
    *out = start;
    return RQ_OK;
}

rq_status pool_allocate(struct pool *pool, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    RQ_TRY(check_request(kind, bytes, error));
    return pool_add(pool, kind, bytes, pool_usable_bytes(bytes), out, error);
}

rq_status pool_free(struct pool *pool, void *pointer, rq_error *error)
{
    strands_settle(pool->strands);
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *allocation = find_to_free(pool, pointer, error);
    const bool leaves = allocation && allocation->keepers == 0;
    if (leaves) {
        pool_forget(pool, allocation);
        pool->allocated_bytes -= allocation->size;
    } else if (allocation) {
        hold_for_graphs(allocation, 0);
    }
    brief_lock_release(&pool->strands->lock);
    if (!allocation) {
        return RQ_ERROR_INVALID_ARGUMENT;
    }
    if (leaves) {
        pool_return_to_plugin(pool, allocation);
    }
    pool_shed(pool);
    return RQ_OK;
}

rq_status pool_keep(struct pool *pool, void *pointer, struct allocation **out, rq_error *error)
{
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *allocation = find_to_free(pool, pointer, error);
    if (allocation) {
        allocation->keepers++;
        *out = allocation;
    }
    brief_lock_release(&pool->strands->lock);
    return allocation ? RQ_OK : RQ_ERROR_INVALID_ARGUMENT;
}

void pool_note_shared_scratch(struct pool *pool, struct allocation *allocation)
{
    brief_lock_acquire(&pool->strands->lock);
    allocation->state = ALLOCATION_SCRATCH;
    brief_lock_release(&pool->strands->lock);
}

struct place pool_locate(struct pool *pool, const void *pointer)
{
    struct place place = {0};
    brief_lock_acquire(&pool->strands->lock);
    const struct allocation *allocation = find_allocation(pool, pointer);
    if (allocation) {
        place = (struct place){true, allocation->state == ALLOCATION_IDLE || allocation->state == ALLOCATION_SCRATCH,
                               allocation->kind, allocation->size, (size_t)((const char *)pointer - allocation->start)};
    }
    brief_lock_release(&pool->strands->lock);
    return place;
}

void pool_measure(struct pool *pool, rq_memory_usage *usage)
{
    brief_lock_acquire(&pool->strands->lock);
    usage->allocated = pool->allocated_bytes;
    usage->pooled = pool->idle_bytes;
    brief_lock_release(&pool->strands->lock);
}
