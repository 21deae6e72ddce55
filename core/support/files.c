#include "files.h"

#include "clock.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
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

int file_draft_open(const char *path, unsigned mode, struct file_draft *out)
{
    int failure = EEXIST; /* Nodes that share a folder can have equal process numbers, and by chance equal clocks. */
    for (int attempt = 0; attempt < 8 && failure == EEXIST; attempt++) {
        char *draft = text_format("%s" FILE_DRAFT_SUFFIX "%x-%llx", path, (unsigned)getpid(),
                                  (unsigned long long)clock_nanoseconds());
        if (!draft) {
            return ENOMEM;
        }
        const int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (file >= 0) {
            *out = (struct file_draft){file, draft};
            return 0;
        }
        failure = errno;
        free(draft);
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
    free(draft->path);
    *draft = (struct file_draft){-1, NULL};
    return failure;
}

int folder_create(const char *path)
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
            if (access(part, F_OK) != 0 && mkdir(part, S_IRWXU) != 0 && errno != EEXIST) {
                return errno;
            }
        }
    }
    return 0;
}
