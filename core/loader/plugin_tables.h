/* The core's copy of a plugin's tables, which may be shorter or longer than the ones that this core knows. */
#ifndef RUNQ_CORE_PLUGIN_TABLES_H
#define RUNQ_CORE_PLUGIN_TABLES_H

#include <runq/plugin.h>

/* Each has its full size here, with NULL for what the plugin lacks. `runtime` points to the others. */
struct plugin_tables {
    IRunnerRuntime runtime;
    IRunQueueStream stream;
    IRunQueueEvent event;
    IReduceMemory reduce_memory;
};

/* Copies and checks what the factory of librunq_NAME.so returned. A failure says why the plugin is refused. */
rq_status plugin_tables_copy(const IRunnerRuntime *given, const char *name, struct plugin_tables *out, rq_error *error);

#endif
