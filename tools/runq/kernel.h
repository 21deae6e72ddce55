/* How `runq inspect` shows a kernel: its parameters with their types, its effects, and the features that it needs. */
#ifndef RUNQ_TOOL_KERNEL_H
#define RUNQ_TOOL_KERNEL_H

#include "json.h"
#include "module_format.h"

/* Prints the index-th kernel of a module that module_read gave. */
void kernel_print(const module_contents *module, uint32_t index);

/* Writes it as an item of an array. */
void kernel_write_json(json *out, const module_contents *module, uint32_t index);

#endif
