/*
 * How to write a backend.
 *
 * librunq_NAME.so exports rq_plugin_create and imports nothing from librunq. The core owns policy: it validates every
 * argument, pools memory, records graphs, caches compiled code and profiles. A plugin owns mechanism.
 *
 * Tables begin with their size and only ever grow at the end. The core copies them when it opens the plugin. An entry
 * is required unless its comment begins with "Optional", and then the comment says what NULL means.
 *
 * An entry that returns an rq_status describes any failure with rq_fail, and leaves nothing half-made. The core puts
 * the backend's name before the message. Entries are called from any thread, several at once, except where a comment
 * says otherwise, and must leave the thread's current device and context as they were. A plugin never aborts, exits or
 * writes to stdout, and is never closed.
 */
#ifndef RUNQ_PLUGIN_H
#define RUNQ_PLUGIN_H

#include <runq/module.h>
#include <runq/runq.h>

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The core refuses a plugin that was built for another version. New entries do not change it. */
#define RQ_PLUGIN_ABI_VERSION 1

/* The plugin's own objects. It defines these structs as it likes, and the core never looks inside. */
typedef struct rq_device rq_device;
typedef struct rq_device_module rq_device_module;
typedef struct rq_device_kernel rq_device_kernel;
typedef struct rq_stream rq_stream;
typedef struct rq_stream_event rq_stream_event;
typedef struct rq_stream_graph rq_stream_graph;
typedef struct rq_reduce_memory rq_reduce_memory;

/* ---- Errors ---- */

/* A failure's description: what failed, why, and what to try. */
typedef struct rq_error {
    char message[2048];
} rq_error;

/* Fills `error` as printf would, unless it is NULL. */
__attribute__((format(printf, 2, 3))) static inline void rq_describe(rq_error *error, const char *format, ...)
{
    if (error) {
        va_list values;
        va_start(values, format);
        vsnprintf(error->message, sizeof error->message, format, values);
        va_end(values);
    }
}

/* Describes a failure and yields its status: return rq_fail(error, RQ_ERROR_DEVICE, "no link to board %d", board); */
#define rq_fail(error, status, ...) (rq_describe(error, __VA_ARGS__), (status))

/* How every backend describes a kernel that has stopped: from its name and the message. */
#define RQ_STOP_FORMAT "kernel '%s' stopped: %s"

/* Returns from the calling function if the call fails. */
#define RQ_TRY(call)                       \
    do {                                   \
        const rq_status rq_tried = (call); \
        if (rq_tried != RQ_OK) {           \
            return rq_tried;               \
        }                                  \
    } while (0)

/* ---- What the core offers ---- */

/* How much a message matters. RUNQ_LOG decides which ones reach stderr. */
typedef enum rq_log_level {
    RQ_LOG_WARNING = 1,
    RQ_LOG_INFO,
    RQ_LOG_DEBUG
} rq_log_level;

/* Valid for the life of the process. Check `size` before using an entry that was added after your oldest core. */
typedef struct rq_core_services {
    uint32_t abi_version;
    uint32_t size;

    /* Writes one line of diagnostics. */
    void (*log)(rq_log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));

    /*
     * A setting by its name in runq.conf, such as "threads": checked and in its plain spelling, or NULL if it is not
     * set. `origin`, if not NULL, receives where it came from, for messages. Both strings last for the process.
     */
    const char *(*setting)(const char *name, const char **origin);

    /* How many ranks of this job share the node, by the launcher's variables. 1 if there is no launcher. */
    int32_t (*local_rank_count)(void);
} rq_core_services;

/* ---- Launches ---- */

/* Where a launch keeps its reductions. Addresses are the device's, except `host_value`. */
typedef struct rq_grid_memory_info {
    void *partials;     /* One set of the kernel's values for each block, aligned to RQ_MAX_ALIGNMENT. */
    uint32_t *ticket;   /* RQ_TICKET_WORDS counters for the device code, zero when they are created. */
    void *device_value; /* One set of values, for the results that the host waits for ... */
    void *host_value;   /* ... and where the host reads them after copy_value_from_device. */
} rq_grid_memory_info;

/* The length of rq_grid_memory_info.ticket. */
#define RQ_TICKET_WORDS 64

/* The grid that a plugin chooses for a launch. It follows from the launch and the device alone. */
typedef struct rq_grid {
    int32_t blocks; /* At least 1, even for an empty launch. Each block has a partial. */
    int32_t threads_per_block;
    rq_index workers;
} rq_grid;

/*
 * One launch, already validated. It only grows at the end. It and its arguments last only for the call, so a stream
 * that runs it later keeps a copy of both; what its other pointers lead to lasts.
 *
 * An empty launch reaches the plugin only if the kernel has reducers or hooks, which run as usual.
 */
typedef struct rq_launch {
    const rq_kernel_info *info;
    rq_device_kernel *kernel;

    rq_index count;               /* The iterations of a loop kernel, or the blocks of a block kernel. */
    rq_index begin[RQ_MAX_RANK];  /* For each dimension of a loop kernel. */
    rq_index extent[RQ_MAX_RANK]; /* Their product is `count`. All 0 in an empty launch. */
    int32_t threads_per_block;    /* For a loop kernel a hint, and 0 if there is none. */
    int32_t shared_memory_size;
    bool cooperative;

    /* The rest is filled after plan_launch. */
    bool host_waits; /* A result goes to device_value, and copy_value_from_device will be called. */
    rq_grid grid;
    const void *arguments;           /* Laid out as info->parameters say, aligned to RQ_MAX_ALIGNMENT. */
    rq_reduce_memory *reduce_memory; /* NULL unless the kernel has reducers or the launch is cooperative. */
    rq_grid_memory_info grid_memory; /* That object's places. */
} rq_launch;

/* Whether a kernel has hooks that are not an array sum's, and so can tell its workers apart. */
static inline bool rq_has_own_hooks(const rq_kernel_info *info)
{
    bool found = false;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *next = &info->parameters[k];
        found |= next->kind == RQ_PARAMETER_HOOKS && !(next->flags & RQ_PARAMETER_IS_ARRAY_SUM);
    }
    return found;
}

/* The value of an array sum among a launch's arguments. */
static inline rq_array rq_array_in(const void *arguments, const rq_parameter_info *sum)
{
    rq_array array;
    __builtin_memcpy(&array, (const char *)arguments + sum->offset, sizeof array);
    return array;
}

/* A kernel's limits on a device. */
typedef struct rq_occupancy {
    int32_t max_threads_per_block;
    int32_t max_shared_memory;
    int32_t blocks_per_multiprocessor; /* For the block size and shared memory that were asked about ... */
    int32_t max_cooperative_blocks;    /* ... and both 0 if those are past the limits. */
    int32_t reserved[4];
} rq_occupancy;

/* A copy of `rows` rows, between any two kinds of memory. A plain copy has one row. It is never empty. */
typedef struct rq_memory_copy {
    void *to;
    const void *from;
    size_t row_bytes, rows;
    size_t to_pitch, from_pitch;
} rq_memory_copy;

/* The most launches of a graph that are joined into one. */
#define RQ_MAX_JOINED 8

/* ---- Streams ---- */

/*
 * The plugin's side of a queue. It runs commands in order, inside the call or later.
 *
 * The core makes one call at a time on a stream, except that `barrier` and `find_capture` may come during any other.
 */
typedef struct IRunQueueStream {
    uint32_t size;

    /* Optional. Called before each launch, on the launching thread. If it fails, the launch is dropped. */
    rq_status (*notify_begin_launch)(rq_stream *stream, const rq_launch *launch, rq_error *error);

    /*
     * Runs the kernel on launch->grid. Each block stores a partial; the partials are folded in a fixed order, and each
     * reducer's value is stored at the address that its argument holds.
     */
    rq_status (*launch)(rq_stream *stream, const rq_launch *launch, rq_error *error);

    /* Optional. Called after each launch, on the same thread, whether or not it succeeded. */
    void (*notify_end_launch)(rq_stream *stream, const rq_launch *launch);

    /*
     * Waits for the commands so far, and reports any fault in them as RQ_ERROR_DEVICE. It must return after a fault.
     * `error` is NULL for a quiet barrier.
     */
    rq_status (*barrier)(rq_stream *stream, rq_error *error);

    /* Copies in order. Either side may be ordinary memory, and the two never overlap. */
    rq_status (*copy_memory)(rq_stream *stream, const rq_memory_copy *copy, rq_error *error);

    /* Optional: the core copies from the host instead. Sets bytes in order. */
    rq_status (*fill_memory)(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error);

    /* Optional: nothing moves. Moves unified memory, and no other kind, to a device or RQ_HOST. */
    rq_status (*prefetch_memory)(rq_stream *stream, const void *pointer, size_t bytes, int32_t device, rq_error *error);

    /* Optional: the core waits, then calls it. Runs a host function in order. */
    rq_status (*call)(rq_stream *stream, rq_host_function function, void *data, rq_error *error);

    /* Optional: NULL. The vendor's handle of the stream. Asked once. */
    void *(*native)(rq_stream *stream);

    /*
     * Optional, all four or none: the core replays a graph command by command.
     *
     * The core creates a stream for the graph, sizes its reduce memory, and on one thread issues the commands between
     * begin_graph and end_graph, which is called even if one of them fails. Prefetches are left out. After
     * RQ_ERROR_UNSUPPORTED from any of these calls, the core replays that graph itself. It orders the replays of one
     * graph, and destroys a graph only when they are done.
     */
    rq_status (*begin_graph)(rq_stream *stream, rq_error *error);
    rq_status (*end_graph)(rq_stream *stream, rq_stream_graph **out, rq_error *error);
    rq_status (*launch_graph)(rq_stream *stream, rq_stream_graph *graph, rq_error *error);
    void (*destroy_graph)(rq_stream_graph *graph);

    /* Called after a barrier, which may have failed. */
    void (*destroy)(rq_stream *stream);

    /*
     * Optional, all three or none: users cannot capture a native stream into graphs of their own. The core calls them
     * only once a user has the handle. It refuses what would wait during a capture, and gives captured launches the
     * reduce memory of another stream, which must keep the buffers that it outgrows until it is released.
     */

    /* A number for the capture that is under way, which no other has, or 0. Fails if the stream cannot be used now, and
     * `error` may be NULL. */
    rq_status (*find_capture)(rq_stream *stream, uint64_t *capture, rq_error *error);

    /* Calls `function`, on any thread, once that capture's graph is gone and its replays are done. */
    rq_status (*call_after_capture)(rq_stream *stream, rq_host_function function, void *data, rq_error *error);

    /* Stands for `barrier`, and does not spoil a capture that is under way or that another thread begins meanwhile. */
    rq_status (*barrier_beside_capture)(rq_stream *stream, rq_error *error);

    /*
     * Optional: a graph's launches are joined by RQ_RUNTIME_COMPILES_JOINS, or not at all. Stands for `launch`, between
     * the same notifications, to run up to RQ_MAX_JOINED loops over one range of rank 1 that have no hooks and never
     * stop. Iteration i of each needs only iteration i of those before it. Results are stored after all iterations.
     *
     * `whole` has no kernel. Each part's grid_memory has only partials, which are its own.
     */
    rq_status (*launch_joined)(rq_stream *stream, const rq_launch *whole, const rq_launch *parts, uint32_t count,
                               rq_error *error);
} IRunQueueStream;

/* ---- Events ---- */

/* A point in a stream. The core waits for, queries and times only events that it has recorded. */
typedef struct IRunQueueEvent {
    uint32_t size;

    /* Moves the event to the end of the stream. Waits that were already issued keep the earlier point. */
    rq_status (*record)(rq_stream_event *event, rq_stream *stream, rq_error *error);

    /* Waits on the host, and reports a fault as `barrier` does. */
    rq_status (*wait)(rq_stream_event *event, rq_error *error);

    /* Makes the later commands of a stream on the same device wait. */
    rq_status (*make_stream_wait)(rq_stream_event *event, rq_stream *stream, rq_error *error);

    /* Never waits. Asked again and again, it says true in the end. */
    rq_status (*query)(rq_stream_event *event, bool *reached, rq_error *error);

    /* The time between two timed events that are both reached. */
    rq_status (*elapsed)(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error);

    /* The event may not be reached yet, and streams may still be waiting for it. */
    void (*destroy)(rq_stream_event *event);
} IRunQueueEvent;

/* ---- Reduction buffers ---- */

/*
 * The partials, the ticket and one slot for results, for the launches of one stream. For each launch the core calls
 * allocate_data, set_grid_size_and_allocate unless grid_size is right already, grid_memory_info, the stream's launch,
 * and then, if launch->host_waits, copy_value_from_device.
 *
 * One thread uses an object at a time. If the host did not wait, the next launch may take the object while the last
 * one still runs, so wait for the stream before freeing what that one uses. Buffers only grow: a steady loop never
 * allocates, and neither does a graph that is being captured.
 */
typedef struct IReduceMemory {
    uint32_t size;

    /*
     * Makes the slot hold `value_size` bytes, which may be 0, starting as a copy of `identity`. A change of size
     * resets the grid size to 0.
     */
    rq_status (*allocate_data)(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error);

    /* Makes room for one partial for each block. */
    rq_status (*set_grid_size_and_allocate)(rq_reduce_memory *memory, int32_t grid_size, rq_error *error);

    /* What set_grid_size_and_allocate last set. */
    int32_t (*grid_size)(const rq_reduce_memory *memory);

    /* Valid until the next call that allocates. */
    rq_grid_memory_info (*grid_memory_info)(const rq_reduce_memory *memory);

    /*
     * Waits until the launch and all before it are done and host_value holds the results, or reports the fault that
     * prevents it. Other threads may use the stream meanwhile.
     */
    rq_status (*copy_value_from_device)(rq_reduce_memory *memory, rq_error *error);

    /* Destroys the object. Called after a barrier, and before its stream is destroyed. */
    void (*release)(rq_reduce_memory *memory);
} IReduceMemory;

/* ---- Compilers ---- */

/* The bits of rq_compile_request.flags. */
enum {
    RQ_COMPILE_STRICT = 1 << 0,  /* --fp=strict */
    RQ_COMPILE_DEBUG = 1 << 1,   /* -g: keep line numbers. */
    RQ_COMPILE_NEAREST = 1 << 2, /* The target is a device's own, and any image that runs on it will do. */
    RQ_COMPILE_FAST = 1 << 3,    /* --fp=fast. It only allows, so a plugin may ignore it. */

    /* Only for RQ_RUNTIME_PREFERS_SOURCE: the module's kernels have RQ_KERNEL_TRAPS_EXACTLY. */
    RQ_COMPILE_UNOPTIMIZED = 1 << 4
};

/* A module's source, to be compiled for one target. */
typedef struct rq_compile_request {
    const char *name;        /* The module's, for messages. */
    const char *source;      /* Self-contained, in the dialect that docs/plugins.md describes. */
    uint32_t source_version; /* RQ_SOURCE_VERSION when it was written. */
    uint32_t flags;
    const char *target;
} rq_compile_request;

/* What a compiler made. It starts zeroed, and the caller frees both pointers with free(), on failure too. */
typedef struct rq_compile_result {
    void *data; /* The image, then a zero byte that `size` does not count. */
    size_t size;
    uint32_t layout_version;
    char *log; /* The compiler's whole output, or NULL. */
    int64_t reserved[4];
} rq_compile_result;

/* A short text that a plugin hands back. */
typedef struct rq_text {
    char text[1024];
} rq_text;

/* ---- What a kernel takes of a device ---- */

/* A plugin gives spills in the unit that its vendor's tools use: as bytes, or as registers. */
typedef enum rq_resource {
    RQ_RESOURCE_REGISTERS,         /* Of each thread. */
    RQ_RESOURCE_SCALAR_REGISTERS,  /* Of each wave. */
    RQ_RESOURCE_SHARED_BYTES,      /* Of each block, before what a launch asks for. */
    RQ_RESOURCE_STACK_BYTES,       /* Of each thread: its arrays, calls and spills together. */
    RQ_RESOURCE_SPILL_STORE_BYTES, /* What the instructions that spill move, each counted once ... */
    RQ_RESOURCE_SPILL_LOAD_BYTES,  /* ... and those that load it back. */
    RQ_RESOURCE_REGISTER_SPILLS,   /* The registers that such instructions store ... */
    RQ_RESOURCE_SCALAR_SPILLS      /* ... and the scalar ones. */
} rq_resource;

/* How much an image tells of a resource. */
typedef enum rq_figure_kind {
    RQ_FIGURE_ABSENT, /* The target has no such thing, or measures it otherwise. */
    RQ_FIGURE_EXACT,
    RQ_FIGURE_AT_LEAST /* At least 0 means unknown. */
} rq_figure_kind;

/* The amount of one resource. */
typedef struct rq_figure {
    int64_t value;
    rq_figure_kind kind;
} rq_figure;

/* A figure that is exact, or else a lower bound. */
static inline rq_figure rq_figure_of(int64_t value, bool is_exact)
{
    const rq_figure figure = {value, is_exact ? RQ_FIGURE_EXACT : RQ_FIGURE_AT_LEAST};
    return figure;
}

/* One kernel's figures by rq_resource, with room for later ones. */
typedef struct rq_resources {
    rq_figure figures[16];
} rq_resources;

/* ---- The backend ---- */

/* The bits of IRunnerRuntime.flags. */
enum {
    RQ_RUNTIME_EXACT_SIZES = 1 << 0, /* The pool must not round sizes up: the plugin guards each allocation's end. */
    RQ_RUNTIME_FREE_WAITS = 1 << 1,  /* `deallocate` waits for the whole device, so the core puts it off. */
    RQ_RUNTIME_LOAD_WAITS = 1 << 2,  /* So may `load_module`, so the core loads the process's modules ahead. */
    RQ_RUNTIME_SPECIALIZES = 1 << 3, /* `compile` is also asked for a kernel's variants, each as a module of its own. */

    /* What `compile` makes comes first, and the embedded images serve only if that fails. */
    RQ_RUNTIME_PREFERS_SOURCE = 1 << 4,

    /* `compile` is also asked for a graph's neighbouring loops as one kernel: see <runq/gpu/join.h>. */
    RQ_RUNTIME_COMPILES_JOINS = 1 << 5
};

/* What the factory returns. Devices, modules and kernels are opened once and last for the process. */
typedef struct IRunnerRuntime {
    uint32_t abi_version; /* RQ_PLUGIN_ABI_VERSION */
    uint32_t size;        /* sizeof(IRunnerRuntime) */
    const char *name;     /* The NAME in librunq_NAME.so. */
    int32_t score; /* `auto` takes the highest, and never 0. The host has 10, opencl 50, and the other GPUs 100. */
    uint32_t flags;

    const IRunQueueStream *stream;
    const IRunQueueEvent *event;        /* Optional, with create_event: recording an event waits for its stream. */
    const IReduceMemory *reduce_memory; /* Optional, with create_reduce_memory: the core builds it on `allocate`. */

    /*
     * Counts the visible devices: at least one. RQ_ERROR_UNAVAILABLE means that there is no driver or no device, and
     * `auto` passes on. Any other failure means that the driver is broken, and `auto` stops.
     */
    rq_status (*count_devices)(int32_t *count, rq_error *error);

    /* Fills a zeroed description, cheaply: `runq info` asks this of devices that it never opens. */
    rq_status (*describe_device)(int32_t index, rq_device_info *info, rq_error *error);

    /*
     * Called once for each device that is used. RQ_ERROR_UNAVAILABLE means that another process has it to itself, and
     * the core tries the next device unless the user named this one.
     */
    rq_status (*open_device)(int32_t index, rq_device **out, rq_error *error);

    /* Optional: none. The path and version of the vendor's library after count_devices, or NULL if none was opened. */
    const char *(*vendor_library)(void);

    /*
     * Allocates at least one byte, aligned to 256. The host reaches pinned and unified memory at the same address. Say
     * RQ_ERROR_OUT_OF_MEMORY, and the core trims and tries again.
     */
    rq_status (*allocate)(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error);

    /* Frees an allocation that no command uses any more. */
    void (*deallocate)(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes);

    /* Optional: advice is ignored. Gives advice about unified memory, or with `give` false takes it back. */
    rq_status (*advise)(rq_device *device, const void *pointer, size_t bytes, rq_advice advice, int32_t place,
                        bool give, rq_error *error);

    /* Optional: RQ_MEMORY_ORDINARY. The kind of an address that is not in one of the runner's own allocations. */
    rq_memory_kind (*pointer_kind)(rq_device *device, const void *pointer);

    /* Optional: total_memory less what the runner has allocated. */
    rq_status (*free_memory)(rq_device *device, uint64_t *bytes, rq_error *error);

    /*
     * Optional: runq-cc embeds nothing for this backend unless told to. The usual targets, as far as the compiler at
     * hand knows them, split by commas. RQ_ERROR_UNAVAILABLE if there is no compiler. Needs no device.
     */
    rq_status (*targets)(rq_text *out, rq_error *error);

    /*
     * Optional: only embedded images run. Serves both runq-cc and a first launch, and needs no device. Fails with
     * RQ_ERROR_UNSUPPORTED for an unknown target and with RQ_ERROR_COMPILE for bad source.
     */
    rq_status (*compile)(const rq_compile_request *request, rq_compile_result *result, rq_error *error);

    /*
     * Optional: what `compile` makes is not cached on disk. A text that changes whenever the compiler, its options or
     * the device header does.
     */
    rq_status (*compiler_identity)(rq_text *out, rq_error *error);

    /* How well an embedded image of any backend fits the device: 0 if not at all, and higher is better. */
    int32_t (*rank_image)(rq_device *device, const rq_image *image);

    /* Loads an image, whose data lasts. After RQ_ERROR_UNSUPPORTED the core tries the next best, then the compiler. */
    rq_status (*load_module)(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error);

    /* Called once for each kernel that is used. `info` lasts. */
    rq_status (*find_kernel)(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error);

    /*
     * Optional: the device's limits, and one block on each multiprocessor. Asked before each launch of a block kernel,
     * so it should be quick.
     */
    rq_status (*occupancy)(rq_device_kernel *kernel, int32_t threads_per_block, int32_t shared_memory_size,
                           rq_occupancy *out, rq_error *error);

    /* Chooses the grid. A cooperative launch gets exactly launch->count blocks. */
    rq_grid (*plan_launch)(const rq_launch *launch);

    /* Lower priorities are sooner, and 0 is the default. Streams do not wait for each other. */
    rq_status (*create_stream)(rq_device *device, int32_t priority, rq_stream **out, rq_error *error);

    /* Optional: rq_queue_wrap is unsupported. Borrows the user's stream, which `destroy` must leave alive. */
    rq_status (*wrap_stream)(rq_device *device, void *native_stream, rq_stream **out, rq_error *error);

    /* Optional, with `event`. Only a timed event is asked for `elapsed`. */
    rq_status (*create_event)(rq_device *device, bool timed, rq_stream_event **out, rq_error *error);

    /* Optional, with `reduce_memory`. Counts as a call on the stream. */
    rq_status (*create_reduce_memory)(rq_stream *stream, rq_reduce_memory **out, rq_error *error);

    /* Optional, both or neither. Opens and closes a range on this thread in the vendor's profiler. */
    void (*push_range)(const char *name);
    void (*pop_range)(void);

    /* Optional: librunq-algorithms runs its own kernels. A vendor's tuned ones: see <runq/algorithms_plugin.h>. */
    const struct IAlgorithms *algorithms;

    /* Optional: none. What else users may call the backend, then NULL. Any plugin's own name comes first. */
    const char *const *other_names;

    /* Optional, for RQ_RUNTIME_LOAD_WAITS. Loads what else the plugin would load later. It may be called again. */
    void (*load_ahead)(rq_device *device);

    /*
     * Optional: none. The features that it can compile and run, such as RQ_FEATURE_STOP, split by spaces. The core
     * refuses a kernel that needs any other.
     *
     * With RQ_FEATURE_STOP, a stop is RQ_ERROR_DEVICE in the words of RQ_STOP_FORMAT, from `launch` or else once from
     * the next wait. Nobody may wait for ever for the stopped thread, and the device stays usable. A kernel with
     * RQ_KERNEL_RECURSES needs 12 KiB for its frames, and stops before it has no more. Such a kernel also comes to a
     * plugin without the feature, where it runs unchecked.
     */
    const char *features;

    /*
     * Optional: `runq inspect` shows no figures. Fills a zeroed `out` from the bytes of one of this backend's images,
     * which may be damaged, and opens no driver or compiler. RQ_ERROR_UNSUPPORTED if such an image has no figures.
     */
    rq_status (*read_resources)(const rq_image *image, const rq_kernel_info *kernel, rq_resources *out,
                                rq_error *error);

    /*
     * Optional: nothing guards the pool's blocks. For a plugin that looks for mistakes: after the stream's commands so
     * far, only the first `usable` of an allocation's `bytes` are in use, and all keep their contents. Counts as a call
     * on the stream, which is NULL if no command has to come first.
     */
    void (*limit_memory)(rq_stream *stream, void *pointer, size_t usable, size_t bytes);

    /*
     * Optional: count_devices. Stands for it when `auto` asks, for a plugin that has devices which a program should get
     * only by name. Counts the others, which come first. A plugin that can tell that it has none need not start a
     * driver.
     */
    rq_status (*count_devices_for_auto)(int32_t *count, rq_error *error);
} IRunnerRuntime;

/*
 * The one symbol that a plugin exports. Called once. It only returns the table, which lasts for the process: opening
 * the vendor's libraries is left to the entries, which can say why that failed.
 */
RQ_API const IRunnerRuntime *rq_plugin_create(const rq_core_services *core);

#ifdef __cplusplus
}
#endif

#endif
