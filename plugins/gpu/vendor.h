/*
 * What a GPU vendor's folder provides: thin calls into its driver and its compiler, with no policy of their own. The
 * rest of the plugin is written once, in this folder, over this header.
 *
 * Calls that take a stream, event, graph, module, kernel or address are made between vendor_enter and vendor_leave.
 */
#ifndef RUNQ_GPU_VENDOR_H
#define RUNQ_GPU_VENDOR_H

#include "library.h"

#include <runq/plugin.h>

/* The vendor's own handles, under neutral names. */
typedef struct vendor_context vendor_context;
typedef struct vendor_stream vendor_stream;
typedef struct vendor_event vendor_event;
typedef struct vendor_graph vendor_graph;
typedef struct vendor_module vendor_module;
typedef struct vendor_kernel vendor_kernel;
typedef struct vendor_program vendor_program;

/* The backend's name, and its others, which end in NULL. */
extern const char vendor_name[];
extern const char *const vendor_other_names[];

/* ---- Results (runtime.c) ---- */

/* The driver's error code, or 0 for success. */
typedef int vendor_result;

/* Returns from the calling function if the call fails. */
#define VENDOR_TRY(call)                                          \
    do {                                                          \
        const vendor_result vendor_tried = (vendor_result)(call); \
        if (vendor_tried != 0) {                                  \
            return vendor_tried;                                  \
        }                                                         \
    } while (0)

/* What a failure means. */
typedef enum vendor_failure {
    VENDOR_OTHER,
    VENDOR_NOT_READY, /* A query's way to say "not yet". */
    VENDOR_NO_DEVICE,
    VENDOR_DEVICE_TAKEN, /* Another process has it to itself. */
    VENDOR_INVALID_VALUE,
    VENDOR_OUT_OF_MEMORY,
    VENDOR_UNSUPPORTED, /* Also an image that the driver cannot use, and a capture that was spoilt. */
    VENDOR_FAULT,       /* A kernel went wrong, and the device stays unusable for this process. */
    VENDOR_SHUT_DOWN    /* The process is exiting. */
} vendor_failure;

/* Sorts a result that is not 0. */
vendor_failure vendor_classify(vendor_result result);

/* The driver's name and words for a result. */
rq_text vendor_explain(vendor_result result);

/* ---- Devices (runtime.c) ---- */

/* The variables that hide devices, then NULL. */
extern const char *const vendor_masks[];

/* Where the driver's library may be. */
extern const library_search vendor_driver_search;

/* Takes the driver's symbols, and tells its version for messages. Called once, before any other call of the driver. */
rq_status vendor_bind_driver(const library *opened, rq_text *version, rq_error *error);

/* False if the machine plainly has none of the vendor's devices, whatever state its libraries are in. */
bool vendor_may_have_devices(void);

/* Starts the driver and counts its devices. */
vendor_result vendor_start(int32_t *count);

/* What may be behind VENDOR_NO_DEVICE, beyond the masks: a clause that starts with "; ", or nothing. */
rq_text vendor_explain_absence(vendor_result result);

/* Fills all of a zeroed description but its index, without opening the device. */
vendor_result vendor_describe_device(int32_t index, rq_device_info *info);

/* An open device, and what it can do beyond its rq_device_info. */
typedef struct vendor_device {
    vendor_context *context;   /* NULL if the index says it all. */
    uint64_t max_grid_threads; /* Blocks times threads, in one launch. */
    size_t max_pitch;          /* Of a 2-D copy. */
    int32_t index;
    int32_t max_cooperative_waves; /* On a multiprocessor, if the driver's occupancy can be too high. Otherwise 0. */
    int32_t shared_memory_granule; /* What a block's shared memory is rounded to, if that leaves it out. Otherwise 0. */
    bool lacks_host_atomics;       /* The link to the host may lose atomics. */
    bool events_read_streams;      /* Asking about an event reads the stream on which it was recorded. */
    bool concurrent_unified;       /* The host may touch unified memory while a kernel runs. */
    bool calls_host;               /* Streams run host functions. */
    bool captures;                 /* Streams can be captured into graphs ... */
    bool captures_cooperative;     /* ... with cooperative launches among their commands. */
} vendor_device;

/* Opens a device for the life of the process. */
vendor_result vendor_open_device(int32_t index, vendor_device *out);

/* What vendor_leave needs to undo vendor_enter. */
typedef int vendor_scope;

/* Makes the device current on this thread, unless it is already. */
vendor_result vendor_enter(const vendor_device *device, vendor_scope *scope);

/* Gives the thread back what was current before. */
void vendor_leave(vendor_scope scope);

/*
 * While any thread captures a stream, a driver by default spoils the capture at another's allocation or wait. These
 * lift that for the calling thread, and put its own mode back.
 */
int vendor_allow_beside_captures(void);
void vendor_restore_capture_mode(int mode);

/* ---- Memory (memory.c) ---- */

/*
 * Pinned memory has the same address on the host and on every device. The host sees a running kernel's stores to it,
 * unless `device_cached` asks for memory whose atomics are done in the device's cache, and not over the link.
 */
vendor_result vendor_allocate(rq_memory_kind kind, size_t bytes, bool device_cached, void **out);

/* Waits for the whole device, and spoils no capture. */
vendor_result vendor_deallocate(rq_memory_kind kind, void *pointer);

/* An address that the driver does not know is RQ_MEMORY_ORDINARY, and no failure. */
vendor_result vendor_pointer_kind(const void *pointer, rq_memory_kind *out);

/* The device's free bytes. */
vendor_result vendor_free_memory(size_t *bytes);

/* For unified memory only. A place is a device's index or RQ_HOST. */
vendor_result vendor_advise(const void *pointer, size_t bytes, rq_advice advice, int32_t place, bool give);
vendor_result vendor_prefetch(vendor_stream *stream, const void *pointer, size_t bytes, int32_t place);

/* The driver's asynchronous copies and fill. They keep the stream's order only for memory that the driver knows. */
vendor_result vendor_copy(vendor_stream *stream, void *to, const void *from, size_t bytes);
vendor_result vendor_copy_rows(vendor_stream *stream, const rq_memory_copy *copy, bool to_host, bool from_host);
vendor_result vendor_fill(vendor_stream *stream, void *to, uint8_t byte, size_t bytes);

/* ---- Streams and graphs (stream.c) ---- */

/* A stream that does not wait for the null stream. The driver clamps the priority. */
vendor_result vendor_create_stream(int32_t priority, vendor_stream **out);
vendor_result vendor_destroy_stream(vendor_stream *stream);

/* Whether a user's stream runs on the device. */
vendor_result vendor_stream_is_on(vendor_stream *stream, const vendor_device *device, bool *out);

/* Waits for the stream's work, or says VENDOR_NOT_READY instead of waiting. */
vendor_result vendor_wait_for_stream(vendor_stream *stream);
vendor_result vendor_query_stream(vendor_stream *stream);

/* Only on a device that `calls_host`. */
vendor_result vendor_call(vendor_stream *stream, rq_host_function function, void *data);

/* Captures in the mode that bans nothing on other threads. Ending makes a graph that is ready to launch. */
vendor_result vendor_begin_capture(vendor_stream *stream);
vendor_result vendor_end_capture(vendor_stream *stream, vendor_graph **out);
vendor_result vendor_launch_graph(vendor_stream *stream, vendor_graph *graph);
vendor_result vendor_destroy_graph(vendor_graph *graph);

/* The quickest way to learn that vendor_find_capture would find none. It needs no current device. False if in doubt. */
bool vendor_is_plainly_uncaptured(vendor_stream *stream);

/* The number of the capture that a stream is in, or 0. VENDOR_UNSUPPORTED if using it would spoil another's. */
vendor_result vendor_find_capture(vendor_stream *stream, uint64_t *capture);

/* Has the graph of that capture call `function` when it, and all that was made from it, is gone. */
vendor_result vendor_call_after_capture(vendor_stream *stream, rq_host_function function, void *data);

/* ---- Events (event.c) ---- */

/* The calls behind the entries of IRunQueueEvent. A query says VENDOR_NOT_READY until the event is reached. */
vendor_result vendor_create_event(bool timed, vendor_event **out);
vendor_result vendor_record_event(vendor_event *event, vendor_stream *stream);
vendor_result vendor_wait_for_event(vendor_event *event);
vendor_result vendor_make_stream_wait(vendor_event *event, vendor_stream *stream);
vendor_result vendor_query_event(vendor_event *event);
vendor_result vendor_elapsed(vendor_event *start, vendor_event *end, float *milliseconds);
vendor_result vendor_destroy_event(vendor_event *event);

/* ---- Modules and launches (module.c) ---- */

/* How well one of this backend's images fits a device of that target: 0 if not at all. Needs no current device. */
int32_t vendor_rank_image(const char *device_target, const rq_image *image);

/* Loads an image for the life of the process. */
vendor_result vendor_load_module(const void *image, vendor_module **out);

/* A kernel and its limits. */
typedef struct vendor_kernel_info {
    vendor_kernel *handle;
    int max_threads_per_block;
    int static_shared_memory;
    int default_shared_memory; /* The dynamic bytes that it may have without vendor_allow_shared_memory. */
    int stack_size;            /* In each thread, not counting recursion. */
    bool can_overlap;          /* Its target and the driver let it start while the kernel before it drains. */
} vendor_kernel_info;

/* Looks a kernel up by its symbol. */
vendor_result vendor_find_kernel(vendor_module *module, const char *symbol, vendor_kernel_info *out);

/* Raises the most dynamic shared memory that a kernel may have. */
vendor_result vendor_allow_shared_memory(vendor_kernel *kernel, int32_t bytes);

/* The bytes of stack that each thread of a recursive kernel has. Setting it may wait for the whole device. */
vendor_result vendor_stack_limit(size_t *bytes);
vendor_result vendor_set_stack_limit(size_t bytes);

/* How many such blocks run at once on a multiprocessor. */
vendor_result vendor_occupancy(vendor_kernel *kernel, int32_t threads, int32_t shared_memory_size, int *blocks);

/*
 * Launches on launch->grid. `parameters` has the address of each of the entry point's arguments. With `overlaps`, it is
 * left to the kernel to wait for the one before it.
 */
vendor_result vendor_launch(vendor_stream *stream, vendor_kernel *kernel, const rq_launch *launch, bool overlaps,
                            void **parameters);

/* ---- Figures (resources.c) ---- */

/* The entry read_resources, for the kernel of that symbol. */
rq_status vendor_read_resources(const rq_image *image, const char *symbol, rq_resources *out, rq_error *error);

/* ---- Profiler ranges (range.c) ---- */

/* They need no device, and cost next to nothing with no profiler attached. */
void vendor_push_range(const char *name);
void vendor_pop_range(void);

/* ---- The compiler (compile.c). It needs no driver, and its results are its own codes. ---- */

/* What never changes about a compiler. Each list ends in NULL. */
typedef struct vendor_compiler {
    const char *name;
    const char *const *usual_targets;
    const char *const *options;          /* For every module, and then ... */
    const char *const *strict_options;   /* ... these for --fp=strict ... */
    const char *const *fast_options;     /* ... these for --fp=fast ... */
    const char *const *contract_options; /* ... or else these ... */
    const char *const *debug_options;    /* ... and these for -g. */
} vendor_compiler;

extern const vendor_compiler vendor_compiler_traits;

/* Finds the compiler and loads it. Called once, before the calls below. */
rq_status vendor_open_compiler(rq_error *error);

/* The release of each library that may have a part in a compilation. No path: nodes that share a cache differ in those.
 */
rq_text vendor_compiler_version(void);

/*
 * The target to compile for: the one asked for, or with `nearest` perhaps another whose images run on it.
 * RQ_ERROR_UNSUPPORTED, with the choices, if the compiler knows of none.
 */
rq_status vendor_choose_target(const char *target, bool nearest, rq_text *out, rq_error *error);

/* Headers that a program can include, as the compilers take them. */
typedef struct vendor_headers {
    int count;
    const char **names, **texts;
} vendor_headers;

/* A program is one compilation, for a target that vendor_choose_target gave. Its inputs must outlive it. */
int vendor_create_program(const char *target, const char *source, const vendor_headers *headers, vendor_program **out);
void vendor_destroy_program(vendor_program *program);

/* The most options that vendor_compile_program adds. */
#define VENDOR_ADDED_OPTIONS 8

/* Compiles for that target. `options` has room for VENDOR_ADDED_OPTIONS more. */
int vendor_compile_program(vendor_program *program, const char *target, const char **options, int count);

/* What a compilation leaves. */
typedef enum vendor_output {
    VENDOR_LOG,
    VENDOR_IMAGE
} vendor_output;

/* Copies an output to `to`, or if that is NULL tells its size. */
int vendor_read_output(vendor_program *program, const char *target, vendor_output output, char *to, size_t *size);

/* What one of the compiler's failures amounts to, and its name for it. */
rq_status vendor_compiler_status(int result);
const char *vendor_explain_compiler(int result);

#endif
