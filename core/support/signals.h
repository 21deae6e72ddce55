/* For what must still work when a signal's handler calls exit, over whatever its thread was doing. */
#ifndef RUNQ_CORE_SIGNALS_H
#define RUNQ_CORE_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

/* Keeps handlers from running on this thread until signals_release is given the same `before`. */
void signals_hold(sigset_t *before);
void signals_release(const sigset_t *before);

/* False only if this thread's whole stack shows that it is in no handler. Neither waits nor allocates. */
bool signals_may_have_interrupted(void);

#endif
