/*
 * The process's profile: totals for a table, and a timeline. Both are written when the process ends.
 *
 * A child that is forked from a profiled process is not profiled, since the totals and the file are its parent's.
 */
#ifndef RUNQ_CORE_PROFILE_H
#define RUNQ_CORE_PROFILE_H

#include "loader/settings.h"

enum activity {
    ACTIVITY_KERNEL,
    ACTIVITY_COMMAND, /* A copy, a fill, a prefetch or a host function. */
    ACTIVITY_REGION,
    ACTIVITY_COUNT
};

/* Something that took time. Its strings are from text_intern, and so outlive the library that held them. */
struct interval {
    enum activity activity;
    const char *name;
    const char *place; /* The backend, and for a kernel its module. */
    uint32_t track;
    int64_t start, duration; /* Nanoseconds, by clock_nanoseconds. */
};

/* Turns on what the settings ask for, and tells whether a runner with those settings is profiled. */
rq_status profile_start(const struct settings *settings, bool *profiled, rq_error *error);

/* Whether this process keeps a profile. */
bool profile_is_on(void);

/* Adds a track to the timeline, named by its description and its number. Returns the number, from 1. */
uint32_t profile_add_track(const char *description);

/* Accounts for an interval. One that lacks a string, for want of memory, is counted as lost. */
void profile_add(const struct interval *interval);

/* Counts intervals that could not be measured, so that the report can say that it is incomplete. */
void profile_count_lost(uint64_t count);

#endif
