/* Device times for a profiled queue, from a pair of timed events around each command. */
#ifndef RUNQ_CORE_TIMER_H
#define RUNQ_CORE_TIMER_H

#include "command.h"

struct timer;

/* Waits for the stream once, to relate the device's clock to the host's. */
rq_status timer_open(struct stream *stream, struct timer **out, rq_error *error);

/* command_issue, timed. When many commands are pending it first waits for the oldest. Needs the stream's lock. */
rq_status timer_issue(struct timer *timer, struct command *command, rq_error *error);

/* Adds what has finished to the profile, without waiting. Call it after a wait, and without the stream's lock. */
void timer_catch_up(struct timer *timer);

/* The same for every queue of a device. */
void timers_catch_up(const struct device *device);

/* Waits for what is pending, and adds it to the profile. */
void timer_close(struct timer *timer);

#endif
