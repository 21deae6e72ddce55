/*
 * The example plugin with a compiler whose target says what it does. Its image is "TARGET:FLAGS".
 *
 * MOCK_TARGETS holds its usual targets. Without that variable it has no compiler.
 */
#include <runq/plugin.h>

#include <signal.h>
#include <string.h>
#include <unistd.h>

const IRunnerRuntime *create_example(const rq_core_services *core);

static rq_status targets(rq_text *out, rq_error *error)
{
    const char *usual = getenv("MOCK_TARGETS");
    if (!usual) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "there is no mock compiler");
    }
    snprintf(out->text, sizeof out->text, "%s", usual);
    return RQ_OK;
}

static rq_status compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    if (strcmp(request->target, "crash") == 0) {
        raise(SIGKILL);
    } else if (strcmp(request->target, "interrupt") == 0) {
        kill(getppid(), SIGTERM); /* The parent is runq-cc. */
        pause();
    } else if (strcmp(request->target, "reject") == 0) {
        result->log = strdup("k.rq.c(2): error: one vendor's form\n2-k.rq.c:7:1: error: the other's");
        return rq_fail(error, RQ_ERROR_COMPILE, "the source was rejected");
    } else if (strncmp(request->target, "good", 4) != 0) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "no target %s", request->target);
    }
    char *image = NULL;
    const int size = asprintf(&image, "%s:%u", request->target, request->flags);
    if (size < 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    *result = (rq_compile_result){.data = image, .size = (size_t)size, .layout_version = 7};
    return RQ_OK;
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime runtime;
    runtime = *create_example(core);
    runtime.name = "mock";
    runtime.targets = targets;
    runtime.compile = compile;
    return &runtime;
}
