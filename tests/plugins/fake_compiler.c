#include "fake_compiler.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

rq_status fake_compiler_identity(rq_text *out, rq_error *error)
{
    (void)error;
    const char *identity = getenv("MOCK_COMPILER");
    snprintf(out->text, sizeof out->text, "%s", identity ? identity : "1");
    return RQ_OK;
}

rq_status fake_compiler_targets(rq_text *out, rq_error *error)
{
    const char *usual = getenv("MOCK_TARGETS");
    if (!usual) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "there is no mock compiler");
    }
    snprintf(out->text, sizeof out->text, "%s", usual);
    return RQ_OK;
}

rq_status fake_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    const bool at_run_time = request->flags & RQ_COMPILE_NEAREST;
    if (strcmp(request->target, "crash") == 0) {
        raise(SIGKILL);
    } else if (strcmp(request->target, "interrupt") == 0) {
        kill(getppid(), SIGTERM); /* The parent is runq-cc. */
        pause();
    } else if (strcmp(request->target, "reject") == 0) {
        result->log = strdup("k.rq.c(2): error: one vendor's form\n2-k.rq.c:7:1: error: the other's");
        return rq_fail(error, RQ_ERROR_COMPILE, "the source was rejected");
    } else if (strcmp(request->source, "broken") == 0) {
        result->log = strdup("k.rq.c:3: no such thing");
        return rq_fail(error, RQ_ERROR_COMPILE, "it does not compile");
    } else if (!at_run_time && strncmp(request->target, "good", 4) != 0) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "no target %s", request->target);
    }
    char *image = NULL;
    const int size = asprintf(&image, "%s:%u%s%s", request->target, request->flags, at_run_time ? " from " : "",
                              at_run_time ? request->source : "");
    if (size < 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    *result = (rq_compile_result){.data = image, .size = (size_t)size, .layout_version = 7};
    return RQ_OK;
}
