/* The process's timeline, in the Trace Event Format, which Perfetto opens. It goes to disk as it grows. */
#ifndef RUNQ_CORE_TRACE_H
#define RUNQ_CORE_TRACE_H

#include "profile.h"

/* Starts the file that will be NAME.json, or NAME.RANK.json unless `rank` is negative. Only the first is started. */
rq_status trace_open(const char *path, int32_t rank, rq_error *error);

/* Gives a track its name. Like the rest, it does nothing unless the file is open. */
void trace_name_track(uint32_t track, const char *name);

/* Adds an interval to its track. */
void trace_add(const struct interval *interval);

/* Gives the file its name if all of it was written, and otherwise removes it and warns. It is safe in a handler. */
void trace_close(void);

#endif
