/* The syntax of runq.conf: lines of `key = value`, and comments. */
#ifndef RUNQ_CORE_SETTINGS_FILE_H
#define RUNQ_CORE_SETTINGS_FILE_H

#include <runq/plugin.h>

/* The largest file that is read, in bytes. */
#define SETTINGS_FILE_LIMIT ((size_t)1 << 20)

/* Takes one line's key and value, with no blanks, quotes or comment. It may change them, and they do not last. */
typedef rq_status (*settings_visitor)(void *context, size_t line, char *key, char *value, rq_error *error);

/* Visits each setting in a file's bytes, up to the first failure, whose message starts with `path` and the line. */
rq_status settings_file_parse(const char *path, char *bytes, size_t size, settings_visitor visit, void *context,
                              rq_error *error);

#endif
