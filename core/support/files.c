#include "files.h"

#include "clock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_into(int file, size_t limit, char **buffer, size_t *used)
{
    for (size_t capacity = 0; *used <= limit;) {
        if (*used == capacity) {
            capacity = 2 * capacity + 4096;
            char *larger = realloc(*buffer, capacity);
            if (!larger) {
                return ENOMEM;
            }
            *buffer = larger;
        }
        const ssize_t count = read(file, *buffer + *used, capacity - *used);
        if (count == 0) {
            (*buffer)[*used] = '\0';
            return 0;
        }
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        *used += count > 0 ? (size_t)count : 0;
    }
    return EFBIG;
}

int file_read(int file, size_t limit, char **bytes, size_t *size)
{
    char *buffer = NULL;
    size_t used = 0;
    const int failure = read_into(file, limit, &buffer, &used);
    if (failure) {
        free(buffer);
        return failure;
    }
    *bytes = buffer;
    *size = used;
    return 0;
}

int file_write(int file, const void *bytes, size_t size)
{
    struct rlimit limit;
    const off_t offset = lseek(file, 0, SEEK_CUR);
    if (offset >= 0 && getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)offset + size > limit.rlim_cur) {
        return EFBIG;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t count = write(file, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR) {
            return errno;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return 0;
}

/* The draft has as much of the file's name as leaves room for the tag. Tells whether the path fits. */
static bool name_draft(const char *path, struct file_draft *draft)
{
    char tag[64];
    const int tag_size = snprintf(tag, sizeof tag, FILE_DRAFT_SUFFIX "%x-%llx", (unsigned)getpid(),
                                  (unsigned long long)clock_nanoseconds());
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *end = name + strnlen(name, (size_t)(NAME_MAX - tag_size));
    return snprintf(draft->path, sizeof draft->path, "%.*s%s", (int)(end - path), path, tag) < (int)sizeof draft->path;
}

int file_draft_open(const char *path, unsigned mode, struct file_draft *out)
{
    int failure = EEXIST; /* Nodes that share a folder can have equal process numbers, and by chance equal clocks. */
    for (int attempt = 0; attempt < 8 && failure == EEXIST; attempt++) {
        if (!name_draft(path, out)) {
            return ENAMETOOLONG;
        }
        out->file = open(out->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        failure = out->file < 0 ? errno : 0;
    }
    return failure;
}

int file_draft_finish(struct file_draft *draft, const char *path, int failure)
{
    if (close(draft->file) != 0 && !failure) { /* A network file system reports a full disk here. */
        failure = errno;
    }
    if (!failure && rename(draft->path, path) != 0) {
        failure = errno;
    }
    if (failure) {
        unlink(draft->path);
    }
    draft->file = -1;
    return failure;
}

int file_replace(const char *path, const void *bytes, size_t size)
{
    struct file_draft draft;
    const int failure = file_draft_open(path, DEFFILEMODE, &draft);
    if (failure) {
        return failure;
    }
    return file_draft_finish(&draft, path, file_write(draft.file, bytes, size));
}

int folder_create(const char *path, unsigned mode)
{
    char part[PATH_MAX];
    const size_t length = strlen(path);
    if (length >= sizeof part) {
        return ENAMETOOLONG;
    }
    for (size_t end = 1; end <= length; end++) {
        if (path[end] == '/' || end == length) {
            memcpy(part, path, end);
            part[end] = '\0';
            if (access(part, F_OK) != 0 && mkdir(part, mode) != 0 && errno != EEXIST) {
                return errno;
            }
        }
    }
    return 0;
}
