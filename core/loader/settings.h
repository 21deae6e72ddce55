/* The settings: the environment, then runq.conf, then the defaults. */
#ifndef RUNQ_CORE_SETTINGS_H
#define RUNQ_CORE_SETTINGS_H

#include <runq/plugin.h>

enum setting {
    SETTING_BACKEND,
    SETTING_PLUGIN_PATH,
    SETTING_THREADS,
    SETTING_ISA,
    SETTING_JIT,
    SETTING_FUSE,
    SETTING_CC,
    SETTING_CACHE_DIR,
    SETTING_CACHE_SIZE,
    SETTING_SYNC,
    SETTING_LOG,
    SETTING_PROFILE,
    SETTING_COUNT
};

/* The settings at one moment. Their strings last for the process. */
struct settings {
    const char *values[SETTING_COUNT];  /* In their plain spelling, or NULL if not set. */
    const char *origins[SETTING_COUNT]; /* A variable's name, or a file and a line. */
};

/*
 * Reads the settings afresh, and makes them the ones that plugins and the log follow. After a failure, which is the
 * first one, `out` still holds those that were valid. The list of backends is checked later, by the choice.
 */
rq_status settings_load(struct settings *out, rq_error *error);

/* Whether a setting is set, to this plain spelling. */
bool settings_say(const struct settings *settings, enum setting which, const char *value);

/* rq_core_services.setting, which answers from the last load. */
const char *settings_current(const char *name, const char **origin);

#endif
