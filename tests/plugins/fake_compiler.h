/*
 * A compiler that costs nothing, as entries for a plugin's table.
 *
 * The target says what it does: `crash`, `interrupt` its parent, `reject` the source, or succeed if the name starts
 * with `good`. At run time it takes any target. The source "broken" never compiles.
 */
#ifndef RUNQ_TESTS_FAKE_COMPILER_H
#define RUNQ_TESTS_FAKE_COMPILER_H

#include <runq/plugin.h>

/* The image is "TARGET:FLAGS", with layout version 7. At run time " from SOURCE" follows. */
rq_status fake_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error);

/* What MOCK_TARGETS holds. Without that variable it says that there is no compiler. */
rq_status fake_compiler_targets(rq_text *out, rq_error *error);

/* What MOCK_COMPILER holds, or "1". */
rq_status fake_compiler_identity(rq_text *out, rq_error *error);

#endif
