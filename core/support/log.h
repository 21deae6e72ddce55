/* Diagnostics on stderr. They go round stdio, whose lock a thread may hold while its signal's handler calls exit. */
#ifndef RUNQ_CORE_LOG_H
#define RUNQ_CORE_LOG_H

#include <runq/plugin.h>

/* Lets messages up to this rq_log_level through, or none for 0. It starts at RQ_LOG_WARNING. */
void log_set_level(int level);

/* Writes bytes as they are, at every level. */
void log_write(const char *bytes, size_t size);

/* Writes one line, in one piece so that the lines of threads and ranks do not mix. */
__attribute__((format(printf, 2, 3))) void log_message(rq_log_level level, const char *format, ...);

#endif
