/* The plugins as tools and libraries see them: for listing backends, calling their compilers, and adding commands. */
#ifndef RUNQ_BACKEND_H
#define RUNQ_BACKEND_H

#include <runq/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A file named librunq_NAME.so on the search path. It only grows at the end, and lasts for the process. */
typedef struct rq_backend {
    const char *name;
    const char *path;
    const IRunnerRuntime *runtime; /* The core's copy, or NULL if the file was refused ... */
    const char *refusal;           /* ... and then why. */
} rq_backend;

/* Opens the index-th plugin on the search path. `*out` is NULL past the last one. No driver is touched. */
RQ_API rq_status rq_backend_at(size_t index, const rq_backend **out);

/* Opens the plugin of that name or alias, spelled as in RUNQ_BACKEND. Fails if it is missing or refused. */
RQ_API rq_status rq_backend_find(const char *name, const rq_backend **out);

/* The backend and device that rq_runner_create would open. */
typedef struct rq_backend_choice {
    const rq_backend *backend;
    int32_t device;
    rq_text reason; /* Which setting, score or launcher variable decided. */
    int64_t reserved[4];
} rq_backend_choice;

/* Makes rq_runner_create's choice, or fails as it would, without opening the device. */
RQ_API rq_status rq_backend_choose(const char *backend, rq_backend_choice *out);

/* As rq_runner_create, with this node-local rank in place of the one in the launcher's variables. */
RQ_API rq_status rq_runner_create_for_rank(const char *backend, int32_t local_rank, rq_runner **out);

/* The runner's plugin. */
RQ_API const IRunnerRuntime *rq_runner_runtime(const rq_runner *runner);

/* That plugin's object for the runner's device. */
RQ_API rq_device *rq_runner_plugin_device(const rq_runner *runner);

/* Whether a result at this address is written in queue order. If not, the call that makes it waits. */
RQ_API bool rq_result_is_queued(rq_runner *runner, const void *result);

/*
 * rq_alloc_async, for device memory that only the queue's next commands use, and that rq_free_async then takes back. In
 * a graph it shares its place with other such memory, and never with what the user allocates afterwards.
 */
RQ_API void *rq_alloc_scratch(rq_queue *queue, size_t bytes);

/* Issues work on a plugin's stream, without waiting or allocating. */
typedef rq_status (*rq_stream_function)(rq_stream *stream, const void *data, rq_error *error);

/*
 * Makes `function` a command of the queue, which can be recorded in a graph and is profiled under `name`. The `size`
 * bytes at `data` are copied if the command is kept.
 */
RQ_API rq_status rq_queue_submit(rq_queue *queue, const char *name, rq_stream_function function, const void *data,
                                 size_t size);

/* Makes this the thread's last failure, and returns `status`. */
RQ_API rq_status rq_set_last_error(rq_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Notes that the thread's last failure cost the queue a command, so that a recording in progress fails. Takes NULL. */
RQ_API void rq_queue_note_failure(rq_queue *queue);

/* Calls `visit` for each module in the process, but for those that 0.1 built. Its library stays loaded meanwhile. */
RQ_API void rq_modules_visit(void (*visit)(rq_module *module, void *data), void *data);

/*
 * Looks in the compile cache for what a tool stored under a text. `*data` is then memory from malloc, or NULL if there
 * is no such entry. It fails only for a wrong setting.
 */
RQ_API rq_status rq_cache_find(const char *key, void **data, size_t *size);

/* Stores such an entry, in place of any other, as far as the cache is on and has room. */
RQ_API rq_status rq_cache_store(const char *key, const void *data, size_t size);

#ifdef __cplusplus
}
#endif

#endif
