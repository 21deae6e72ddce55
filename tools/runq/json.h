/* Writes indented JSON to stdout. `key` is NULL for the items of an array, and for the outermost value. */
#ifndef RUNQ_TOOL_JSON_H
#define RUNQ_TOOL_JSON_H

#include <stdbool.h>
#include <stdint.h>

/* A document under way. Start with all zero. */
typedef struct json {
    int depth;
    bool needs_comma;
} json;

/* Opens an object with '{' or an array with '['. */
void json_open(json *out, const char *key, char bracket);

/* Closes it with '}' or ']'. */
void json_close(json *out, char bracket);

/* Writes a string alone, outside any document, with U+FFFD for each byte that is not UTF-8. */
void json_print_string(const char *value);

/* Writes such a string, or null for NULL. */
void json_string(json *out, const char *key, const char *value);

/* Writes an array of the strings in a list, which `separators` split and this overwrites. */
void json_list(json *out, const char *key, char *list, const char *separators);

/* Writes an integer. */
void json_integer(json *out, const char *key, int64_t value);

/* Writes true or false. */
void json_boolean(json *out, const char *key, bool value);

#endif
