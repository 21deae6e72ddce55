/* Turns results into statuses and messages. */
#include "gpu.h"

bool gpu_is(vendor_result result, vendor_failure failure)
{
    return result > 0 && vendor_classify(result) == failure;
}

static rq_status fail_in_driver(vendor_result result, const char *action, rq_error *error)
{
    rq_status status = RQ_ERROR_DEVICE;
    const char *advice = "", *hint = "";
    switch (vendor_classify(result)) {
    case VENDOR_OUT_OF_MEMORY:
        status = RQ_ERROR_OUT_OF_MEMORY;
        break;
    case VENDOR_UNSUPPORTED:
        status = RQ_ERROR_UNSUPPORTED;
        break;
    case VENDOR_DEVICE_TAKEN:
        status = RQ_ERROR_UNAVAILABLE;
        advice = ". It is in an exclusive compute mode, and another process has it";
        break;
    case VENDOR_FAULT:
        advice = ". A kernel faulted, and the device stays unusable for this process: RUNQ_SYNC=1 shows which kernel, "
                 "and RUNQ_BACKEND=check finds bad pointers";
        if (gpu_may_have_recursed) {
            hint = ". A recursive function with very large callees may also have run out of stack";
        }
        break;
    case VENDOR_SHUT_DOWN:
        return rq_fail(error, status, "cannot %s: the process is exiting, and the driver has shut down", action);
    default:
        break;
    }
    const rq_text cause = vendor_explain(result);
    return rq_fail(error, status, "cannot %s: %s%s%s", action, cause.text, advice, hint);
}

rq_status gpu_fail(vendor_result result, rq_error *error, const char *action, ...)
{
    char what[512];
    va_list values;
    va_start(values, action);
    vsnprintf(what, sizeof what, action, values);
    va_end(values);

    switch (result) {
    case GPU_FORKED:
        return rq_fail(error, RQ_ERROR_DEVICE,
                       "cannot %s: a GPU's driver does not survive fork, and this process was forked after it "
                       "started. Fork before the first runner is created, or exec in the child",
                       what);
    case GPU_NO_HOST_MEMORY:
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot %s: the host is out of memory", what);
    case GPU_NOT_CAPTURABLE:
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "cannot %s while the stream is being captured into a graph", what);
    case GPU_RESULT_MISSING:
        return rq_fail(error, RQ_ERROR_DEVICE, "cannot %s: the kernel ended without storing it", what);
    case GPU_STREAM_UNREADABLE:
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "cannot %s: the driver would read their stream, so do it outside captures and, if the stream is "
                       "wrapped, before rq_queue_destroy",
                       what);
    default:
        return fail_in_driver(result, what, error);
    }
}
