/*
 * A runner's memory: all its allocations, and among them the idle ones that rq_alloc_async draws on.
 *
 * A freed allocation is idle at once, with a mark for the work that may still use it. It goes to a strand that is
 * ordered after that mark. When the idle bytes pass the limit, the oldest go back to the plugin.
 *
 * A plugin that has `limit_memory` looks for mistakes. It is told which bytes are in use, and the pool puts off giving
 * an address to a new user, after which nobody could tell the old one's accesses from the new one's.
 */
#ifndef RUNQ_CORE_POOL_H
#define RUNQ_CORE_POOL_H

#include "strand.h"

#define POOL_BUCKETS 256

/* Marks a function that a loop's temporary never needs, so that its callers do not pay for its registers and stack. */
#define RARE __attribute__((noinline))

enum allocation_state {
    ALLOCATION_IN_USE,
    ALLOCATION_HELD,    /* Its user has freed it, but a graph keeps it. */
    ALLOCATION_SCRATCH, /* Likewise, and it holds nobody's data, since the graph has given it several users. */
    ALLOCATION_IDLE
};

/* One allocation of the plugin's. */
struct allocation {
    char *start;
    size_t size, capacity; /* What its user asked for, and what the plugin gave. */
    rq_memory_kind kind;
    enum allocation_state state;
    struct allocation_list *bucket;          /* Where it goes when it is idle. */
    uint32_t keepers;                        /* The graphs that need it to stay allocated. */
    struct mark last_use;                    /* Of an idle one. A held one has only the strand. */
    TAILQ_ENTRY(allocation) by_size, by_age; /* Of an idle one. */
    struct allocation *next_leaving;
};

TAILQ_HEAD(allocation_list, allocation);

/* Guarded by the strands' lock. */
struct pool {
    const struct device *device;
    struct strands *strands;
    bool exact_sizes;                             /* The plugin's RQ_RUNTIME_EXACT_SIZES. */
    bool is_guarded;                              /* It has `limit_memory`. */
    void *allocations;                            /* A tsearch tree, by address. */
    struct allocation_list buckets[POOL_BUCKETS]; /* The idle ones by kind and size, newest first ... */
    struct allocation_list idle;                  /* ... and all of them, oldest first. */
    struct allocation *last_taken;                /* Or NULL. A temporary is usually the next to be freed or used. */
    size_t allocated_bytes, limit, idle_bytes;    /* Apart, or GCC updates both counts as one vector, which stalls. */
    atomic_bool over_limit;

    struct call_lock trim_lock; /* Held for a whole trim. Taken after a graph's lock and before a stream's. */
    bool was_trimmed;           /* Guarded by that lock: some trim has found idle allocations. */
};

/* What the pool knows of an address. */
struct place {
    bool known, freed;
    rq_memory_kind kind;
    size_t size, offset; /* Of the allocation, and of the address in it. */
};

/* Sets up a zeroed pool. */
void pool_create(struct pool *pool, const struct device *device, struct strands *strands);

/* Frees every allocation. No command may be left that uses one. */
void pool_destroy(struct pool *pool);

/* Allocates exactly this size from the plugin. */
rq_status pool_allocate(struct pool *pool, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);

/* Takes an idle allocation that is ready for `user`, or for every strand if that is NULL, or else makes one. */
rq_status pool_take(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes, void **out,
                    rq_error *error);

/* Waits for every strand, then gives the allocation back to the plugin, unless a graph keeps it. */
rq_status pool_free(struct pool *pool, void *pointer, rq_error *error);

/*
 * Makes an allocation idle from the present end of a strand's work, unless a graph keeps it. Only then may the caller
 * have a stream's lock.
 */
rq_status pool_give(struct pool *pool, uint64_t strand, void *pointer, rq_error *error);

/* Keeps an allocation that is in use from becoming idle, or going back to the plugin, until pool_let_go. */
rq_status pool_keep(struct pool *pool, void *pointer, struct allocation **out, rq_error *error);
void pool_let_go(struct pool *pool, struct allocation *allocation);

/* Gives a held allocation a new user. */
void pool_reuse(struct pool *pool, struct allocation *allocation, size_t bytes);

/* Has commands outside its graph take a held allocation for freed. */
void pool_note_shared_scratch(struct pool *pool, struct allocation *allocation);

/* Sets the most idle bytes. */
void pool_set_limit(struct pool *pool, size_t bytes);

/* If the pool is over its limit, frees the oldest allocations that no command uses. That may wait for the device. */
void pool_shed(struct pool *pool);

/* The same, for a call that must not wait for other queues: it does nothing where freeing would. */
static inline void pool_shed_without_waiting(struct pool *pool)
{
    if (atomic_load_explicit(&pool->over_limit, memory_order_relaxed) &&
        !(pool->device->runtime->flags & RQ_RUNTIME_FREE_WAITS)) {
        pool_shed(pool);
    }
}

/*
 * Waits for every strand, then frees the idle allocations. Tells whether this or an earlier trim found any: another
 * thread's may have come just after the caller ran out of memory. Call it without a stream's lock.
 */
bool pool_trim(struct pool *pool);

/* Trims if a call ran out of memory, and tells whether that call is worth making again. */
static inline bool pool_makes_room(struct pool *pool, rq_status status)
{
    return status == RQ_ERROR_OUT_OF_MEMORY && pool_trim(pool);
}

/* Looks an address up. */
struct place pool_locate(struct pool *pool, const void *pointer);

/* The bytes that a user of that many may touch. */
static inline size_t pool_usable_bytes(size_t bytes)
{
    return bytes + (bytes == 0);
}

/* Fills in `allocated` and `pooled`. */
void pool_measure(struct pool *pool, rq_memory_usage *usage);

#endif
