/* Turns the options into a list of rows to run. */
#include "harness.h"
#include "rows.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define SWEEP_SMALLEST 100
#define SWEEP_LARGEST 1000000000
#define QUICK_SWEEP_LARGEST 1000

const char *bench_place_name(bench_place place)
{
    return place == BENCH_HOST ? "host" : "gpu";
}

/* Takes the next item of a list, in lower case and without spaces around it. Returns false at the end. */
static bool next_item(const char **list, char item[BENCH_NAME_SIZE])
{
    const char *start = *list + strspn(*list, ", \t");
    size_t length = strcspn(start, ",");
    *list = start + length;
    while (length > 0 && isspace((unsigned char)start[length - 1])) {
        length--;
    }
    if (length >= BENCH_NAME_SIZE) {
        bench_usage_error("'%.*s' is too long for a name", (int)length, start);
    }
    for (size_t k = 0; k < length; k++) {
        item[k] = (char)tolower((unsigned char)start[k]);
    }
    item[length] = '\0';
    return length > 0;
}

static bool matches(const char *pattern, const bench_row *row)
{
    char full_name[BENCH_TEXT_SIZE];
    snprintf(full_name, sizeof full_name, "%s/%s", bench_place_name(row->place), row->name);
    return fnmatch(pattern, row->name, 0) == 0 || fnmatch(pattern, full_name, 0) == 0;
}

static bool is_wanted(const char *patterns, const bench_row *row)
{
    bool wanted = !patterns;
    for (char pattern[BENCH_NAME_SIZE]; !wanted && next_item(&patterns, pattern);) {
        wanted = matches(pattern, row);
    }
    return wanted;
}

static void add_entry(bench_plan *plan, const bench_row *row, rq_index size, const char *backend)
{
    bench_entry *entries = realloc(plan->entries, (plan->count + 1) * sizeof *entries);
    if (!entries) {
        bench_fail("out of memory");
    }
    plan->entries = entries;
    bench_entry *entry = &entries[plan->count++];
    entry->row = *row;
    entry->row.size = size;
    snprintf(entry->backend, sizeof entry->backend, "%s", backend);
}

/* Two sizes for each power of ten, so that a dip between them shows. */
static void add_sweep(bench_plan *plan, const bench_row *row, rq_index largest, const char *backend)
{
    for (rq_index size = SWEEP_SMALLEST; size < largest; size *= 10) {
        add_entry(plan, row, size, backend);
        add_entry(plan, row, 3 * size, backend);
    }
    add_entry(plan, row, largest, backend);
}

static bool is_named(const char *backend, const char *name)
{
    const size_t length = strcspn(backend, ": \t");
    return length == strlen(name) && strncmp(backend, name, length) == 0;
}

static void add_table(bench_plan *plan, const bench_options *options, const bench_row *rows, const char *backend)
{
    const bench_place place = is_named(backend, "host") || is_named(backend, "cpu") ? BENCH_HOST : BENCH_GPU;
    for (const bench_row *row = rows; row->name; row++) {
        if (row->place != place || !is_wanted(options->only, row)) {
            continue;
        }
        if (options->sweep) {
            add_sweep(plan, row, options->quick ? QUICK_SWEEP_LARGEST : SWEEP_LARGEST, backend);
        } else {
            add_entry(plan, row, options->quick ? row->quick_size : row->size, backend);
        }
    }
}

static void add_backend(bench_plan *plan, const bench_options *options, const char *backend)
{
    add_table(plan, options, options->sweep ? bench_sweep_rows : bench_rows, backend);
    if (!options->sweep) {
        add_table(plan, options, bench_application_rows, backend);
        add_table(plan, options, bench_algorithm_rows, backend);
    }
}

static void require_matches(const bench_plan *plan, const char *patterns)
{
    for (char pattern[BENCH_NAME_SIZE]; patterns && next_item(&patterns, pattern);) {
        bool matched = false;
        for (size_t k = 0; k < plan->count; k++) {
            matched = matched || matches(pattern, &plan->entries[k].row);
        }
        if (!matched) {
            bench_usage_error("no row matches '%s': --list names them", pattern);
        }
    }
    if (plan->count == 0) {
        bench_usage_error("--backend and --only leave no row to run");
    }
}

bench_plan bench_make_plan(const bench_options *options)
{
    bench_plan plan = {0};
    const char *backends = options->backends ? options->backends : "auto";
    for (char backend[BENCH_NAME_SIZE]; next_item(&backends, backend);) {
        if (strcmp(backend, "auto") == 0) {
            add_backend(&plan, options, "");
            add_backend(&plan, options, "host");
        } else {
            add_backend(&plan, options, backend);
        }
    }
    require_matches(&plan, options->only);
    return plan;
}
