/* Reading and writing files whole. Functions that return an int give 0 or an errno value. */
#ifndef RUNQ_CORE_FILES_H
#define RUNQ_CORE_FILES_H

#include <limits.h>
#include <stddef.h>

/* Reads to the end, into memory from malloc that has a zero byte after the contents. EFBIG past `limit` bytes. */
int file_read(int file, size_t limit, char **bytes, size_t *size);

/* Appends all the bytes. Where the process's limit on file sizes would kill it, gives EFBIG instead. */
int file_write(int file, const void *bytes, size_t size);

/* What follows a file's name while it is being written, before a tag that no other writer has. */
#define FILE_DRAFT_SUFFIX ".draft-"

/* A file that takes its name only once it is whole. It replaces a link of that name, and does not write through it. */
struct file_draft {
    int file;
    char path[PATH_MAX]; /* Its name meanwhile. */
};

/* Starts the file that will be `path`, with the permissions `mode`. */
int file_draft_open(const char *path, unsigned mode, struct file_draft *out);

/* Renames the draft to `path` if `failure` is 0, and otherwise removes it. Returns the first failure. */
int file_draft_finish(struct file_draft *draft, const char *path, int failure);

/* Writes a whole file through a draft, so that a failure leaves what was there. */
int file_replace(const char *path, const void *bytes, size_t size);

/* Makes a folder and those above it, as far as they are missing, with the permissions `mode`. */
int folder_create(const char *path, unsigned mode);

#endif
