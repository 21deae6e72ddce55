#include "pool.h"

#include "errors.h"

#include <search.h>

#define ALIGNMENT ((size_t)256)
#define LARGEST_BLOCK (SIZE_MAX / 4)

/* Eight sizes to each doubling, so that near sizes share blocks and at most an eighth is wasted. */
static size_t size_class(size_t bytes)
{
    const int bits = 64 - __builtin_clzll((bytes - 1) | (8 * ALIGNMENT));
    const size_t step = (size_t)1 << (bits - 4);
    return (bytes + step - 1) & ~(step - 1);
}

static size_t capacity_for(const struct pool *pool, size_t bytes)
{
    bytes += bytes == 0;
    return pool->device->runtime->flags & RQ_RUNTIME_EXACT_SIZES ? bytes : size_class(bytes);
}

static struct block_list *bucket_of(struct pool *pool, rq_memory_kind kind, size_t capacity)
{
    const uint64_t hash = (size_class(capacity) + (size_t)kind) * UINT64_C(0x9e3779b97f4a7c15);
    return &pool->buckets[(hash >> 56) % POOL_BUCKETS];
}

/* Blocks that overlap compare equal, so a one-byte key finds the block around it. */
static int compare_blocks(const void *one, const void *other)
{
    const struct block *left = one, *right = other;
    const uintptr_t left_start = (uintptr_t)left->start, right_start = (uintptr_t)right->start;
    if (left_start < right_start) {
        return right_start - left_start >= left->capacity ? -1 : 0;
    }
    return left_start - right_start >= right->capacity;
}

static struct block *find(const struct pool *pool, const void *pointer)
{
    const union {
        const void *given;
        char *start;
    } address = {pointer};
    struct block key;
    key.start = address.start;
    key.capacity = 1;
    struct block *const *node = tfind(&key, &pool->blocks, compare_blocks);
    return node ? *node : NULL;
}

static void note_idle_bytes(struct pool *pool, size_t bytes)
{
    pool->idle_bytes = bytes;
    atomic_store_explicit(&pool->over_limit, bytes > pool->limit, memory_order_relaxed);
}

static void make_idle(struct pool *pool, struct block *block, uint64_t lane)
{
    const uint64_t tick = atomic_load_explicit(&pool->lanes->tick, memory_order_relaxed) + 1;
    atomic_store_explicit(&pool->lanes->tick, tick, memory_order_release);
    struct block_list *bucket = bucket_of(pool, block->kind, block->capacity);
    block->state = BLOCK_IDLE;
    block->last_use = (struct mark){lane, tick};
    TAILQ_INSERT_HEAD(bucket, block, by_size);
    TAILQ_INSERT_TAIL(&pool->idle, block, by_age);
    pool->allocated_bytes -= block->size;
    note_idle_bytes(pool, pool->idle_bytes + block->capacity);
}

static void end_idleness(struct pool *pool, struct block *block)
{
    struct block_list *bucket = bucket_of(pool, block->kind, block->capacity);
    TAILQ_REMOVE(bucket, block, by_size);
    TAILQ_REMOVE(&pool->idle, block, by_age);
    block->state = BLOCK_IN_USE;
    note_idle_bytes(pool, pool->idle_bytes - block->capacity);
}

static void deallocate(const struct pool *pool, struct block *block)
{
    pool->device->runtime->deallocate(pool->device->handle, block->kind, block->start, block->capacity);
    free(block);
}

/*
 * Frees the oldest idle blocks until `keep` bytes are left, passing over those that a command may still use, unless
 * they are no newer than the tick `settled`. Returns the last use of the oldest one passed over, if too much is left.
 */
static struct mark evict(struct pool *pool, size_t keep, uint64_t settled)
{
    struct mark busy = {0};
    struct block *leaving = NULL;
    brief_lock_acquire(&pool->lanes->lock);
    for (struct block *block = TAILQ_FIRST(&pool->idle), *newer = NULL; block && pool->idle_bytes > keep;
         block = newer) {
        newer = TAILQ_NEXT(block, by_age);
        if (block->last_use.tick <= settled || lanes_have_passed(pool->lanes, block->last_use, NULL)) {
            end_idleness(pool, block);
            tdelete(block, &pool->blocks, compare_blocks);
            block->next = leaving;
            leaving = block;
        } else if (!busy.lane) {
            busy = block->last_use;
        }
    }
    busy = pool->idle_bytes > keep ? busy : (struct mark){0};
    brief_lock_release(&pool->lanes->lock);

    for (struct block *next = NULL; leaving; leaving = next) {
        next = leaving->next;
        deallocate(pool, leaving);
    }
    return busy;
}

void pool_create(struct pool *pool, const struct device *device, struct lanes *lanes)
{
    pool->device = device;
    pool->lanes = lanes;
    pool->limit = device->info.total_memory / 4;
    TAILQ_INIT(&pool->idle);
    for (size_t k = 0; k < POOL_BUCKETS; k++) {
        TAILQ_INIT(&pool->buckets[k]);
    }
}

void pool_destroy(struct pool *pool)
{
    while (pool->blocks) {
        struct block *block = *(struct block **)pool->blocks;
        tdelete(block, &pool->blocks, compare_blocks);
        deallocate(pool, block);
    }
}

static rq_status check_request(rq_memory_kind kind, size_t bytes, rq_error *error)
{
    if (kind != RQ_MEMORY_DEVICE && kind != RQ_MEMORY_PINNED && kind != RQ_MEMORY_UNIFIED) {
        return invalid_argument(error, "cannot allocate memory of kind %d: use RQ_MEMORY_DEVICE, _PINNED or _UNIFIED",
                                (int)kind);
    }
    if (bytes > LARGEST_BLOCK) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                       "cannot allocate %zu bytes, which is more than any machine has: was the size negative?", bytes);
    }
    return RQ_OK;
}

/* When memory runs out, gives up the idle blocks and the rounding. */
static rq_status fill_block(struct pool *pool, struct block *block, rq_error *error)
{
    const struct device *device = pool->device;
    const size_t least = block->size + (block->size == 0);
    void *start = NULL;
    rq_status status = device->runtime->allocate(device->handle, block->kind, block->capacity, &start, error);
    if (status == RQ_ERROR_OUT_OF_MEMORY && (pool_trim(pool) || block->capacity > least)) {
        block->capacity = least;
        status = device->runtime->allocate(device->handle, block->kind, block->capacity, &start, error);
    }
    block->start = start;
    if (status == RQ_OK && !start) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes: the plugin gave NULL", least);
    }
    return status;
}

static rq_status add_block(struct pool *pool, rq_memory_kind kind, size_t bytes, size_t capacity, void **out,
                           rq_error *error)
{
    struct block *block = malloc(sizeof *block);
    if (!block) {
        return out_of_memory(error, "an allocation's record");
    }
    *block = (struct block){.size = bytes, .capacity = capacity, .kind = kind};
    const rq_status status = fill_block(pool, block, error);
    if (status != RQ_OK) {
        free(block);
        return status;
    }
    void *start = block->start;
    brief_lock_acquire(&pool->lanes->lock);
    struct block *const *node = tsearch(block, &pool->blocks, compare_blocks);
    const bool added = node && *node == block;
    pool->allocated_bytes += added ? bytes : 0;
    brief_lock_release(&pool->lanes->lock);
    if (!added) {
        deallocate(pool, block);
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
    return add_block(pool, kind, bytes, bytes + (bytes == 0), out, error);
}

/* If blocks fit but none is ready, `busy` gets the last use of the oldest. */
static void *take_idle(struct pool *pool, const struct lane *user, rq_memory_kind kind, size_t bytes, struct mark *busy)
{
    const size_t capacity = capacity_for(pool, bytes);
    void *start = NULL;
    brief_lock_acquire(&pool->lanes->lock);
    for (struct block *block = TAILQ_FIRST(bucket_of(pool, kind, capacity)); block;
         block = TAILQ_NEXT(block, by_size)) {
        if (block->kind != kind || block->capacity < bytes || block->capacity > capacity) {
            continue;
        }
        if (lanes_have_passed(pool->lanes, block->last_use, user)) {
            end_idleness(pool, block);
            block->size = bytes;
            pool->allocated_bytes += bytes;
            start = block->start;
            break;
        }
        *busy = block->last_use;
    }
    brief_lock_release(&pool->lanes->lock);
    return start;
}

rq_status pool_take(struct pool *pool, const struct lane *user, rq_memory_kind kind, size_t bytes, void **out,
                    rq_error *error)
{
    RQ_TRY(check_request(kind, bytes, error));
    struct mark busy = {0};
    *out = take_idle(pool, user, kind, bytes, &busy);
    if (!*out && busy.lane) {
        lanes_poll(pool->lanes, busy);
        *out = take_idle(pool, user, kind, bytes, &busy);
    }
    return *out ? RQ_OK : add_block(pool, kind, bytes, capacity_for(pool, bytes), out, error);
}

/* The block that the user may free by this pointer, or NULL and why not. Needs the lock. */
static struct block *find_to_free(const struct pool *pool, void *pointer, rq_error *error)
{
    struct block *block = find(pool, pointer);
    if (!block) {
        rq_describe(error, "cannot free %p: this runner did not allocate it, or it was already freed", pointer);
    } else if (block->state != BLOCK_IN_USE) {
        rq_describe(error, "cannot free %p: it was already freed", pointer);
    } else if (block->start != pointer) {
        rq_describe(error, "cannot free %p: it is inside the allocation at %p, not its start", pointer,
                    (void *)block->start);
    } else {
        return block;
    }
    return NULL;
}

rq_status pool_free(struct pool *pool, void *pointer, rq_error *error)
{
    brief_lock_acquire(&pool->lanes->lock);
    struct block *block = find_to_free(pool, pointer, error);
    if (block) {
        tdelete(block, &pool->blocks, compare_blocks);
        pool->allocated_bytes -= block->size;
    }
    brief_lock_release(&pool->lanes->lock);
    if (!block) {
        return RQ_ERROR_INVALID_ARGUMENT;
    }
    lanes_settle(pool->lanes);
    deallocate(pool, block);
    return RQ_OK;
}

rq_status pool_give(struct pool *pool, uint64_t lane, void *pointer, rq_error *error)
{
    brief_lock_acquire(&pool->lanes->lock);
    struct block *block = find_to_free(pool, pointer, error);
    if (block) {
        make_idle(pool, block, lane);
    }
    brief_lock_release(&pool->lanes->lock);
    pool_shed(pool);
    return block ? RQ_OK : RQ_ERROR_INVALID_ARGUMENT;
}

rq_status pool_hold(struct pool *pool, void *pointer, struct block **held, rq_error *error)
{
    brief_lock_acquire(&pool->lanes->lock);
    struct block *block = find_to_free(pool, pointer, error);
    if (block) {
        block->state = BLOCK_HELD;
        block->next = *held;
        *held = block;
    }
    brief_lock_release(&pool->lanes->lock);
    return block ? RQ_OK : RQ_ERROR_INVALID_ARGUMENT;
}

void pool_give_held(struct pool *pool, uint64_t lane, struct block *held)
{
    brief_lock_acquire(&pool->lanes->lock);
    for (; held; held = held->next) {
        make_idle(pool, held, lane);
    }
    brief_lock_release(&pool->lanes->lock);
    pool_shed(pool);
}

void pool_set_limit(struct pool *pool, size_t bytes)
{
    brief_lock_acquire(&pool->lanes->lock);
    pool->limit = bytes;
    note_idle_bytes(pool, pool->idle_bytes);
    brief_lock_release(&pool->lanes->lock);
    pool_shed(pool);
}

void pool_shed(struct pool *pool)
{
    if (!atomic_load_explicit(&pool->over_limit, memory_order_relaxed)) {
        return;
    }
    brief_lock_acquire(&pool->lanes->lock);
    const size_t limit = pool->limit;
    brief_lock_release(&pool->lanes->lock);

    const struct mark busy = evict(pool, limit, 0);
    if (busy.lane) {
        lanes_poll(pool->lanes, busy);
        evict(pool, limit, 0);
    }
}

bool pool_trim(struct pool *pool)
{
    call_lock_acquire(&pool->trim_lock);
    brief_lock_acquire(&pool->lanes->lock);
    const bool has_idle = pool->idle_bytes > 0;
    const uint64_t tick = pool->lanes->tick;
    brief_lock_release(&pool->lanes->lock);
    if (has_idle) {
        lanes_settle(pool->lanes);
        evict(pool, 0, tick);
    }
    const bool was_trimmed = pool->was_trimmed |= has_idle;
    call_lock_release(&pool->trim_lock);
    return was_trimmed;
}

struct place pool_locate(struct pool *pool, const void *pointer)
{
    struct place place = {0};
    brief_lock_acquire(&pool->lanes->lock);
    const struct block *block = find(pool, pointer);
    if (block) {
        place = (struct place){true, block->state == BLOCK_IDLE, block->kind, block->size,
                               (size_t)((const char *)pointer - block->start)};
    }
    brief_lock_release(&pool->lanes->lock);
    return place;
}

void pool_measure(struct pool *pool, rq_memory_usage *usage)
{
    brief_lock_acquire(&pool->lanes->lock);
    usage->allocated = pool->allocated_bytes;
    usage->pooled = pool->idle_bytes;
    brief_lock_release(&pool->lanes->lock);
}
