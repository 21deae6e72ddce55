/* What pool.c and pool_idle.c share. All that a loop's temporary needs is inline. */
#ifndef RUNQ_CORE_POOL_PARTS_H
#define RUNQ_CORE_POOL_PARTS_H

#include "pool.h"
#include "support/errors.h"

#define POOL_ALIGNMENT ((size_t)256)
#define LARGEST_ALLOCATION (SIZE_MAX / 4)

/* Has the plugin allocate `capacity` bytes, or just `bytes` if memory is short, and records them as in use. */
rq_status pool_add(struct pool *pool, rq_memory_kind kind, size_t bytes, size_t capacity, void **out, rq_error *error);

/* The slow half of find_allocation. */
struct allocation *pool_search(const struct pool *pool, const void *pointer);

/* Takes an allocation that is not idle out of the tree. Needs the lock. */
void pool_forget(struct pool *pool, const struct allocation *allocation);

/* Frees one that is not in the tree, and its record. Call it without the lock. */
void pool_return_to_plugin(const struct pool *pool, struct allocation *allocation);

/* Eight sizes to each doubling, so that near sizes share allocations and at most an eighth is wasted. */
static inline size_t size_class(size_t bytes)
{
    const int bits = 64 - __builtin_clzll((bytes - 1) | (8 * POOL_ALIGNMENT));
    const size_t step = (size_t)1 << (bits - 4);
    return (bytes + step - 1) & ~(step - 1);
}

static inline struct allocation_list *bucket_of(struct pool *pool, rq_memory_kind kind, size_t capacity)
{
    const uint64_t hash = (size_class(capacity) + (size_t)kind) * UINT64_C(0x9e3779b97f4a7c15);
    return &pool->buckets[(hash >> 56) % POOL_BUCKETS];
}

static inline rq_status check_request(rq_memory_kind kind, size_t bytes, rq_error *error)
{
    if (kind != RQ_MEMORY_DEVICE && kind != RQ_MEMORY_PINNED && kind != RQ_MEMORY_UNIFIED) {
        return invalid_argument(error, "cannot allocate memory of kind %d: use RQ_MEMORY_DEVICE, _PINNED or _UNIFIED",
                                (int)kind);
    }
    if (bytes > LARGEST_ALLOCATION) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                       "cannot allocate %zu bytes, which is more than any machine has: was the size negative?", bytes);
    }
    return RQ_OK;
}

/* The allocation around an address, or NULL. Needs the lock. */
static inline struct allocation *find_allocation(const struct pool *pool, const void *pointer)
{
    if (pool->last_taken && pool->last_taken->start == pointer) {
        return pool->last_taken;
    }
    return pool_search(pool, pointer);
}

/* The allocation that the user may free by this pointer, or NULL and why not. Needs the lock. */
static inline struct allocation *find_to_free(const struct pool *pool, void *pointer, rq_error *error)
{
    struct allocation *allocation = find_allocation(pool, pointer);
    if (!allocation) {
        rq_describe(error, "cannot free %p: this runner did not allocate it, or it was already freed", pointer);
    } else if (allocation->state != ALLOCATION_IN_USE) {
        rq_describe(error, "cannot free %p: it was already freed", pointer);
    } else if (allocation->start != pointer) {
        rq_describe(error, "cannot free %p: it is inside the allocation at %p, not its start", pointer,
                    (void *)allocation->start);
    } else {
        return allocation;
    }
    return NULL;
}

/* Needs the lock. */
static inline void hold_for_graphs(struct allocation *allocation, uint64_t strand)
{
    allocation->state = ALLOCATION_HELD;
    allocation->last_use.strand = strand;
}

#endif
