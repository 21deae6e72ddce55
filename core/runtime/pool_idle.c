/* A pool's idle allocations: when one may go to a new user, and when it goes back to the plugin. */
#include "pool_parts.h"

/* In a guarded pool, how many later allocations of a size are freed before one that work may still use is given out. */
#define GUARDED_DELAY 2

static size_t capacity_for(const struct pool *pool, size_t bytes)
{
    return pool->exact_sizes ? pool_usable_bytes(bytes) : size_class(pool_usable_bytes(bytes));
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
            pool_forget(pool, allocation);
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
        pool_return_to_plugin(pool, leaving);
    }
    return busy;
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
    return *out ? RQ_OK : pool_add(pool, kind, bytes, capacity_for(pool, bytes), out, error);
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
        pool_forget(pool, stale);
    } else if (stale) {
        *out = hand_out(pool, stale, bytes);
    }
    brief_lock_release(&pool->strands->lock);
    if (leaves) {
        pool_return_to_plugin(pool, stale);
    }
    if (leaves || !stale) {
        RQ_TRY(pool_add(pool, kind, bytes, capacity_for(pool, bytes), out, error));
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
