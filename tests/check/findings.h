/* What the tests of findings share. */
#ifndef RUNQ_TESTS_FINDINGS_H
#define RUNQ_TESTS_FINDINGS_H

#include "support.h"

#include <string.h>

/* The setting for a cache that this program's children share, so that only the first compiles. */
static inline const char *own_cache(void)
{
    static const char *setting;
    return setting = setting ? setting : text("RUNQ_CACHE_DIR=%s", scratch_folder());
}

/* "(FILE:LINE)" for the first line of a file in this folder that holds the code. */
static inline const char *line_with(const char *file, const char *code)
{
    const char *source = read_file(source_path(text("tests/check/%s", file)), NULL);
    assert_contains(source, code);
    int line = 1;
    for (const char *next = source, *found = strstr(source, code); next < found; next++) {
        line += *next == '\n';
    }
    return text("(%s:%d)", file, line);
}

/* The first finding of a program that has failed. */
static inline const char *finding_of(outcome result)
{
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "runq: check: ");
    const char *line = strstr(result.err, "runq: check: ");
    return text("%.*s", (int)strcspn(line, "\n"), line);
}

#endif
