/* Runs the node's C compiler. No other part of runq starts a child process where kernels run. */
#ifndef RUNQ_CHECK_COMPILER_H
#define RUNQ_CHECK_COMPILER_H

#include "context.h"

/* Like all that takes a context, these leave the step if they fail. */

/* The compiler's command, and what it says of its version. */
const char *compiler_version(context *run);

/* Builds a shared library from C, and returns its bytes. `said` receives the compiler's output, on failure too. */
text compiler_build(context *run, const char *code, const char *flags, text *said);

#endif
