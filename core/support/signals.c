#include "signals.h"

#include <stddef.h>
#include <unwind.h>

void signals_hold(sigset_t *before)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

void signals_release(const sigset_t *before)
{
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

/* The outermost frame returns nowhere. The walk ends short of it at a signal, or at code with no unwinding tables. */
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *data)
{
    enum signal_state *state = data;
    int was_interrupted = 0;
    const bool returns = _Unwind_GetIPInfo(frame, &was_interrupted) != 0;
    if (was_interrupted) {
        *state = SIGNAL_IN_HANDLER;
        return _URC_END_OF_STACK;
    }
    *state = returns ? SIGNAL_UNKNOWN : SIGNAL_OUTSIDE_HANDLER;
    return _URC_NO_REASON;
}

enum signal_state signals_find_state(void)
{
    enum signal_state state = SIGNAL_UNKNOWN;
    _Unwind_Backtrace(visit_frame, &state);
    return state;
}
