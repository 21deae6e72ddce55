#include "loader.h"

#include "support/errors.h"
#include "support/installation.h"
#include "support/log.h"
#include "support/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

#define FILE_PREFIX "librunq_"
#define FILE_SUFFIX ".so"

static bool is_name(const char *name)
{
    static const char allowed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    return *name && name[strspn(name, allowed)] == '\0';
}

static const struct plugin_file *find_file(const struct catalog *catalog, const char *name)
{
    for (size_t k = 0; k < catalog->count; k++) {
        if (text_matches(catalog->files[k].name, name)) {
            return &catalog->files[k];
        }
    }
    return NULL;
}

static rq_status add_file(struct catalog *catalog, const char *folder, const char *file, rq_error *error)
{
    if (!text_starts_with(file, FILE_PREFIX) || !text_ends_with(file, FILE_SUFFIX)) {
        return RQ_OK;
    }
    char name[NAME_MAX + 1] = "", path[PATH_MAX + NAME_MAX + 1] = "";
    text_append(name, sizeof name, "%.*s", (int)(strlen(file) - strlen(FILE_PREFIX FILE_SUFFIX)),
                file + strlen(FILE_PREFIX));
    if (!is_name(name) || find_file(catalog, name)) {
        return RQ_OK;
    }
    text_append(path, sizeof path, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", file);
    const struct plugin_file found = {text_intern(name), text_intern(path)};
    struct plugin_file *files =
        found.name && found.path ? realloc(catalog->files, (catalog->count + 1) * sizeof *files) : NULL;
    if (!files) {
        return out_of_memory(error, "the list of plugins");
    }
    files[catalog->count++] = found;
    catalog->files = files;
    return RQ_OK;
}

static int compare_files(const void *one, const void *other)
{
    return strcmp(((const struct plugin_file *)one)->name, ((const struct plugin_file *)other)->name);
}

/* A folder that is not there is passed over. Any other failure could hide the plugin that `auto` should take. */
static rq_status folder_failure(const char *folder, int failure, rq_error *error)
{
    if (failure == ENOENT || failure == ENOTDIR || failure == EACCES) {
        log_message(failure == EACCES ? RQ_LOG_WARNING : RQ_LOG_INFO, "no plugins from %s: %s", folder,
                    strerror(failure));
        return RQ_OK;
    }
    return rq_fail(error, failure == ENOMEM ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_UNAVAILABLE,
                   "cannot list the plugins in %s: %s", folder, strerror(failure));
}

static rq_status add_files(struct catalog *catalog, const char *folder, DIR *listing, rq_error *error)
{
    for (;;) {
        errno = 0;
        const struct dirent *entry = readdir(listing);
        if (!entry) {
            return errno ? folder_failure(folder, errno, error) : RQ_OK;
        }
        RQ_TRY(add_file(catalog, folder, entry->d_name, error));
    }
}

static rq_status add_folder(struct catalog *catalog, const char *folder, rq_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return folder_failure(folder, errno, error);
    }
    const size_t first = catalog->count;
    const rq_status status = add_files(catalog, folder, listing, error);
    closedir(listing);
    if (catalog->count > first) {
        qsort(catalog->files + first, catalog->count - first, sizeof *catalog->files, compare_files);
    }
    return status;
}

static rq_status add_folders(struct catalog *catalog, rq_error *error)
{
    char folders[PATH_MAX] = "";
    text_append(folders, sizeof folders, "%s", catalog->extra_folders ? catalog->extra_folders : "");
    for (char *rest = folders; rest;) {
        const char *folder = strsep(&rest, ":");
        if (folder[0] == '/') {
            RQ_TRY(add_folder(catalog, folder, error));
        }
    }
    return installation_plugin_folder() ? add_folder(catalog, installation_plugin_folder(), error) : RQ_OK;
}

rq_status catalog_read(const struct settings *settings, struct catalog *out, rq_error *error)
{
    *out = (struct catalog){.extra_folders = settings->values[SETTING_PLUGIN_PATH]};
    const rq_status status = add_folders(out, error);
    if (status != RQ_OK) {
        catalog_free(out);
    }
    return status;
}

void catalog_free(struct catalog *catalog)
{
    free(catalog->files);
    *catalog = (struct catalog){0};
}

void catalog_describe(const struct catalog *catalog, rq_error *error)
{
    char *message = error->message;
    const size_t size = sizeof error->message;
    text_append(message, size, "%s", catalog->count ? "use auto" : "no plugin was found");
    for (size_t k = 0; k < catalog->count; k++) {
        text_append(message, size, "%s%s", k + 1 < catalog->count ? ", " : " or ", catalog->files[k].name);
    }
    const char *extra = catalog->extra_folders, *own = installation_plugin_folder();
    text_append(message, size, " (searched %s%s%s; RUNQ_PLUGIN_PATH adds folders)", extra ? extra : "",
                extra ? ":" : "", own ? own : "");
}

rq_status catalog_check_name(const struct catalog *catalog, const char *name, rq_error *error)
{
    if (is_name(name)) {
        return RQ_OK;
    }
    rq_describe(error, "\"%.200s\" is not a backend's name, which has only letters, digits, '_' and '-': ", name);
    catalog_describe(catalog, error);
    return RQ_ERROR_INVALID_ARGUMENT;
}

static bool goes_by(const struct plugin *plugin, const char *name)
{
    const IRunnerRuntime *runtime = plugin->backend.runtime;
    for (const char *const *other = runtime ? runtime->other_names : NULL; other && *other; other++) {
        if (text_matches(*other, name)) {
            return true;
        }
    }
    return false;
}

/* Only a plugin knows its other names, so this opens each in turn. One that cannot be read is passed over. */
static rq_status open_by_other_name(const struct catalog *catalog, const char *name, struct plugin **out,
                                    rq_error *error)
{
    for (size_t k = 0; k < catalog->count; k++) {
        struct plugin *plugin = NULL;
        const rq_status status = plugin_open(catalog->files[k].name, catalog->files[k].path, &plugin, error);
        if (status == RQ_ERROR_OUT_OF_MEMORY) {
            return status;
        }
        if (status == RQ_OK && goes_by(plugin, name)) {
            *out = plugin;
            return RQ_OK;
        }
    }
    rq_describe(error, "there is no backend \"%.200s\": ", name);
    catalog_describe(catalog, error);
    return RQ_ERROR_UNAVAILABLE;
}

rq_status catalog_open(const struct catalog *catalog, const char *name, struct plugin **out, rq_error *error)
{
    RQ_TRY(catalog_check_name(catalog, name, error));
    const struct plugin_file *file = find_file(catalog, name);
    if (!file) {
        return open_by_other_name(catalog, name, out, error);
    }
    struct plugin *plugin = NULL;
    RQ_TRY(plugin_open(file->name, file->path, &plugin, error));
    if (plugin->backend.refusal) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "%s: the plugin %s is refused: %.1500s", file->name,
                       plugin->backend.path, plugin->backend.refusal);
    }
    *out = plugin;
    return RQ_OK;
}
