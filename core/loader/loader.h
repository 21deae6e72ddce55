/* Finding plugins: the files named librunq_NAME.so on the search path. */
#ifndef RUNQ_CORE_LOADER_H
#define RUNQ_CORE_LOADER_H

#include "plugin.h"
#include "settings.h"

/* A file that should be a plugin. Both strings last for the process. */
struct plugin_file {
    const char *name, *path;
};

/* The files in the order of their folders, then of their names. The first of a name hides the others. */
struct catalog {
    struct plugin_file *files;
    size_t count;
    const char *extra_folders; /* The setting, or NULL. */
};

/* Lists the files, and opens none. */
rq_status catalog_read(const struct settings *settings, struct catalog *out, rq_error *error);

/* Frees the list, and leaves it empty. */
void catalog_free(struct catalog *catalog);

/* Appends to a message the backends that there are, and where they were looked for. */
void catalog_describe(const struct catalog *catalog, rq_error *error);

/* Fails unless a plugin could have this name. */
rq_status catalog_check_name(const struct catalog *catalog, const char *name, rq_error *error);

/* Opens the plugin with that name or alias. RQ_ERROR_UNAVAILABLE if there is none or it is refused. */
rq_status catalog_open(const struct catalog *catalog, const char *name, struct plugin **out, rq_error *error);

#endif
