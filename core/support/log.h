/* Diagnostics on stderr. */
#ifndef RUNQ_CORE_LOG_H
#define RUNQ_CORE_LOG_H

#include <runq/plugin.h>

/* Lets messages up to this rq_log_level through, or none for 0. It starts at RQ_LOG_WARNING. */
void log_set_level(int level);

/* Writes one line, in one piece so that the lines of threads and ranks do not mix. */
__attribute__((format(printf, 2, 3))) void log_message(rq_log_level level, const char *format, ...);

#endif
