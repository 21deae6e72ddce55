#include "log.h"

#include "files.h"

#include <stdatomic.h>
#include <string.h>

static atomic_int shown_level = RQ_LOG_WARNING;

void log_set_level(int level)
{
    atomic_store_explicit(&shown_level, level, memory_order_relaxed);
}

void log_write(const char *bytes, size_t size)
{
    file_write(fileno(stderr), bytes, size);
}

void log_message(rq_log_level level, const char *format, ...)
{
    if ((int)level > atomic_load_explicit(&shown_level, memory_order_relaxed)) {
        return;
    }
    char line[4096];
    char *end = stpcpy(line, level == RQ_LOG_WARNING ? "runq: warning: " : "runq: ");
    va_list values;
    va_start(values, format);
    vsnprintf(end, sizeof line - (size_t)(end - line), format, values);
    va_end(values);
    end += strlen(end);
    *end++ = '\n';
    log_write(line, (size_t)(end - line));
}
