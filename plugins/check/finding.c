#include "finding.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

static atomic_flag failure_is_claimed = ATOMIC_FLAG_INIT;
static rq_error first_failure;
static _Atomic(const char *) failure;

void finding_print(const char *message)
{
    static char prefix[] = "runq: check: ", newline[] = "\n";
    rq_error copy;
    const size_t length = strnlen(message, sizeof copy.message);
    memcpy(copy.message, message, length);

    const struct iovec line[] = {{prefix, sizeof prefix - 1}, {copy.message, length}, {newline, 1}};
    if (writev(STDERR_FILENO, line, 3) < 0) {
        return; /* There is nowhere else to say it. */
    }
}

rq_status finding_refuse(rq_error *error, const char *format, ...)
{
    rq_error finding;
    va_list values;
    va_start(values, format);
    vsnprintf(finding.message, sizeof finding.message, format, values);
    va_end(values);

    finding_print(finding.message);
    return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "%s", finding.message);
}

void finding_fail_device(const char *format, ...)
{
    if (atomic_flag_test_and_set(&failure_is_claimed)) {
        /* Later mistakes mostly follow from the first, whose description another thread may still be writing. */
        const char *none = NULL;
        atomic_compare_exchange_strong(&failure, &none, "the device has failed: stderr says why");
        return;
    }
    va_list values;
    va_start(values, format);
    vsnprintf(first_failure.message, sizeof first_failure.message, format, values);
    va_end(values);

    finding_print(first_failure.message);
    atomic_store(&failure, first_failure.message);
}

rq_status finding_device_status(rq_error *error)
{
    const char *message = atomic_load(&failure);
    return message ? rq_fail(error, RQ_ERROR_DEVICE, "%s", message) : RQ_OK;
}
