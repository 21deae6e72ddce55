/* The serial backend's compiler: the system's C compiler, which makes a shared library of a module's source. */
#ifndef RUNQ_TESTS_SERIAL_COMPILE_H
#define RUNQ_TESTS_SERIAL_COMPILE_H

#include <runq/plugin.h>

/* A bit of rq_compile_request.flags for tests alone: the device header then has no array sums. */
#define SERIAL_COMPILE_AS_FIRST_RELEASE (1U << 31)

/* The one target. */
#define SERIAL_TARGET "c11"

/* IRunnerRuntime's entries. */
rq_status serial_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error);
rq_status serial_compiler_identity(rq_text *out, rq_error *error);

#endif
