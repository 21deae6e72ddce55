/* The first thing that a plugin's compiler asks of a request. */
#ifndef RUNQ_COMMON_SOURCE_VERSION_H
#define RUNQ_COMMON_SOURCE_VERSION_H

#include <runq/plugin.h>

#include <inttypes.h>

/* Fails for a source that a later runq wrote, whose dialect this plugin may not know. */
static inline rq_status require_known_source_version(const rq_compile_request *request, rq_error *error)
{
    if (request->source_version > RQ_SOURCE_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "%s has source of version %" PRIu32 ", and this plugin knows up to %d: install a newer runq",
                       request->name, request->source_version, RQ_SOURCE_VERSION);
    }
    return RQ_OK;
}

#endif
