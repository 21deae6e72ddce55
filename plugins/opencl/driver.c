#include "driver.h"

#include <pthread.h>
#include <stdatomic.h>

const rq_core_services *opencl_core;
loader_functions cl;

static const char is_exiting[] =
    "the process is exiting, and OpenCL's drivers have closed: finish with the device before exit is called";

static library loader;
static _Atomic(const char *) why_gone;
static void (*_Atomic finish_work)(void);

static pthread_rwlock_t gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool is_inside, has_shut_gate;

/* ---- Forks and the exit ---- */

static void before_fork(void)
{
    has_shut_gate = finish_work && !why_gone && !is_inside; /* A driver may itself fork, to link. */
    if (has_shut_gate) {
        pthread_rwlock_wrlock(&gate);
        finish_work();
    }
}

static void after_fork_in_parent(void)
{
    if (has_shut_gate) {
        pthread_rwlock_unlock(&gate);
    }
}

static void after_fork_in_child(void)
{
    why_gone = "this process was forked after OpenCL had started, and a driver's threads do not follow a fork: "
               "open the device only in the child, or call exec";
}

static void close_driver(void)
{
    if (finish_work && !why_gone && !is_inside) {
        finish_work();
    }
    if (!why_gone) {
        why_gone = is_exiting;
    }
}

void driver_close_at_exit(void)
{
    atexit(close_driver);
}

void driver_needs_rest(void (*finish)(void))
{
    finish_work = finish;
}

bool driver_enter(void)
{
    if (is_inside || why_gone) {
        return false;
    }
    pthread_rwlock_rdlock(&gate);
    is_inside = true;
    return true;
}

void driver_leave(const bool *is_held)
{
    if (*is_held) {
        is_inside = false;
        pthread_rwlock_unlock(&gate);
    }
}

/* ---- Calls ---- */

rq_status driver_open(rq_error *error)
{
    const library_search search = {.sonames = (const char *const[]){"libOpenCL.so.1", NULL}};
    loader_functions *table = &cl;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(LOADER_FUNCTIONS)};
    RQ_TRY(library_open(&search, "OpenCL loader", &loader, error));
    RQ_TRY(library_bind(&loader, symbols, COUNT_OF(symbols), error));
    return driver_check(pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) ? CL_OUT_OF_HOST_MEMORY
                                                                                               : CL_SUCCESS,
                        "start", error);
}

const char *driver_library(void)
{
    return loader.path;
}

bool driver_is_gone(void)
{
    return why_gone != NULL;
}

rq_status driver_require(rq_error *error)
{
    const char *why = why_gone;
    return why ? rq_fail(error, why == is_exiting ? RQ_ERROR_UNAVAILABLE : RQ_ERROR_DEVICE, "%s", why) : RQ_OK;
}
