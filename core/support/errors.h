/*
 * Failures. Inside the core they travel as a status and an rq_error, as in plugins. A public function turns that pair
 * into the thread's last error as it returns.
 */
#ifndef RUNQ_CORE_ERRORS_H
#define RUNQ_CORE_ERRORS_H

#include <runq/backend.h>

#include <stdatomic.h>

/* Runs a function that rq_queue_call was given. */
void run_as_host_function(rq_host_function function, void *data);

/* How many of those the process is running, and whether this thread is. */
extern atomic_uint running_host_functions;
extern _Thread_local bool is_running_host_function;

/* The count comes first, since a shared library pays a call for each look at a thread-local. */
static inline bool in_host_function(void)
{
    return __builtin_expect(atomic_load_explicit(&running_host_functions, memory_order_relaxed) > 0, 0) &&
           is_running_host_function;
}

/* Makes a failure the thread's last error, after the backend's name unless that is NULL. Returns `status`. */
static inline rq_status error_publish(const char *backend, rq_status status, const rq_error *error)
{
    if (status != RQ_OK) {
        rq_set_last_error(status, "%s%s%s", backend ? backend : "", backend ? ": " : "",
                          error->message[0] ? error->message : "the plugin failed without saying why");
    }
    return status;
}

/* Puts a context and a colon before a failure's description. `error` may be NULL. */
__attribute__((format(printf, 2, 3))) void error_prefix(rq_error *error, const char *format, ...);

/* Fails for want of host memory, naming what it was for. */
#define out_of_memory(error, purpose) \
    rq_fail(error, (rq_status)RQ_ERROR_OUT_OF_MEMORY, "out of host memory for %s", purpose)

/* Fails because the caller asked for something wrong. */
#define invalid_argument(error, ...) rq_fail(error, (rq_status)RQ_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

/* Fails if a public function's argument is NULL. */
static inline rq_status api_require(const char *function, const void *argument, const char *name)
{
    if (!argument) {
        rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT, "%s: `%s` is NULL", function, name);
        return RQ_ERROR_INVALID_ARGUMENT;
    }
    return RQ_OK;
}

/* Also fails inside a host function, where a call could wait for itself, and empties the call's `error`. */
static inline rq_status api_enter(const char *function, const void *argument, const char *name, rq_error *error)
{
    error->message[0] = '\0';
    if (in_host_function()) {
        rq_set_last_error(RQ_ERROR_INVALID_ARGUMENT,
                          "%s was called from a host function, which must not call runq: call it after a barrier",
                          function);
        return RQ_ERROR_INVALID_ARGUMENT;
    }
    return api_require(function, argument, name);
}

/* Those two, with the names filled in. */
#define API_REQUIRE(argument) api_require(__func__, argument, #argument)
#define API_ENTER(argument, error) api_enter(__func__, argument, #argument, error)

/* For a function that returns nothing: tells whether `status` is success, and if not logs the last error. */
bool api_proceeds(rq_status status);

#endif
