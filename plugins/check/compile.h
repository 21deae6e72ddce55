/* Turns a module's source into watched code: a shared library with a hook on each access. */
#ifndef RUNQ_CHECK_COMPILE_H
#define RUNQ_CHECK_COMPILE_H

#include <runq/plugin.h>

/* IRunnerRuntime's entries. */
rq_status compile_watched(const rq_compile_request *request, rq_compile_result *result, rq_error *error);
rq_status compile_identity(rq_text *out, rq_error *error);

#endif
