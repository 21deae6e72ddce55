/* One plugin file, opened once and kept for the process. */
#ifndef RUNQ_CORE_PLUGIN_H
#define RUNQ_CORE_PLUGIN_H

#include "plugin_tables.h"
#include "support/lock.h"

#include <runq/backend.h>

struct plugin {
    rq_backend backend;
    struct plugin_tables tables;
    rq_error refusal;
    void *library;
    const IRunnerRuntime *given; /* What its factory returned. */
    struct plugin *next;

    struct call_lock device_lock;
    _Atomic(struct device *) devices; /* Those that are open. */
};

/*
 * Opens the file, unless it has been. Both strings must last. A refusal is a success, with backend.refusal set, and is
 * final. A failure of the system is not remembered.
 */
rq_status plugin_open(const char *name, const char *path, struct plugin **out, rq_error *error);

#endif
