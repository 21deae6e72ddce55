/* A timeline in the Trace Event Format, which Perfetto opens. It goes to disk as it grows. One thread uses it at a
 * time. */
#ifndef RUNQ_CORE_TRACE_H
#define RUNQ_CORE_TRACE_H

#include "profile.h"

struct trace;

/* Starts the file that will be NAME.json, or NAME.RANK.json unless `rank` is negative. */
rq_status trace_open(const char *path, int32_t rank, struct trace **out, rq_error *error);

/* Gives a track its name. */
void trace_name_track(struct trace *trace, uint32_t track, const char *name);

/* Adds an interval to its track. */
void trace_add(struct trace *trace, const char *category, const struct interval *interval);

/* Gives the file its name if all of it was written, and otherwise removes it and warns. Frees the trace. */
void trace_close(struct trace *trace);

#endif
