/* A runner's memory: every allocation that it has allocated, and the idle ones that rq_alloc_async draws on. */
#ifndef RUNQ_CORE_POOL_H
#define RUNQ_CORE_POOL_H

#include "strand.h"

#define POOL_BUCKETS 256

enum allocation_state {
    ALLOCATION_IN_USE,
    ALLOCATION_HELD, /* Freed during a recording, and so a graph's. */
    ALLOCATION_IDLE
};

/* One allocation of the plugin's. */
struct allocation {
    char *start;
    size_t size, capacity; /* What its user asked for, and what the plugin gave. */
    rq_memory_kind kind;
    enum allocation_state state;
    struct mark last_use;                    /* Of an idle allocation. */
    TAILQ_ENTRY(allocation) by_size, by_age; /* Likewise. */
    struct allocation *next;                 /* In a chain of allocations that are held, or on their way out. */
};

TAILQ_HEAD(allocation_list, allocation);

/* Guarded by the strands' lock. */
struct pool {
    const struct device *device;
    struct strands *strands;
    void *allocations;                            /* A tsearch tree, by address. */
    struct allocation_list buckets[POOL_BUCKETS]; /* The idle allocations by kind and size, newest first ... */
    struct allocation_list idle;                  /* ... and all of them, oldest first. */
    size_t allocated_bytes, idle_bytes, limit;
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

/* Allocates an allocation of exactly this size from the plugin. */
rq_status pool_allocate(struct pool *pool, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);

/* Takes an idle allocation that is ready for `user`, or for every strand if that is NULL, or else allocates one. */
rq_status pool_take(struct pool *pool, const struct strand *user, rq_memory_kind kind, size_t bytes, void **out,
                    rq_error *error);

/* Waits for every strand, then gives the allocation back to the plugin. */
rq_status pool_free(struct pool *pool, void *pointer, rq_error *error);

/* Makes an allocation idle from the present end of a strand's work. */
rq_status pool_give(struct pool *pool, uint64_t strand, void *pointer, rq_error *error);

/* Takes an allocation from its user, and puts it on the chain `held`. */
rq_status pool_hold(struct pool *pool, void *pointer, struct allocation **held, rq_error *error);

/* pool_give for such a chain. */
void pool_give_held(struct pool *pool, uint64_t strand, struct allocation *held);

/* Sets the most idle bytes, and sheds. */
void pool_set_limit(struct pool *pool, size_t bytes);

/* If the pool is over its limit, frees the oldest allocations that no command uses. Does not wait. */
void pool_shed(struct pool *pool);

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

/* Fills in `allocated` and `pooled`. */
void pool_measure(struct pool *pool, rq_memory_usage *usage);

#endif
