/* The host backend's objects, and the entries that runtime.c gathers into its table. */
#ifndef RUNQ_HOST_HOST_H
#define RUNQ_HOST_HOST_H

#include <runq/host_plugin.h>

#include <stdatomic.h>

/* The most shared memory that a block has, in bytes. It is ordinary memory, so the limit is only a sanity check. */
#define HOST_MAX_SHARED_MEMORY (1 << 20)

/* The one device. */
struct rq_device {
    const char *target;
    uint64_t total_memory;
};

/* How the last job of some kind went. It starts zeroed. */
typedef struct job_history {
    _Atomic float item_cost; /* In nanoseconds. */
    atomic_int shares;
} job_history;

struct rq_device_kernel {
    const rq_host_kernel *code;
    size_t stack_need;
    bool needs_guard;
    bool may_vary;              /* As in a chunk_job. */
    job_history history;        /* An item is an iteration, or a thread of a block. */
    job_history joined_history; /* Of the joined launches that start with this kernel. */
};

/* Commands run inside the call, so a stream holds only what its launches borrow. */
struct rq_stream {
    rq_host_float_mode caller_mode; /* Between the notifications of a launch. */
    unsigned char *shared_memory;   /* A block's worth for each thread. It only grows. */
    size_t shared_capacity;
    unsigned char *copies; /* Likewise, for array sums. */
    size_t copies_capacity;
    unsigned char *tallies; /* Likewise, for sharing out chunks. */
    size_t tallies_capacity;
};

/* runtime.c */
extern const rq_core_services *host_core;

/* memory.c */
rq_status host_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);
void host_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);
bool host_has_address_sanitizer(void);
void host_limit_memory(rq_stream *stream, void *pointer, size_t usable, size_t bytes); /* Only if it has. */
rq_status host_free_memory(rq_device *device, uint64_t *bytes, rq_error *error);

/* Makes a buffer hold `needed` bytes, aligned for any argument. It only grows, and then loses its contents. */
rq_status host_reserve(unsigned char **buffer, size_t *capacity, size_t needed, rq_error *error);

/* module.c */
int32_t host_rank_image(rq_device *device, const rq_image *image);
rq_status host_load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error);
rq_status host_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                           rq_error *error);
rq_status host_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                         rq_occupancy *out, rq_error *error);

/* launch.c */
rq_status host_launch(rq_stream *stream, const rq_launch *launch, rq_error *error);

/* join.c */
rq_status host_launch_joined(rq_stream *stream, const rq_launch *whole, const rq_launch *parts, uint32_t count,
                             rq_error *error);

/* stream.c */
extern const IRunQueueStream host_stream_table;
rq_status host_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error);

/* reduce_memory.c */
extern const IReduceMemory host_reduce_memory_table;
rq_status host_create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error);

#endif
