/*
 * A plugin that has the front end read each module's source and print it again. The plugin at the path REPRINTER_BASE
 * compiles and runs the result.
 */
#include "reading.h"

#include <runq/plugin.h>

#include <dlfcn.h>
#include <stdlib.h>

static const IRunnerRuntime *base;

static rq_status compile_reprinted(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    bool succeeded;
    char *printed = reprint_module(request->source, &succeeded);
    if (!succeeded) {
        result->log = printed;
        return rq_fail(error, RQ_ERROR_COMPILE, "the front end refuses the source of %s", request->name);
    }
    rq_compile_request changed = *request;
    changed.source = printed;
    const rq_status status = base->compile(&changed, result, error);
    free(printed);
    return status;
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime runtime;
    void *library = dlopen(getenv("REPRINTER_BASE"), RTLD_NOW | RTLD_LOCAL);
    __typeof__(rq_plugin_create) *create = library ? dlsym(library, "rq_plugin_create") : NULL;
    if (!create) {
        return NULL;
    }
    base = create(core);
    runtime = *base;
    runtime.name = "reprinter";
    runtime.compile = compile_reprinted;
    return &runtime;
}
