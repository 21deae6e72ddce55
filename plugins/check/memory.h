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

    /* The pool has it, and so nobody may touch it: by the commands that have run, and by those that have been issued.
     */
    bool is_pooled, will_be_pooled;
    bool is_exempt;    /* One of those commands was lost, so neither is ever true again. */
    unsigned poolings; /* Those that have been issued and have not run. */
} allocation;

/* Chooses how device memory is kept from the host. Called once, before the rest. */
rq_status memory_start(const rq_core_services *core, rq_error *error);

/* The most bytes that can be allocated at once. */
uint64_t memory_capacity(void);

/* The most that one launch may take to keep track of its accesses. */
size_t memory_for_marks(void);

/* IRunnerRuntime's entries. */
rq_status memory_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);
void memory_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);
rq_memory_kind memory_pointer_kind(rq_device *device, const void *pointer);
rq_status memory_free_bytes(rq_device *device, uint64_t *bytes, rq_error *error);

/* A command that moves an allocation into or out of the pool is issued. Returns whether another has yet to run. */
bool memory_plan_pooling(void *pointer, bool is_pooled);

/* That command runs, or else there is no memory to queue it. */
void memory_finish_pooling(void *pointer, bool is_pooled);
void memory_exempt_from_pooling(void *pointer);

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

/* The same for a block's shared memory. */
rq_text memory_describe_shared(const fence *memory, const void *address);

/* Whether the process has any memory at an address ... */
bool memory_is_mapped(void *address);

/* ... and what a finding calls that, if it is in no allocation. */
#define ORDINARY_MEMORY \
    "ordinary host memory, such as malloc's or the stack, which a GPU cannot reach; allocate it with rq_alloc"

#endif
