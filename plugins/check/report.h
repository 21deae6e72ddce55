/* Words what a hook has found, and fails the device. */
#ifndef RUNQ_CHECK_REPORT_H
#define RUNQ_CHECK_REPORT_H

#include "watch.h"

/* An access to anything but a live allocation, or the block's shared memory. */
void report_stray(const watcher *own, const touch *made);

/* An access that races with an earlier one. */
void report_race(const watcher *own, const region *touched, const touch *made, const race *found);

/* A plain access to an array that the launch sums into. */
void report_race_with_sum(const watcher *own, const region *touched, const touch *made, const rq_parameter_info *sum);

/* An addition outside the array of an array sum. */
void report_missed_sum(const watcher *own, uint32_t site, const void *items, rq_index length, rq_index index);

#endif
