/* Reading and writing whole files. */
#ifndef RUNQ_CC_FILES_H
#define RUNQ_CC_FILES_H

#include "context.h"

/* A file's bytes. Fails for one of more than `limit`. */
text read_whole_file(context *run, const char *path, size_t limit);

/* Creates or replaces a file in one step, so that nobody sees a part of it. */
void write_whole_file(context *run, const char *path, const void *bytes, size_t size);

/* Whether a file is there, and holds just this text. */
bool file_holds(context *run, const char *path, const text *contents);

/* Whether both paths lead to one file. */
bool is_same_file(const char *left, const char *right);

/* The folder that a path names a file in: absolute, with links resolved and no final slash. The root is "". */
const char *real_folder_of(context *run, const char *path);

/* A file's absolute path with links resolved, or the path as it is if there is no such file. */
const char *resolved_path(context *run, const char *path);

/* The way to a file from a folder as real_folder_of gives it. */
const char *relative_path(context *run, const char *folder, const char *path);

/* The line `#include "path"`, for a path that is to be read as it stands. */
const char *include_line(context *run, const char *path);

/* Makes a private folder under $TMPDIR, or under /tmp if that is no folder to write in. */
const char *make_scratch_folder(context *run);

/* Removes a folder and all that is in it. */
void remove_folder(const char *path);

#endif
