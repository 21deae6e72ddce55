/*
 * The modules that are linked into the process. runq-cc gives each an ELF note, so no code runs to announce one.
 */
#ifndef RUNQ_CORE_LINKED_H
#define RUNQ_CORE_LINKED_H

#include <runq/module.h>

/* Calls `visit` for each one that has a note. Its library stays loaded meanwhile. */
void linked_modules_visit(void (*visit)(rq_module *module, void *data), void *data);

#endif
