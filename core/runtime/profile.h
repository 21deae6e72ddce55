/*
 * The process's profile: totals for a table, and a timeline. Both are written when the process ends.
 *
 * A child that is forked from a profiled process is not profiled, since the totals and the file are its parent's.
 */
#ifndef RUNQ_CORE_PROFILE_H
#define RUNQ_CORE_PROFILE_H

#include "loader/settings.h"
#include "totals.h"

/* One time that something ran. */
struct interval {
    struct total *total; /* NULL for want of memory, and then the interval stays missing. */
    uint32_t track;
    int64_t start, duration; /* Nanoseconds, by clock_nanoseconds. */
};

/* Turns on what the settings ask for, and tells whether a runner with those settings is profiled. */
rq_status profile_start(const struct settings *settings, bool *profiled, rq_error *error);

/* Whether this process keeps a profile. */
bool profile_is_on(void);

/* Adds a track to the timeline, named by its description and its number. Returns the number, from 1. */
uint32_t profile_add_track(const char *description);

/* Counts an interval as missing until it is added, so that the report can say whether it is complete. */
void profile_expect_interval(void);

/* Accounts for an interval that was expected. */
void profile_add(const struct interval *interval);

#endif
