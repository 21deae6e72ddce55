/* For what must still work when a signal's handler calls exit, over whatever its thread was doing. */
#ifndef RUNQ_CORE_SIGNALS_H
#define RUNQ_CORE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Keeps handlers from running on this thread until signals_release is given the same `before`. */
void signals_hold(sigset_t *before);
void signals_release(const sigset_t *before);

/* What this thread's stack shows. */
enum signal_state {
    SIGNAL_OUTSIDE_HANDLER,
    SIGNAL_IN_HANDLER,
    SIGNAL_UNKNOWN /* Some of its code has no unwinding tables. */
};

/* Neither waits nor allocates. */
enum signal_state signals_find_state(void);

#endif
