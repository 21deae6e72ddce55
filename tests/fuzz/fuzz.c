#include "fuzz.h"

#include <sanitizer/common_interface_defs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void fuzz_fail(const char *condition, const char *file, int line)
{
    char message[1024]; /* It goes through the sanitizers, since the target's own stderr is closed. */
    snprintf(message, sizeof message, "%s:%d: this does not hold: %s", file, line, condition);
    __sanitizer_report_error_summary(message);
    abort();
}

void *exact_copy(const void *bytes, size_t size)
{
    void *copy = malloc(size);
    REQUIRE(copy);
    return memcpy(copy, bytes, size);
}

const char *file_holding(const void *bytes, size_t size)
{
    static int file = -1;
    static char path[32];
    if (file < 0) {
        file = memfd_create("input", 0);
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    }
    REQUIRE(pwrite(file, bytes, size, 0) == (ssize_t)size && ftruncate(file, (off_t)size) == 0);
    return path;
}
