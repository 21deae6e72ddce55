/*
 * The environment is read first, and the file then fills in what that left unset. The process lock guards the settings
 * that were read last, which are the ones that plugins are told.
 */
#include "settings.h"

#include "settings_file.h"
#include "settings_value.h"
#include "support/errors.h"
#include "support/files.h"
#include "support/installation.h"
#include "support/lock.h"
#include "support/log.h"
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

static const struct definition {
    const char *key, *variable;
    value_reader read;
    bool names_files; /* Then a set-uid program ignores the variable. */
} definitions[SETTING_COUNT] = {
    [SETTING_BACKEND] = {"backend", "RUNQ_BACKEND", value_read_text, false},
    [SETTING_PLUGIN_PATH] = {"plugin_path", "RUNQ_PLUGIN_PATH", value_read_path_list, true},
    [SETTING_THREADS] = {"threads", "RUNQ_THREADS", value_read_threads, false},
    [SETTING_ISA] = {"isa", "RUNQ_ISA", value_read_isa, false},
    [SETTING_JIT] = {"jit", "RUNQ_JIT", value_read_jit, false},
    [SETTING_FUSE] = {"fuse", "RUNQ_FUSE", value_read_switch, false},
    [SETTING_CC] = {"cc", "RUNQ_CC", value_read_text, true},
    [SETTING_CACHE_DIR] = {"cache_dir", "RUNQ_CACHE_DIR", value_read_path, true},
    [SETTING_CACHE_SIZE] = {"cache_size", "RUNQ_CACHE_SIZE", value_read_size, false},
    [SETTING_SYNC] = {"sync", "RUNQ_SYNC", value_read_switch, false},
    [SETTING_LOG] = {"log", "RUNQ_LOG", value_read_log, false},
    [SETTING_PROFILE] = {"profile", "RUNQ_PROFILE", value_read_profile, true},
};

static struct settings current;

/* One reading of the settings. */
struct reading {
    struct settings *settings;
    bool in_environment[SETTING_COUNT];
    char file[PATH_MAX], folder[PATH_MAX]; /* The folder is empty for a pipe. */
};

static rq_status read_value(const struct definition *definition, struct typed_value *value, rq_error *error)
{
    char typed[256] = ""; /* The reader may change the text. */
    text_append(typed, sizeof typed, "%s", value->text);
    const rq_status status = definition->read(value, error);
    if (status == RQ_ERROR_INVALID_ARGUMENT) {
        error_prefix(error, "\"%s\" is not valid for %s", typed, definition->key);
    }
    return status;
}

/* Checks a value and stores it. An empty one unsets the setting. */
static rq_status assign_setting(struct settings *settings, size_t which, struct typed_value value, const char *origin,
                                rq_error *error)
{
    if (*value.text) {
        RQ_TRY(read_value(&definitions[which], &value, error));
    }
    settings->values[which] = value.plain;
    settings->origins[which] = origin;
    return RQ_OK;
}

static rq_status read_variable(struct reading *reading, size_t which, rq_error *error)
{
    const struct definition *definition = &definitions[which];
    const char *raw = definition->names_files ? secure_getenv(definition->variable) : getenv(definition->variable);
    if (!raw) {
        return RQ_OK;
    }
    char *copy = strdup(raw);
    if (!copy) {
        return out_of_memory(error, definition->variable);
    }
    const struct typed_value value = {.text = text_unquote(copy)};
    reading->in_environment[which] = *value.text != '\0';
    const rq_status status = assign_setting(reading->settings, which, value, definition->variable, error);
    free(copy);
    if (status != RQ_OK) {
        error_prefix(error, "%s", definition->variable);
    }
    return status;
}

/* Finds a key as runq.conf spells it, or as a job script does. */
static rq_status find_key(char *typed, size_t *out, rq_error *error)
{
    char key[32] = "", keys[256] = "";
    text_append(key, sizeof key, "%s",
                text_starts_with(typed, "export ") ? text_trim(typed + strlen("export ")) : typed);
    for (char *joint = strpbrk(key, "- "); joint; joint = strpbrk(joint, "- ")) {
        *joint = '_';
    }
    for (size_t which = 0; which < SETTING_COUNT; which++) {
        if (text_matches(key, definitions[which].key) || text_matches(key, definitions[which].variable)) {
            *out = which;
            return RQ_OK;
        }
        text_append(keys, sizeof keys, "%s%s", which ? ", " : "", definitions[which].key);
    }
    return invalid_argument(error, "there is no setting \"%.200s\": use %s", typed, keys);
}

static rq_status read_line(void *context, size_t line, char *key, char *text, rq_error *error)
{
    struct reading *reading = context;
    size_t which = 0;
    RQ_TRY(find_key(key, &which, error));
    if (reading->in_environment[which]) {
        return RQ_OK;
    }
    char place[PATH_MAX + 24];
    snprintf(place, sizeof place, "%s:%zu", reading->file, line);
    const char *origin = text_intern(place);
    if (!origin) {
        return out_of_memory(error, "a setting");
    }
    const struct typed_value value = {.text = text, .folder = reading->folder[0] ? reading->folder : NULL};
    return assign_setting(reading->settings, which, value, origin, error);
}

/* Returns 0 or an errno value. */
static int find_folder(const char *path, char folder[PATH_MAX])
{
    if (!realpath(path, folder)) {
        folder[0] = '\0';
        return errno == ENOENT ? 0 : errno; /* A pipe opens, yet is in no folder. */
    }
    char *slash = strrchr(folder, '/');
    slash[slash == folder] = '\0';
    return 0;
}

/* Fills in the file's path and folder, and reads it. Returns 0 or an errno value. */
static int read_bytes(struct reading *reading, const char *path, char **bytes, size_t *size)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return errno;
    }
    text_append(reading->file, sizeof reading->file, "%s", path);
    int failure = find_folder(path, reading->folder);
    if (!failure) {
        failure = file_read(file, SETTINGS_FILE_LIMIT, bytes, size);
    }
    close(file);
    return failure;
}

static rq_status read_file(struct reading *reading, rq_error *error)
{
    const char *named = secure_getenv("RUNQ_CONFIG");
    const bool is_named = named && *named;
    const char *path = is_named ? named : installation_settings_file();
    if (!path) {
        return RQ_OK;
    }
    char *bytes = NULL;
    size_t size = 0;
    const int failure = read_bytes(reading, path, &bytes, &size);
    if (!is_named && (failure == ENOENT || failure == ENOTDIR)) {
        return RQ_OK;
    }
    if (failure) {
        return rq_fail(error, failure == ENOMEM ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_INVALID_ARGUMENT,
                       "%scannot read the settings in %s: %s", is_named ? "RUNQ_CONFIG: " : "", path,
                       strerror(failure));
    }
    const rq_status status = settings_file_parse(path, bytes, size, read_line, reading, error);
    free(bytes);
    return status;
}

static void publish_settings(const struct settings *settings)
{
    process_lock();
    current = *settings;
    process_unlock();

    static const char *const levels[] = {"off", "warning", "info", "debug"};
    int level = RQ_LOG_DEBUG;
    while (level >= 0 && !settings_say(settings, SETTING_LOG, levels[level])) {
        level--;
    }
    log_set_level(level < 0 ? RQ_LOG_WARNING : level);

    for (size_t which = 0; which < SETTING_COUNT; which++) {
        if (settings->values[which]) {
            log_message(RQ_LOG_DEBUG, "%s = %s, from %s", definitions[which].key, settings->values[which],
                        settings->origins[which]);
        }
    }
}

rq_status settings_load(struct settings *out, rq_error *error)
{
    *out = (struct settings){0};
    struct reading reading = {.settings = out};
    rq_status status = RQ_OK;
    for (size_t which = 0; which < SETTING_COUNT; which++) {
        if (status == RQ_OK) {
            status = read_variable(&reading, which, error);
        } else {
            read_variable(&reading, which, NULL);
        }
    }
    if (status == RQ_OK) {
        status = read_file(&reading, error);
    } else {
        read_file(&reading, NULL);
    }
    publish_settings(out);
    return status;
}

bool settings_say(const struct settings *settings, enum setting which, const char *value)
{
    return settings->values[which] && strcmp(settings->values[which], value) == 0;
}

const char *settings_current(const char *name, const char **origin)
{
    const char *value = NULL, *from = NULL;
    process_lock();
    for (size_t which = 0; name && which < SETTING_COUNT; which++) {
        if (strcmp(name, definitions[which].key) == 0 && current.values[which]) {
            value = current.values[which];
            from = current.origins[which];
        }
    }
    process_unlock();
    if (origin) {
        *origin = from ? from : "the default";
    }
    return value;
}
