/*
 * Fuzzes the settings, the list of backends and the variables of a job's starter. The input is tried as runq.conf, and
 * then as the environment, with a variable on each line.
 */
#include "fuzz.h"
#include "loader/choice.h"
#include "loader/loader.h"
#include "loader/ranks.h"
#include "support/text.h"

#include <string.h>
#include <unistd.h>

#define MAX_VARIABLES 64
#define DEVICE_COUNT 3

static const char *const variables[SETTING_COUNT] = {[SETTING_BACKEND] = "RUNQ_BACKEND",
                                                     [SETTING_PLUGIN_PATH] = "RUNQ_PLUGIN_PATH",
                                                     [SETTING_THREADS] = "RUNQ_THREADS",
                                                     [SETTING_ISA] = "RUNQ_ISA",
                                                     [SETTING_JIT] = "RUNQ_JIT",
                                                     [SETTING_FUSE] = "RUNQ_FUSE",
                                                     [SETTING_CACHE_DIR] = "RUNQ_CACHE_DIR",
                                                     [SETTING_CACHE_SIZE] = "RUNQ_CACHE_SIZE",
                                                     [SETTING_SYNC] = "RUNQ_SYNC",
                                                     [SETTING_LOG] = "RUNQ_LOG",
                                                     [SETTING_PROFILE] = "RUNQ_PROFILE"};

/* ---- Stand-ins, so that no input opens a plugin or keeps memory ---- */

static struct kept {
    struct kept *next;
    char text[];
} * kept_texts;

const char *__wrap_text_intern(const char *text)
{
    struct kept *copy = malloc(sizeof *copy + strlen(text) + 1);
    REQUIRE(copy);
    copy->next = kept_texts;
    kept_texts = copy;
    return memcpy(copy->text, text, strlen(text) + 1);
}

static void free_texts(void)
{
    for (struct kept *copy = kept_texts; copy; copy = kept_texts) {
        kept_texts = copy->next;
        free(copy);
    }
}

const char *installation_plugin_folder(void)
{
    return "/lib/runq";
}

const char *installation_settings_file(void)
{
    return NULL;
}

rq_status __wrap_catalog_read(const struct settings *settings, struct catalog *out, rq_error *error)
{
    (void)error;
    static const struct plugin_file files[] = {{"cuda", "cuda.so"}, {"hip", "hip.so"}, {"host", "host.so"}};
    *out = (struct catalog){exact_copy(files, sizeof files), 3, settings->values[SETTING_PLUGIN_PATH]};
    return RQ_OK;
}

static rq_status count_some(int32_t *count, rq_error *error)
{
    (void)error;
    *count = DEVICE_COUNT;
    return RQ_OK;
}

static rq_status count_none(int32_t *count, rq_error *error)
{
    *count = 0;
    return rq_fail(error, RQ_ERROR_UNAVAILABLE, "no driver");
}

rq_status plugin_open(const char *name, const char *path, struct plugin **out, rq_error *error)
{
    (void)path, (void)error;
    static struct plugin cuda = {.backend.name = "cuda", .tables.runtime = {.score = 9, .count_devices = count_none}};
    static struct plugin hip = {.backend.name = "hip", .tables.runtime = {.score = 5, .count_devices = count_some}};
    static struct plugin host = {.backend.name = "host", .tables.runtime = {.score = 1, .count_devices = count_some}};
    *out = strcmp(name, "cuda") == 0 ? &cuda : strcmp(name, "hip") == 0 ? &hip : &host;
    return RQ_OK;
}

/* ---- The checks ---- */

/* Loads the settings from this file and these variables, which then stay the environment. */
static rq_status load_settings(const void *file, size_t size, const char *const *lines, struct settings *out)
{
    static char file_variable[64], *environment[MAX_VARIABLES + 3];
    snprintf(file_variable, sizeof file_variable, "RUNQ_CONFIG=%s", file_holding(file, size));
    size_t count = 0;
    environment[count++] = file_variable; /* The first of a name counts, so the input cannot name another file. */
    for (; lines && *lines; lines++) {
        environment[count++] = (char *)*lines;
    }
    environment[count++] = "HOME=/home/user";
    environment[count] = NULL;
    environ = environment;

    rq_error error = {""};
    const rq_status status = settings_load(out, &error);
    REQUIRE(status == RQ_OK || status == RQ_ERROR_INVALID_ARGUMENT);
    REQUIRE(status == RQ_OK || text_starts_with(error.message, lines ? "RUNQ_" : getenv("RUNQ_CONFIG")));
    return status;
}

static void check_equal(const struct settings *one, const struct settings *other)
{
    for (size_t k = 0; k < SETTING_COUNT; k++) {
        REQUIRE(one->values[k] ? settings_say(other, k, one->values[k]) : !other->values[k]);
    }
}

/* A backend is chosen only if it was asked for and has the device. */
static void check_choice(const struct settings *settings)
{
    const char *request = settings->values[SETTING_BACKEND];
    struct choice choice;
    rq_error error = {""};
    if (choice_make(NULL, -1, settings, &choice, &error) != RQ_OK) {
        REQUIRE(error.message[0]);
        return;
    }
    const char *name = choice.plugin->backend.name;
    REQUIRE(strcmp(name, "cuda") != 0 && choice.device >= 0 && choice.device < DEVICE_COUNT);
    REQUIRE(strcmp(name, "hip") == 0 || strcasestr(request, "host") || strcasestr(request, "cpu"));
}

static void check_ranks(void)
{
    int32_t rank = -1;
    const char *variable = NULL;
    rq_error error = {""};
    if (ranks_place_on_node(&rank, &variable, &error) == RQ_OK) {
        const char *given = variable ? getenv(variable) : "0";
        REQUIRE(given && rank == strtol(given, NULL, 10));
    } else {
        REQUIRE(text_starts_with(error.message, variable));
    }
    REQUIRE(ranks_on_node() >= 1 && ranks_place_in_job() >= -1);
}

/* No path is relative, and a plain spelling that is typed in again means itself. */
static void check_values(const struct settings *settings)
{
    const char *folders = settings->values[SETTING_PLUGIN_PATH], *cache = settings->values[SETTING_CACHE_DIR];
    REQUIRE((!folders || folders[0] == '/') && (!cache || cache[0] == '/'));
    for (const char *colon = folders ? strchr(folders, ':') : NULL; colon; colon = strchr(colon + 1, ':')) {
        REQUIRE(colon[1] == '/');
    }

    const char *lines[SETTING_COUNT + 1] = {NULL};
    for (size_t k = 0; k < SETTING_COUNT; k++) {
        char *line = NULL;
        REQUIRE(asprintf(&line, "%s=\"%s\"", variables[k], settings->values[k] ? settings->values[k] : "") > 0);
        lines[k] = line;
    }
    struct settings again;
    REQUIRE(load_settings("", 0, lines, &again) == RQ_OK);
    check_equal(settings, &again);
    for (size_t k = 0; k < SETTING_COUNT; k++) {
        free((char *)lines[k]);
    }
}

/* An ASCII file means the same as Windows saves it: in UTF-16, with CRLF. */
static void check_other_encoding(const uint8_t *input, size_t size, rq_status status, const struct settings *settings)
{
    uint16_t *wide = malloc((2 * size + 1) * sizeof *wide), *end = wide;
    REQUIRE(wide);
    *end++ = 0xfeff;
    size_t at = 0;
    for (; at < size && input[at] < 0x80; at++) {
        if (input[at] == '\n') {
            *end++ = '\r';
        }
        *end++ = input[at];
    }
    if (at == size) {
        struct settings again;
        REQUIRE(load_settings(wide, (size_t)(end - wide) * sizeof *wide, NULL, &again) == status);
        check_equal(settings, &again);
    }
    free(wide);
}

static void try_as_file(const uint8_t *input, size_t size)
{
    struct settings settings;
    const rq_status status = load_settings(input, size, NULL, &settings);
    check_choice(&settings);
    check_other_encoding(input, size, status, &settings);
    check_values(&settings);
}

static void try_as_environment(const uint8_t *input, size_t size)
{
    const char *lines[MAX_VARIABLES + 1] = {NULL};
    char *text = strndup((const char *)input, size), *rest = text;
    for (size_t count = 0; count < MAX_VARIABLES && rest;) {
        const char *line = strsep(&rest, "\n");
        if (strchr(line, '=')) {
            lines[count++] = line;
        }
    }
    struct settings settings;
    load_settings("", 0, lines, &settings);
    check_choice(&settings);
    check_ranks();
    check_values(&settings);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    char **real = environ;
    try_as_file(input, size);
    try_as_environment(input, size);
    environ = real;
    free_texts();
    return 0;
}
