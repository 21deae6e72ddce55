/* Putting the test plugins where a program will find them. */
#ifndef RUNQ_TESTS_PLUGINS_COMMON_H
#define RUNQ_TESTS_PLUGINS_COMMON_H

#include "support.h"

/* The folder that holds only the test plugin of that name. */
const char *plugin_folder(const char *name);

/* The file of the backend `name` in a folder. */
const char *plugin_file(const char *folder, const char *name);

/* Copies a file, with its permissions. */
void copy_file(const char *from, const char *to);

/* Puts the plugin of planted/ into a folder, as the backend `name`. Returns the folder. */
const char *plant(const char *folder, const char *name);

/* The program of probe.c. */
const char *probe_path(void);

#endif
