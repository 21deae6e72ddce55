#include "pool.h"

#include "support/errors.h"

#include <search.h>

#define ALIGNMENT ((size_t)256)
#define LARGEST_ALLOCATION (SIZE_MAX / 4)

/* In a guarded pool, how many later allocations of a size are freed before one that work may still use is given out. */
#define GUARDED_DELAY 2

/* Eight sizes to each doubling, so that near sizes share allocations and at most an eighth is wasted. */
static size_t size_class(size_t bytes)
{
    const int bits = 64 - __builtin_clzll((bytes - 1) | (8 * ALIGNMENT));
    const size_t step = (size_t)1 << (bits - 4);
    return (bytes + step - 1) & ~(step - 1);
}

static size_t capacity_for(const struct pool *pool, size_t bytes)
{
    return pool->exact_sizes ? pool_usable_bytes(bytes) : size_class(pool_usable_bytes(bytes));
}

static struct allocation_list *bucket_of(struct pool *pool, rq_memory_kind kind, size_t capacity)
{
    const uint64_t hash = (size_class(capacity) + (size_t)kind) * UINT64_C(0x9e3779b97f4a7c15);
    return &pool->buckets[(hash >> 56) % POOL_BUCKETS];
}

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

RARE static struct allocation *search_tree(const struct pool *pool, const void *pointer)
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

static struct allocation *find_allocation(const struct pool *pool, const void *pointer)
{
    if (pool->last_taken && pool->last_taken->start == pointer) {
        return pool->last_taken;
    }
    return search_tree(pool, pointer);
}

static void forget_allocation(struct pool *pool, const struct allocation *allocation)
{
    tdelete(allocation, &pool->allocations, compare_allocations);
    pool->last_taken = NULL;
}

static void note_idle_bytes(struct pool *pool, size_t bytes)
{
    pool->idle_bytes = bytes;
    atomic_store_explicit(&pool->over_limit, bytes > pool->limit, memory_order_relaxed);
}

static inline void make_idle(struct pool *pool, struct allocation *allocation, uint64_t strand)
{
    const uint64_t tick = atomic_load_explicit(&pool->strands->tick, memory_order_relaxed) + 1;
    atomic_store_explicit(&pool->strands->tick, tick, memory_order_release);
    allocation->state = ALLOCATION_IDLE;
    allocation->last_use = (struct mark){strand, tick};
    TAILQ_INSERT_HEAD(allocation->bucket, allocation, by_size);
    TAILQ_INSERT_TAIL(&pool->idle, allocation, by_age);
    pool->allocated_bytes -= allocation->size;
    note_idle_bytes(pool, pool->idle_bytes + allocation->capacity);
}

static inline void end_idleness(struct pool *pool, struct allocation *allocation)
{
    TAILQ_REMOVE(allocation->bucket, allocation, by_size);
    TAILQ_REMOVE(&pool->idle, allocation, by_age);
    allocation->state = ALLOCATION_IN_USE;
    note_idle_bytes(pool, pool->idle_bytes - allocation->capacity);
}

static void return_to_plugin(const struct pool *pool, struct allocation *allocation)
{
    pool->device->runtime->deallocate(pool->device->handle, allocation->kind, allocation->start, allocation->capacity);
    free(allocation);
}

/*
 * Frees the oldest idle allocations until `keep` bytes are left, passing over those that a command may still use,
 * unless they are no newer than the tick `settled`. Returns the last use of the oldest one passed over, if too much is
 * left.
 */
static struct mark evict_idle(struct pool *pool, size_t keep, uint64_t settled)
{
    struct mark busy = {0};
    struct allocation *leaving = NULL;
    brief_lock_acquire(&pool->strands->lock);
    for (struct allocation *allocation = TAILQ_FIRST(&pool->idle), *newer = NULL; allocation && pool->idle_bytes > keep;
         allocation = newer) {
        newer = TAILQ_NEXT(allocation, by_age);
        if (allocation->last_use.tick <= settled || strands_have_passed(pool->strands, allocation->last_use, NULL)) {
            end_idleness(pool, allocation);
            forget_allocation(pool, allocation);
            allocation->next_leaving = leaving;
            leaving = allocation;
        } else if (!busy.strand) {
            busy = allocation->last_use;
        }
    }
    busy = pool->idle_bytes > keep ? busy : (struct mark){0};
    brief_lock_release(&pool->strands->lock);

    for (struct allocation *next = NULL; leaving; leaving = next) {
        next = leaving->next_leaving;
        return_to_plugin(pool, leaving);
    }
    return busy;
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
        forget_allocation(pool, allocation);
        return_to_plugin(pool, allocation);
    }
}

static rq_status check_request(rq_memory_kind kind, size_t bytes, rq_error *error)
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

static rq_status add_allocation(struct pool *pool, rq_memory_kind kind, size_t bytes, size_t capacity, void **out,
                                rq_error *error)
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
        return_to_plugin(pool, allocation);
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
    return add_allocation(pool, kind, bytes, pool_usable_bytes(bytes), out, error);
}

/* Needs the lock. */
static inline void *hand_out(struct pool *pool, struct allocation *allocation, size_t bytes)
{
    end_idleness(pool, allocation);
    allocation->size = bytes;
    pool->allocated_bytes += bytes;
    pool->last_taken = allocation;
    return allocation->start;
}

static bool fits(const struct pool *pool, const struct allocation *idle, rq_memory_kind kind, size_t bytes)
{
    return idle->kind == kind && idle->capacity >= bytes && idle->capacity <= capacity_for(pool, bytes);
}

/* If allocations fit but none is ready, `busy` gets the last use of the oldest. Needs the lock. */
static void *take_idle(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes,
                       struct mark *busy)
{
    for (struct allocation *allocation = TAILQ_FIRST(bucket_of(pool, kind, capacity_for(pool, bytes))); allocation;
         allocation = TAILQ_NEXT(allocation, by_size)) {
        if (!fits(pool, allocation, kind, bytes)) {
            continue;
        }
        if (strands_have_passed(pool->strands, allocation->last_use, user)) {
            return hand_out(pool, allocation, bytes);
        }
        *busy = allocation->last_use;
    }
    return NULL;
}

/* Is called with the lock, and releases it. */
RARE static rq_status search_or_add(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes,
                                    void **out, rq_error *error)
{
    struct mark busy = {0};
    *out = take_idle(pool, user, kind, bytes, &busy);
    brief_lock_release(&pool->strands->lock);
    if (!*out && busy.strand) {
        strands_poll(pool->strands, busy);
        brief_lock_acquire(&pool->strands->lock);
        *out = take_idle(pool, user, kind, bytes, &busy);
        brief_lock_release(&pool->strands->lock);
    }
    return *out ? RQ_OK : add_allocation(pool, kind, bytes, capacity_for(pool, bytes), out, error);
}

/* Tells the plugin which bytes are in use after a strand's work so far. A strand that is gone has finished it. */
static void limit_in_order(struct pool *pool, uint64_t number, const struct allocation *allocation, size_t usable)
{
    const IRunnerRuntime *runtime = pool->device->runtime;
    struct strand *strand = strands_borrow(pool->strands, number);
    if (!strand) {
        runtime->limit_memory(NULL, allocation->start, usable, allocation->capacity);
        return;
    }
    call_lock_acquire(&strand->stream.lock);
    runtime->limit_memory(strand->stream.handle, allocation->start, usable, allocation->capacity);
    call_lock_release(&strand->stream.lock);
    strands_give_back(pool->strands, strand);
}

/* The oldest that fits and is ready, if no work uses it any more or it has waited its turn. Needs the lock. */
static struct allocation *find_stale(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes)
{
    struct allocation *found = NULL;
    size_t newer = 0;
    for (struct allocation *allocation = TAILQ_FIRST(bucket_of(pool, kind, capacity_for(pool, bytes))); allocation;
         allocation = TAILQ_NEXT(allocation, by_size)) {
        if (fits(pool, allocation, kind, bytes) &&
            strands_have_passed(pool->strands, allocation->last_use, newer++ < GUARDED_DELAY ? NULL : user)) {
            found = allocation;
        }
    }
    return found;
}

/* Where it can, it trades an idle allocation for a new one, and leaves the old address to the plugin's quarantine. */
RARE static rq_status take_guarded(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes,
                                   void **out, rq_error *error)
{
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *stale = find_stale(pool, user, kind, bytes);
    const bool leaves = stale && strands_have_passed(pool->strands, stale->last_use, NULL);
    if (leaves) {
        end_idleness(pool, stale);
        forget_allocation(pool, stale);
    } else if (stale) {
        *out = hand_out(pool, stale, bytes);
    }
    brief_lock_release(&pool->strands->lock);
    if (leaves) {
        return_to_plugin(pool, stale);
    }
    if (leaves || !stale) {
        RQ_TRY(add_allocation(pool, kind, bytes, capacity_for(pool, bytes), out, error));
    }

    brief_lock_acquire(&pool->strands->lock);
    const struct allocation *taken = find_allocation(pool, *out);
    brief_lock_release(&pool->strands->lock);
    limit_in_order(pool, stale && !leaves ? user->number : 0, taken, pool_usable_bytes(bytes));
    return RQ_OK;
}

/* Whether a search would end at once at this allocation, as it does for a loop's temporary. Needs the lock. */
static bool is_asked_for_again(const struct allocation *last, const struct strand *user, rq_memory_kind kind,
                               size_t bytes)
{
    return last && last == TAILQ_FIRST(last->bucket) && last->size == bytes && last->kind == kind && user &&
           last->last_use.strand == user->number;
}

rq_status pool_take(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes, void **out,
                    rq_error *error)
{
    RQ_TRY(check_request(kind, bytes, error));
    if (pool->is_guarded) {
        return take_guarded(pool, user, kind, bytes, out, error);
    }
    brief_lock_acquire(&pool->strands->lock);
    if (!is_asked_for_again(pool->last_taken, user, kind, bytes)) {
        return search_or_add(pool, user, kind, bytes, out, error);
    }
    *out = hand_out(pool, pool->last_taken, bytes);
    brief_lock_release(&pool->strands->lock);
    return RQ_OK;
}

/* The allocation that the user may free by this pointer, or NULL and why not. Needs the lock. */
static struct allocation *find_to_free(const struct pool *pool, void *pointer, rq_error *error)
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
static void hold_for_graphs(struct allocation *allocation, uint64_t strand)
{
    allocation->state = ALLOCATION_HELD;
    allocation->last_use.strand = strand;
}

rq_status pool_free(struct pool *pool, void *pointer, rq_error *error)
{
    strands_settle(pool->strands);
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *allocation = find_to_free(pool, pointer, error);
    const bool leaves = allocation && allocation->keepers == 0;
    if (leaves) {
        forget_allocation(pool, allocation);
        pool->allocated_bytes -= allocation->size;
    } else if (allocation) {
        hold_for_graphs(allocation, 0);
    }
    brief_lock_release(&pool->strands->lock);
    if (!allocation) {
        return RQ_ERROR_INVALID_ARGUMENT;
    }
    if (leaves) {
        return_to_plugin(pool, allocation);
    }
    pool_shed(pool);
    return RQ_OK;
}

/* Comes before make_idle, since the allocation's next user may be another thread. Lets go of the lock meanwhile. */
RARE static void forbid_use(struct pool *pool, struct allocation *allocation, uint64_t strand)
{
    hold_for_graphs(allocation, strand); /* So that it cannot be freed again. */
    brief_lock_release(&pool->strands->lock);
    limit_in_order(pool, strand, allocation, 0);
    brief_lock_acquire(&pool->strands->lock);
}

static inline void give_to_idle(struct pool *pool, struct allocation *allocation, uint64_t strand)
{
    if (pool->is_guarded) {
        forbid_use(pool, allocation, strand);
    }
    make_idle(pool, allocation, strand);
}

rq_status pool_give(struct pool *pool, uint64_t strand, void *pointer, rq_error *error)
{
    brief_lock_acquire(&pool->strands->lock);
    struct allocation *allocation = find_to_free(pool, pointer, error);
    if (allocation && allocation->keepers == 0) {
        give_to_idle(pool, allocation, strand);
    } else if (allocation) {
        hold_for_graphs(allocation, strand);
    }
    brief_lock_release(&pool->strands->lock);
    return allocation ? RQ_OK : RQ_ERROR_INVALID_ARGUMENT;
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

void pool_let_go(struct pool *pool, struct allocation *allocation)
{
    brief_lock_acquire(&pool->strands->lock);
    if (--allocation->keepers == 0 && allocation->state != ALLOCATION_IN_USE) {
        give_to_idle(pool, allocation, allocation->last_use.strand);
    }
    brief_lock_release(&pool->strands->lock);
}

void pool_reuse(struct pool *pool, struct allocation *allocation, size_t bytes)
{
    brief_lock_acquire(&pool->strands->lock);
    pool->allocated_bytes += bytes - allocation->size;
    allocation->size = bytes;
    allocation->state = ALLOCATION_IN_USE;
    brief_lock_release(&pool->strands->lock);
    if (pool->is_guarded) {
        limit_in_order(pool, 0, allocation, pool_usable_bytes(bytes));
    }
}

void pool_note_shared_scratch(struct pool *pool, struct allocation *allocation)
{
    brief_lock_acquire(&pool->strands->lock);
    allocation->state = ALLOCATION_SCRATCH;
    brief_lock_release(&pool->strands->lock);
}

void pool_set_limit(struct pool *pool, size_t bytes)
{
    brief_lock_acquire(&pool->strands->lock);
    pool->limit = bytes;
    note_idle_bytes(pool, pool->idle_bytes);
    brief_lock_release(&pool->strands->lock);
    pool_shed_without_waiting(pool);
}

void pool_shed(struct pool *pool)
{
    if (!atomic_load_explicit(&pool->over_limit, memory_order_relaxed)) {
        return;
    }
    brief_lock_acquire(&pool->strands->lock);
    const size_t limit = pool->limit;
    brief_lock_release(&pool->strands->lock);

    const struct mark busy = evict_idle(pool, limit, 0);
    if (busy.strand) {
        strands_poll(pool->strands, busy);
        evict_idle(pool, limit, 0);
    }
}

bool pool_trim(struct pool *pool)
{
    call_lock_acquire(&pool->trim_lock);
    brief_lock_acquire(&pool->strands->lock);
    const bool has_idle = pool->idle_bytes > 0;
    const uint64_t tick = pool->strands->tick;
    brief_lock_release(&pool->strands->lock);
    if (has_idle) {
        strands_settle(pool->strands);
        evict_idle(pool, 0, tick);
    }
    const bool was_trimmed = pool->was_trimmed |= has_idle;
    call_lock_release(&pool->trim_lock);
    return was_trimmed;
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
