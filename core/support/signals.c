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
static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *reached_the_end)
{
    int was_interrupted = 0;
    const bool returns = _Unwind_GetIPInfo(frame, &was_interrupted) != 0;
    *(bool *)reached_the_end = !returns && !was_interrupted;
    return was_interrupted ? _URC_END_OF_STACK : _URC_NO_REASON;
}

bool signals_may_have_interrupted(void)
{
    bool reached_the_end = false;
    _Unwind_Backtrace(visit_frame, &reached_the_end);
    return !reached_the_end;
}
