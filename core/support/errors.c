#include "errors.h"

#include "log.h"
#include "text.h"

#include <string.h>

/* Room for an rq_error and what the core puts before it. */
#define MESSAGE_SIZE (sizeof(rq_error) + 512)

atomic_uint running_host_functions;
_Thread_local bool is_running_host_function;
static _Thread_local rq_status last_status;
static _Thread_local char last_message[MESSAGE_SIZE];

rq_status rq_last_status(void)
{
    return last_status;
}

const char *rq_last_error(void)
{
    return last_message;
}

rq_status rq_set_last_error(rq_status status, const char *format, ...)
{
    char message[MESSAGE_SIZE] = ""; /* A value may be the last message itself. */
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);

    memcpy(last_message, message, sizeof message);
    last_status = status;
    log_message(RQ_LOG_DEBUG, "error: %s", message);
    return status;
}

void error_prefix(rq_error *error, const char *format, ...)
{
    if (!error) {
        return;
    }
    rq_error whole;
    va_list values;
    va_start(values, format);
    vsnprintf(whole.message, sizeof whole.message, format, values);
    va_end(values);
    text_append(whole.message, sizeof whole.message, ": %s", error->message);
    *error = whole;
}

bool api_proceeds(rq_status status)
{
    if (status != RQ_OK) {
        log_message(RQ_LOG_WARNING, "%s", last_message);
    }
    return status == RQ_OK;
}

void run_as_host_function(rq_host_function function, void *data)
{
    running_host_functions++;
    is_running_host_function = true;
    function(data);
    is_running_host_function = false;
    running_host_functions--;
}
