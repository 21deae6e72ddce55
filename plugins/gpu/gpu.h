/* The objects of a GPU plugin, and what its vendor-neutral files offer each other. */
#ifndef RUNQ_GPU_GPU_H
#define RUNQ_GPU_GPU_H

#include "vendor.h"

#include <runq/gpu/launch.h>

#include <pthread.h>
#include <stdatomic.h>

/* What the host knows of a device's stops. See stop.c, as for gpu_watch. */
typedef struct gpu_stops {
    rq_gpu_stop *record; /* NULL until a kernel that can stop is loaded. */
    rq_gpu_stop last;    /* What was last read from it. */
} gpu_stops;

typedef struct gpu_watch {
    _Atomic uint64_t begun, ended; /* The stream's commands that may stop, and those of them that were waited for. */
    uint64_t known;                /* The device's stops that came before those, or that it has reported. */
    bool is_for_good;              /* One went into a user's graph, which may replay at any time. */
} gpu_watch;

struct rq_device {
    vendor_device vendor;
    rq_device_info info;
    atomic_bool has_all_algorithms; /* gpu_load_algorithms_ahead has done what it can. */

    pthread_mutex_t spare_lock;
    rq_reduce_memory *spares; /* Released reduce memory, kept because freeing would wait for the whole device. */

    pthread_mutex_t stop_lock;
    gpu_stops stops;
};

/* The most parameters of an entry point: its rq_gpu_launch, and arguments of one byte each. */
#define GPU_MAX_PARAMETERS (1 + RQ_MAX_ARGUMENT_BYTES)

struct rq_stream {
    rq_device *device;
    vendor_stream *handle;
    bool borrowed;
    bool went_backwards; /* Its last launch did. */
    gpu_watch watch;
    atomic_bool has_ended;                      /* The core has destroyed it, after a barrier. */
    atomic_long holders;                        /* The core, and each event that was last recorded on it. */
    const void *parameters[GPU_MAX_PARAMETERS]; /* Scratch for one launch, too large for a thread's stack. */
};

/* ---- runtime.c ---- */

/* What the factory was given. */
extern const rq_core_services *gpu_core;

/* ---- error.c ---- */

/* Results of the plugin's own, beside the driver's, which are positive. */
enum {
    GPU_FORKED = -1,           /* The driver belongs to the parent process. */
    GPU_NO_HOST_MEMORY = -2,   /* malloc failed. */
    GPU_NOT_CAPTURABLE = -3,   /* The command would not keep its place in a native graph. */
    GPU_RESULT_MISSING = -4,   /* A kernel ended and did not signal. */
    GPU_STREAM_UNREADABLE = -5 /* The driver would read an event's stream, which is captured or may be gone. */
};

/* Whether a result is a failure of that kind. */
bool gpu_is(vendor_result result, vendor_failure failure);

/* Describes a failure as "cannot ACTION: why, and what to try", and gives its status. */
__attribute__((format(printf, 3, 4))) rq_status gpu_fail(vendor_result result, rq_error *error, const char *action,
                                                         ...);

/* RQ_OK for success, and otherwise gpu_fail. */
static inline rq_status gpu_check(vendor_result result, const char *action, rq_error *error)
{
    return result == 0 ? RQ_OK : gpu_fail(result, error, "%s", action);
}

/* ---- device.c ---- */

/* Set in a child that was forked after the driver started, where a call of the driver could hang. */
extern bool gpu_forked;

/*
 * Evaluates `call` with the device current, and yields its result, or the failure that prevented it. The call must
 * neither allocate nor wait.
 */
#define ON_DEVICE_QUICKLY(device, call)                                                                 \
    __extension__({                                                                                     \
        vendor_scope on_scope = 0;                                                                      \
        vendor_result on_result = gpu_forked ? GPU_FORKED : vendor_enter(&(device)->vendor, &on_scope); \
        if (on_result == 0) {                                                                           \
            on_result = (call);                                                                         \
            vendor_leave(on_scope);                                                                     \
        }                                                                                               \
        on_result;                                                                                      \
    })

/* The same for any call, which then spoils no capture of another stream. */
#define ON_DEVICE(device, call)                                               \
    ON_DEVICE_QUICKLY(device, __extension__({                                 \
                          const int on_mode = vendor_allow_beside_captures(); \
                          const vendor_result on_called = (call);             \
                          vendor_restore_capture_mode(on_mode);               \
                          on_called;                                          \
                      }))

/* The functions below that have no comment are the entries of <runq/plugin.h> with the same names. */

rq_status gpu_count_devices(int32_t *count, rq_error *error);
rq_status gpu_describe_device(int32_t index, rq_device_info *info, rq_error *error);
rq_status gpu_open_device(int32_t index, rq_device **out, rq_error *error);
const char *gpu_vendor_library(void);

/* ---- memory.c ---- */

rq_status gpu_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);
void gpu_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);
rq_status gpu_advise(rq_device *device, const void *pointer, size_t bytes, rq_advice advice, int32_t place, bool give,
                     rq_error *error);
rq_memory_kind gpu_pointer_kind(rq_device *device, const void *pointer);
rq_status gpu_free_memory(rq_device *device, uint64_t *bytes, rq_error *error);
rq_status gpu_prefetch_memory(rq_stream *stream, const void *pointer, size_t bytes, int32_t place, rq_error *error);

/* vendor_allocate, which gives up spare reduce memory before it fails. The device must be current. */
vendor_result gpu_allocate_or_shed(rq_device *device, rq_memory_kind kind, size_t bytes, bool device_cached,
                                   void **out);

/* ---- copy.c ---- */

rq_status gpu_copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error);
rq_status gpu_fill_memory(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error);

/* ---- stream.c ---- */

extern const IRunQueueStream gpu_stream_table;
rq_status gpu_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error);
rq_status gpu_wrap_stream(rq_device *device, void *native_stream, rq_stream **out, rq_error *error);

/* Drops one of a stream's holders. The last one destroys it. */
void gpu_release_stream(rq_stream *stream);

/* The outcome of a wait for a stream's work, as a barrier reports it. `awaited` is as for gpu_take_stop. */
rq_status gpu_check_barrier(rq_stream *stream, uint64_t awaited, vendor_result result, rq_error *error);

/* Waits for the stream, so that the calling thread can do its next command. The device must be current. */
vendor_result gpu_take_turn(rq_stream *stream);

/* ---- capture.c ---- */

rq_status gpu_find_capture(rq_stream *stream, uint64_t *capture, rq_error *error);
rq_status gpu_call_after_capture(rq_stream *stream, rq_host_function function, void *data, rq_error *error);
rq_status gpu_barrier_beside_capture(rq_stream *stream, rq_error *error);

/* These need the device to be current. The first gives GPU_NOT_CAPTURABLE if the stream is being captured. */
vendor_result gpu_check_not_captured(const rq_stream *stream);
vendor_result gpu_wait_beside_capture(const rq_stream *stream);

/* Waits for the whole device: the only wait for what came before a capture that drivers allow during it. */
vendor_result gpu_wait_by_freeing(void);

/* ---- event.c ---- */

extern const IRunQueueEvent gpu_event_table;
rq_status gpu_create_event(rq_device *device, bool timed, rq_stream_event **out, rq_error *error);

/* ---- reduce_memory.c ---- */

extern const IReduceMemory gpu_reduce_memory_table;
rq_status gpu_create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error);

/* Frees the device's spare reduce memory but for a few small ones, and tells whether it freed any. That waits. */
bool gpu_shed_reduce_memory(rq_device *device);

/* For a launch that the host waits for: gives the place where it signals, and the number that it must store there. */
uint64_t *gpu_expect_signal(const rq_launch *launch, uint64_t *sequence);

/* ---- module.c ---- */

int32_t gpu_rank_image(rq_device *device, const rq_image *image);
rq_status gpu_load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error);
rq_status gpu_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                          rq_error *error);
rq_status gpu_occupancy(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                        rq_occupancy *out, rq_error *error);
rq_grid gpu_plan_launch(const rq_launch *launch);
rq_status gpu_launch(rq_stream *stream, const rq_launch *launch, rq_error *error);

/* ---- stack.c ---- */

/* Whether the process has loaded a kernel that recurses. */
extern atomic_bool gpu_may_have_recursed;

/* For such a kernel, with the device current: when it is loaded, and for each launch's rq_gpu_guard. */
vendor_result gpu_reserve_stack(const char *kernel, int32_t own_frame);
vendor_result gpu_stack_room(int32_t own_frame, uint32_t *room);

/* ---- stop.c ---- */

/* Gives the device its record, unless it has one. The device must be current. */
vendor_result gpu_create_stop_record(rq_device *device);

/* Call the first before issuing a command that may stop, and the second after it. */
uint64_t gpu_count_past_stops(const rq_stream *stream);
void gpu_watch_for_stops(rq_stream *stream, uint64_t past_stops, bool for_good);

/* For a stream that now waits for another. */
void gpu_share_watch(const rq_stream *from, rq_stream *to);

static inline bool gpu_is_watching(const rq_stream *stream)
{
    return stream->watch.begun > stream->watch.ended && !gpu_forked;
}

/* Fails if the stream has a stop to report, and leaves it to be reported again. */
rq_status gpu_peek_at_stop(const rq_stream *stream, rq_error *error);

/*
 * Reports that stop, after a wait that gave `result` and that covered the commands up to when watch.begun was
 * `awaited`. It comes before a fault, which it may have caused.
 */
rq_status gpu_take_stop(rq_stream *stream, uint64_t awaited, vendor_result result, rq_error *error);

/* ---- compile.c ---- */

rq_status gpu_targets(rq_text *out, rq_error *error);
rq_status gpu_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error);
rq_status gpu_compiler_identity(rq_text *out, rq_error *error);

/* ---- algorithms/table.c ---- */

extern const struct IAlgorithms gpu_algorithms;

/* Loads all of the vendor's algorithms onto the device, if the program may call them. */
void gpu_load_algorithms_ahead(rq_device *device);

/* ---- Written by embed.cmake ---- */

/* The vendor's device.h and all that it includes. */
extern const vendor_headers gpu_headers;

/* Their SHA-256, in hexadecimal. */
extern const char gpu_headers_digest[];

#endif
