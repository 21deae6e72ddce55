/* Turns the signals of a faulting command into a result, and names the host's own faults in the device's memory. */
#ifndef RUNQ_CHECK_FAULT_H
#define RUNQ_CHECK_FAULT_H

#include <runq/plugin.h>

/* What the processor objected to. */
typedef struct fault {
    int signal; /* 0 after fault_abandon. */
    const void *address;
    const char *verb; /* "read", "wrote", or "touched" where the processor does not say. */
} fault;

/* Installs the signal handlers, unless they are in place. Programs and test frameworks replace them at any time. */
void fault_watch(void);

/* Runs work(data). Returns false, and fills `out`, if a fault or fault_abandon cut it short. */
bool fault_try(void (*work)(void *data), void *data, fault *out);

/* Leaves this thread's fault_try at once. */
_Noreturn void fault_abandon(void);

/* The same after a signal, so that a debugger stops where a hook has found a mistake. */
_Noreturn void fault_break(void);

/* Says what happened, such as "wrote past the end of allocation 2 ..." or "divided an integer by zero". */
rq_text fault_describe(const fault *happened);

#endif
