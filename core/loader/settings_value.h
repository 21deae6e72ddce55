/* The kinds of value that settings have: each checks what was typed, and gives its plain spelling. */
#ifndef RUNQ_CORE_SETTINGS_VALUE_H
#define RUNQ_CORE_SETTINGS_VALUE_H

#include <runq/plugin.h>

/* A value on its way from a person to the core. */
struct typed_value {
    char *text;         /* Trimmed and not empty. The reader may change it. */
    const char *folder; /* What a relative path starts from, or NULL for the working directory. */
    const char *plain;  /* The result, which lasts for the process. It stays NULL for a value that means "not set". */
};

/* Fills value->plain, or describes the valid choices as in "use on or off". */
typedef rq_status (*value_reader)(struct typed_value *value, rq_error *error);

/* Anything. */
rq_status value_read_text(struct typed_value *value, rq_error *error);

/* "on" or "off". */
rq_status value_read_switch(struct typed_value *value, rq_error *error);

/* "on", "off" or "force". */
rq_status value_read_jit(struct typed_value *value, rq_error *error);

/* "off", "warning", "info" or "debug". */
rq_status value_read_log(struct typed_value *value, rq_error *error);

/* "baseline", "avx2" or "avx512". */
rq_status value_read_isa(struct typed_value *value, rq_error *error);

/* A positive number. */
rq_status value_read_threads(struct typed_value *value, rq_error *error);

/* A number of bytes. */
rq_status value_read_size(struct typed_value *value, rq_error *error);

/* An absolute path. */
rq_status value_read_path(struct typed_value *value, rq_error *error);

/* Absolute paths, split by colons. */
rq_status value_read_path_list(struct typed_value *value, rq_error *error);

/* "on", "off", or the absolute path of a JSON file. */
rq_status value_read_profile(struct typed_value *value, rq_error *error);

#endif
