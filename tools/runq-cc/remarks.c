#include "remarks.h"

#include <stdlib.h>

/* A line "FILE:LINE:COLUMN: KIND: WORDS". */
typedef struct remark {
    const char *file, *words;
    unsigned long line;
} remark;

/*
 * A loop that would become a memset or a memcpy is kept, to be judged as the vector code that it is. gcc finds the line
 * of a loop under `omp simd` only by the marks that it sets for a debugger.
 */
const char *remark_flags(bool is_clang)
{
    return is_clang ? "-Rpass=loop-vectorize -Rpass-missed=loop-vectorize -Rpass-analysis=loop-vectorize "
                      "-fno-color-diagnostics -fno-caret-diagnostics -fmessage-length=0 -fdiagnostics-show-option "
                      "-fno-builtin-memset -fno-builtin-memcpy -fno-builtin-memmove"
                    : "-fopt-info-vec-optimized-missed -fno-tree-loop-distribute-patterns "
                      "-g -gstatement-frontiers -fno-var-tracking-assignments";
}

/* Reads the "FILE:LINE:COLUMN" that ends at `end`. */
static void read_place(context *run, remark *into, const char *start, const char *end)
{
    for (int colons = 0; colons < 2 && end > start;) {
        colons += *--end == ':';
    }
    into->file = format(run, "%.*s", (int)(end - start), start);
    into->line = strtoul(end + 1, NULL, 10);
}

/* clang gives a place that a #line named in a note of its own, after the remark. */
static remark read_remark(context *run, const char *const *lines)
{
    const char *line = *lines;
    static const char *const kinds[] = {": optimized: ", ": missed: ", ": remark: "};
    static const char moved[] = "could not determine the original source location for ";
    remark found = {"", "", 0};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        const char *kind = strstr(line, kinds[k]);
        if (kind) {
            read_place(run, &found, line, kind);
            found.words = kind + strlen(kinds[k]) + strspn(kind + strlen(kinds[k]), " ");
        }
    }
    const char *place = NULL;
    while (*found.words && !place && *++lines && strstr(*lines, ": note: ")) {
        place = strstr(*lines, moved);
    }
    if (place) {
        read_place(run, &found, place + strlen(moved), place + strlen(place));
    }
    return found;
}

static bool is_users_file(const unit *source, const char *path)
{
    for (size_t k = 0; k < source->files.count; k++) {
        const source_file *next = source->files.items[k];
        if (next->was_opened && !next->is_stub &&
            (same(next->path, path) || ends_with(next->path, format(source->run, "/%s", path)))) {
            return true;
        }
    }
    return false;
}

/* Keeps the first reason that has a line of the user's, or else the last. What follows a colon is in the compiler's own
 * code. */
static void note_reason(const unit *source, verdict *judged, remark given)
{
    const char *start = strstr(given.words, "not vectorized: ");
    start = start ? start + strlen("not vectorized: ") : given.words;
    const int length = (int)strcspn(start, ":;.[*_");
    if (length > 0 && !judged->place) {
        judged->reason = format(source->run, "%.*s", length - (start[length - 1] == ' '), start);
        judged->place =
            is_users_file(source, given.file) ? format(source->run, "%s:%lu", given.file, given.line) : NULL;
    }
}

/* gcc gives its reason after its refusal, and clang before. */
verdict *read_remarks(const unit *source, const char *output, size_t count)
{
    verdict *verdicts = allocate(source->run, count * sizeof *verdicts), *refused = verdicts;
    const string_list lines = split(source->run, output, "\n");
    remark analysis = {"", "", 0};
    for (size_t k = 0; k < lines.count; k++) {
        const remark next = read_remark(source->run, &lines.items[k]);
        verdict *judged = &verdicts[same(base_name(next.file), NUMBERED_LOOPS) && next.line < count ? next.line : 0];
        if (starts_with(next.words, "loop vectorized") || starts_with(next.words, "vectorized loop")) {
            judged->some_are_vectorised = true;
            analysis.words = "";
        } else if (starts_with(next.words, "couldn't vectorize loop")) {
            judged->some_are_scalar = true;
            refused = judged;
        } else if (strstr(next.words, "interleaving is")) {
            continue;
        } else if (strstr(next.words, "[-Rpass-analysis")) {
            analysis = *analysis.words ? analysis : next;
        } else if (strstr(next.words, "[-Rpass")) {
            judged->some_are_scalar = true;
            note_reason(source, judged, *analysis.words ? analysis : next);
            analysis.words = "";
        } else if (*next.words) {
            note_reason(source, refused, next);
            refused = verdicts;
        }
    }
    return verdicts;
}
