/*
 * A plugin with a compiler that sees only the headers of release 0.1. It borrows the entries of `serial`, and holds
 * each request to that release's dialect. Its table is followed by rubbish.
 */
#include "../plugins/serial/compile.h"

#include <dlfcn.h>
#include <string.h>

static const IRunnerRuntime *serial;

static rq_status compile_old_dialect(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    if (request->source_version > RQ_SOURCE_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "cannot compile source of version %u", request->source_version);
    }
    rq_compile_request old = *request;
    old.flags |= SERIAL_COMPILE_AS_FIRST_RELEASE;
    return serial->compile(&old, result, error);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime tables[2];
    void *library = dlopen(SERIAL_PLUGIN, RTLD_NOW | RTLD_LOCAL);
    __typeof__(rq_plugin_create) *create = library ? dlsym(library, "rq_plugin_create") : NULL;
    if (!create) {
        return NULL;
    }
    serial = create(core);
    memset(tables, 0xee, sizeof tables);
    tables[0] = *serial;
    tables[0].size = sizeof *tables;
    tables[0].flags = 0;
    tables[0].name = "elder";
    tables[0].compile = compile_old_dialect;
    return tables;
}
