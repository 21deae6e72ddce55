/* The device's allocations: what is where, and who may touch it. */
#ifndef RUNQ_CHECK_MEMORY_H
#define RUNQ_CHECK_MEMORY_H

#include "fence.h"

/* One call of `allocate`. It is remembered for a while after it is freed. */
typedef struct allocation {
    fence fence;
    rq_memory_kind kind;
    uint64_t number; /* From 1, in the order of allocation. */
    bool freed;
} allocation;

/* Chooses how device memory is kept from the host. Called once, before the rest. */
rq_status memory_start(const rq_core_services *core, rq_error *error);

/* The most bytes that can be allocated at once. */
uint64_t memory_capacity(void);

/* IRunnerRuntime's entries. */
rq_status memory_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);
void memory_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);
rq_memory_kind memory_pointer_kind(rq_device *device, const void *pointer);
rq_status memory_free_bytes(rq_device *device, uint64_t *bytes, rq_error *error);

/* Makes this thread the device, so that it and the threads that it starts can touch device memory. */
void memory_enter_device(void);

/* Makes it the host again. Neither call nests, and either may be repeated. */
void memory_leave_device(void);

/* Finds the allocation whose fence holds an address. */
bool memory_find(const void *address, allocation *out);

/* The same for a signal handler: gives up where waiting could last for ever. */
bool memory_find_after_fault(const void *address, allocation *out);

/* On the device: an overwritten canary byte of the live allocation that holds an address, or NULL. */
const void *memory_find_damage(const void *address, allocation *out);

/* Says where an address is, such as "past the end of allocation 2 (800 bytes of ...), at byte 800". */
rq_text memory_describe(const allocation *memory, const void *address);

#endif
