/* Checks on the memory that a command is about to touch. */
#ifndef RUNQ_CORE_SPAN_H
#define RUNQ_CORE_SPAN_H

#include "pool.h"

/*
 * Fails if `bytes` bytes at `pointer` are at NULL, were freed, or run past the end of one of the runner's allocations.
 * `role` names them in the message. `out` receives what the pool knows of the pointer.
 */
rq_status span_check(struct pool *pool, const char *role, const void *pointer, size_t bytes, struct place *out,
                     rq_error *error);

/* The kind of memory at a pointer that the pool has been asked about. */
static inline rq_memory_kind span_kind(const struct pool *pool, const void *pointer, struct place place)
{
    return place.known ? place.kind : device_pointer_kind(pool->device, pointer);
}

/* Whether a kernel stores a result at this pointer itself, so that nobody waits. */
static inline bool span_takes_queued_results(const struct pool *pool, const void *pointer, struct place place)
{
    return place.known || device_pointer_kind(pool->device, pointer) == RQ_MEMORY_DEVICE;
}

/* For prefetches and advice: checks the span and the device, and tells whether there is unified memory to act on. */
rq_status span_check_unified(struct pool *pool, const void *pointer, size_t bytes, int device, bool *unified,
                             rq_error *error);

#endif
