#include "log.h"

#include <stdatomic.h>

static atomic_int shown_level = RQ_LOG_WARNING;

void log_set_level(int level)
{
    atomic_store_explicit(&shown_level, level, memory_order_relaxed);
}

void log_message(rq_log_level level, const char *format, ...)
{
    if ((int)level > atomic_load_explicit(&shown_level, memory_order_relaxed)) {
        return;
    }
    char line[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    fprintf(stderr, "runq: %s%s\n", level == RQ_LOG_WARNING ? "warning: " : "", line);
}
