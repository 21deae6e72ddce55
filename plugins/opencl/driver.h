/* The ICD loader, and the devices of all its platforms. */
#ifndef RUNQ_OPENCL_DRIVER_H
#define RUNQ_OPENCL_DRIVER_H

#include "symbols.h"

extern const rq_core_services *opencl_core;
extern loader_functions cl;

/* Opens the loader. */
rq_status driver_open(rq_error *error);

/* Its path, or NULL. */
const char *driver_library(void);

/* Whether calls must keep away from the driver: in a forked child, and once the process has begun to exit. */
bool driver_is_gone(void);

/* Begins a function that calls the driver. Until it returns, a fork that needs an idle driver waits. */
#define HOLD_DRIVER() __attribute__((cleanup(driver_leave), unused)) const bool driver_is_held = driver_enter()

/* The same for one that can fail, as it does if the driver is gone. */
#define USE_DRIVER(error) \
    HOLD_DRIVER();        \
    RQ_TRY(driver_require(error))

/* These serve the two macros. */
bool driver_enter(void);
void driver_leave(const bool *is_held);
rq_status driver_require(rq_error *error);

/* Has the process leave the drivers alone at its exit, before any library that they have loaded so far cleans up. */
void driver_close_at_exit(void);

/*
 * Has `finish` called before a fork and at the exit, with no other thread in a driver at the fork. A CPU's runtime
 * crashes if it cleans up under a running kernel, and at a child's exit it waits for ever for the parent's.
 */
void driver_needs_rest(void (*finish)(void));

/* The status of a call that returned `result`, for which the message says "cannot ACTION". */
static inline rq_status driver_check(cl_int result, const char *action, rq_error *error)
{
    switch (result) {
    case CL_SUCCESS:
        return RQ_OK;
    case CL_OUT_OF_HOST_MEMORY:
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot %s: out of host memory", action);
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot %s: out of device memory", action);
    default:
        return rq_fail(error, RQ_ERROR_DEVICE,
                       "cannot %s: OpenCL's error %d. If a kernel has faulted, RUNQ_BACKEND=check may find its line",
                       action, result);
    }
}

#endif
