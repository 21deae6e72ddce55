/* The tool's commands. Each returns the exit status. */
#ifndef RUNQ_TOOL_COMMANDS_H
#define RUNQ_TOOL_COMMANDS_H

#include <stdbool.h>

/* Lists the plugins and their devices. Fails if the settings lead to no device. */
int command_info(bool as_json);

/* Lists a file's modules, and extracts them unless `folder` is NULL. Fails if there is none or a bad one. */
int command_inspect(const char *path, bool as_json, const char *folder);

#endif
