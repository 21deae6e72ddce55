#include "installation.h"

#include "text.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char plugin_folder[PATH_MAX];
static char settings_file[PATH_MAX];

static void find_settings_file(const char *library_folder)
{
    char path[PATH_MAX] = "", prefix[PATH_MAX];
    text_append(path, sizeof path, "%s/%s", library_folder, RUNQ_LIBRARY_TO_PREFIX);
    if (!realpath(path, prefix)) {
        return;
    }
    text_append(settings_file, sizeof settings_file, "%s/etc/runq.conf", prefix);
    if (strcmp(prefix, "/usr") == 0 && access(settings_file, F_OK) != 0) {
        memmove(settings_file, settings_file + strlen(prefix), sizeof "/etc/runq.conf");
    }
}

/* Runs at load time because the loader's path may be relative, and the program may change its working directory. */
__attribute__((constructor)) static void find_installation(void)
{
    Dl_info library;
    char folder[PATH_MAX];
    if (!dladdr(plugin_folder, &library) || !library.dli_fname || !realpath(library.dli_fname, folder)) {
        return;
    }
    *strrchr(folder, '/') = '\0';
    text_append(plugin_folder, sizeof plugin_folder, "%s/runq", folder);
    find_settings_file(folder);
}

const char *installation_plugin_folder(void)
{
    return plugin_folder[0] ? plugin_folder : NULL;
}

const char *installation_settings_file(void)
{
    return settings_file[0] ? settings_file : NULL;
}
