#include "settings_value.h"

#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#define MAX_THREADS 4096

static rq_status keep_plain(struct typed_value *value, const char *plain, rq_error *error)
{
    value->plain = text_intern(plain);
    if (!value->plain) {
        return out_of_memory(error, "a setting");
    }
    return RQ_OK;
}

static rq_status keep_number(struct typed_value *value, uint64_t number, rq_error *error)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    return keep_plain(value, digits, error);
}

/* Finds the value in a table of pairs, each a spelling and its meaning, that ends with NULL. */
static bool look_up(struct typed_value *value, const char *const *pairs)
{
    for (; *pairs; pairs += 2) {
        if (text_matches(value->text, pairs[0])) {
            value->plain = pairs[1];
            return true;
        }
    }
    return false;
}

static bool look_up_switch(struct typed_value *value)
{
    static const char *const on[] = {"on", "on", "1", "on", "true", "on", "yes", "on", NULL};
    static const char *const off[] = {"off", "off", "0", "off", "false", "off", "no", "off", NULL};
    return look_up(value, on) || look_up(value, off);
}

rq_status value_read_text(struct typed_value *value, rq_error *error)
{
    return keep_plain(value, value->text, error);
}

rq_status value_read_switch(struct typed_value *value, rq_error *error)
{
    if (!look_up_switch(value)) {
        return invalid_argument(error, "use on or off (or 1 or 0)");
    }
    return RQ_OK;
}

rq_status value_read_jit(struct typed_value *value, rq_error *error)
{
    static const char *const force[] = {"force", "force", NULL};
    if (!look_up_switch(value) && !look_up(value, force)) {
        return invalid_argument(error, "use on, off or force");
    }
    return RQ_OK;
}

rq_status value_read_log(struct typed_value *value, rq_error *error)
{
    static const char *const levels[] = {"warning", "warning", "warn", "warning", "info", "info",
                                         "debug",   "debug",   "2",    "debug",   NULL};
    if (look_up_switch(value)) {
        value->plain = strcmp(value->plain, "on") == 0 ? "info" : "off";
        return RQ_OK;
    }
    if (!look_up(value, levels)) {
        return invalid_argument(error, "use off, warning, info or debug");
    }
    return RQ_OK;
}

rq_status value_read_isa(struct typed_value *value, rq_error *error)
{
    static const char *const sets[] = {"auto",   NULL,     "baseline", "baseline", "avx2", "avx2",
                                       "avx512", "avx512", "avx-512",  "avx512",   NULL};
    if (!look_up(value, sets)) {
        return invalid_argument(error, "use auto, baseline, avx2 or avx512");
    }
    return RQ_OK;
}

rq_status value_read_threads(struct typed_value *value, rq_error *error)
{
    uint64_t threads = 0;
    if (text_matches(value->text, "auto")) {
        return RQ_OK;
    }
    if (!text_to_number(value->text, MAX_THREADS, &threads) || threads == 0) {
        return invalid_argument(error, "use auto, or a whole number from 1 to %d", MAX_THREADS);
    }
    return keep_number(value, threads, error);
}

/* The bytes in a unit such as "M", "MB" or "MiB", which all count in powers of 1024, or 0 for other text. */
static uint64_t unit_size(const char *unit)
{
    static const char *const prefixes[] = {"", "k", "m", "g", "t"};
    for (size_t k = 0; k < sizeof prefixes / sizeof *prefixes; k++) {
        if (text_starts_with(unit, prefixes[k])) {
            const char *rest = unit + strlen(prefixes[k]);
            if (!*rest || text_matches(rest, "b") || (k > 0 && text_matches(rest, "ib"))) {
                return (uint64_t)1 << (10 * k);
            }
        }
    }
    return 0;
}

rq_status value_read_size(struct typed_value *value, rq_error *error)
{
    const char *next = value->text;
    uint64_t whole = 0, hundredths = 0;
    bool valid = text_take_number(&next, INT64_MAX, &whole);
    if (valid && *next == '.') { /* Not three decimals: 1.000 is a thousand to some. */
        const char *decimals = ++next;
        valid = text_take_number(&next, 99, &hundredths) && next - decimals <= 2;
        hundredths *= next - decimals == 1 ? 10 : 1;
    }
    const uint64_t unit = unit_size(text_trim(value->text + (next - value->text)));
    if (!valid || unit == 0 || whole > INT64_MAX / unit || (unit == 1 && hundredths > 0)) {
        return invalid_argument(error, "use a number of bytes, or a size such as 500K, 64M or 1.5G");
    }
    return keep_number(value, whole * unit + hundredths * unit / 100, error);
}

/* Appends `path`, made absolute, to the string in `to`. */
static rq_status append_absolute(char to[PATH_MAX], const char *path, const char *folder, rq_error *error)
{
    char working[PATH_MAX];
    if (path[0] == '~' && (path[1] == '/' || path[1] == '\0')) {
        folder = secure_getenv("HOME");
        if (!folder || folder[0] != '/') {
            return invalid_argument(error, "use a full path, since HOME is not set");
        }
        path += path[1] ? 2 : 1;
    } else if (path[0] == '/') {
        folder = "";
        path++;
    } else if (!folder) {
        folder = getcwd(working, sizeof working);
    }
    if (!folder) {
        return invalid_argument(error, "use a full path, since the working directory is unknown (%s)", strerror(errno));
    }
    if (strlen(to) + strlen(folder) + strlen(path) + 2 > PATH_MAX) {
        return invalid_argument(error, "use fewer than %d bytes", PATH_MAX);
    }
    text_append(to, PATH_MAX, "%s/%s", folder, path);
    return RQ_OK;
}

rq_status value_read_path(struct typed_value *value, rq_error *error)
{
    char path[PATH_MAX] = "";
    RQ_TRY(append_absolute(path, value->text, value->folder, error));
    return keep_plain(value, path, error);
}

static bool names_working_directory(const char *path)
{
    return path[0] == '.' && path[strspn(path, "./")] == '\0' && !strstr(path, "..");
}

rq_status value_read_path_list(struct typed_value *value, rq_error *error)
{
    char list[PATH_MAX] = "";
    for (char *rest = value->text; rest;) {
        const char *path = text_trim(strsep(&rest, ":"));
        if (!value->folder && names_working_directory(path)) {
            log_message(RQ_LOG_WARNING, "RUNQ_PLUGIN_PATH: the working directory is never searched: give a full path");
        } else if (*path) {
            text_append(list, sizeof list, "%s", list[0] ? ":" : "");
            const char *added = list + strlen(list);
            RQ_TRY(append_absolute(list, path, value->folder, error));
            if (strchr(added, ':')) { /* The loader would split it, and take plugins from another folder. */
                return invalid_argument(error, "use a path with no colon, and not %.1000s", added);
            }
        }
    }
    if (!list[0]) {
        return RQ_OK;
    }
    return keep_plain(value, list, error);
}

rq_status value_read_profile(struct typed_value *value, rq_error *error)
{
    if (text_ends_with(value->text, ".json")) {
        value->folder = NULL; /* Output goes where the program runs, whoever asked for it. */
        return value_read_path(value, error);
    }
    if (!look_up_switch(value)) {
        return invalid_argument(error, "use 1 for a table, FILE.json for a timeline, or 0");
    }
    return RQ_OK;
}
