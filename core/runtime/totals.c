/*
 * The table may be printed from a signal's handler, and while other threads count. So there is no lock: the totals are
 * in a hash table that only grows, and each joins its bucket in one step. Printing takes no memory from the heap.
 */
#include "totals.h"

#include "support/log.h"

#include <inttypes.h>
#include <string.h>

#define BUCKETS 4096

#define NARROWEST_NAMES 16
#define WIDEST_NAMES 60 /* A longer name pushes only its own line out. */
#define LONGEST_LINE 2048

const char *const activity_names[ACTIVITY_COUNT] = {"kernel", "command", "region"};

struct entry {
    struct total total;
    struct entry *next_in_bucket;

    /* Its line of the table, which stands still while the lines are sorted. */
    int64_t shown_calls, shown_nanoseconds;
    struct entry *next_line;

    char strings[];
};

static _Atomic(struct entry *) buckets[BUCKETS];

/* ---- Finding ---- */

static size_t bucket_of(const char *name)
{
    size_t hash = 0;
    for (; *name; name++) {
        hash = 31 * hash + (unsigned char)*name;
    }
    return hash % BUCKETS;
}

static struct entry *find_in_bucket(struct entry *entry, enum activity activity, const char *name, const char *place)
{
    while (entry && (entry->total.activity != activity || strcmp(entry->total.name, name) != 0 ||
                     strcmp(entry->total.place, place) != 0)) {
        entry = entry->next_in_bucket;
    }
    return entry;
}

static struct entry *make_entry(enum activity activity, const char *name, const char *place)
{
    const size_t name_size = strlen(name) + 1, place_size = strlen(place) + 1;
    struct entry *entry = calloc(1, sizeof *entry + name_size + place_size);
    if (entry) {
        entry->total.activity = activity;
        entry->total.name = memcpy(entry->strings, name, name_size);
        entry->total.place = memcpy(entry->strings + name_size, place, place_size);
    }
    return entry;
}

struct total *totals_find(enum activity activity, const char *name, const char *place)
{
    _Atomic(struct entry *) *bucket = &buckets[bucket_of(name)];
    for (struct entry *first = *bucket;;) {
        struct entry *entry = find_in_bucket(first, activity, name, place);
        if (entry) {
            return &entry->total;
        }
        entry = make_entry(activity, name, place);
        if (!entry) {
            return NULL;
        }
        entry->next_in_bucket = first;
        if (atomic_compare_exchange_strong(bucket, &first, entry)) {
            return &entry->total;
        }
        free(entry); /* Another thread came first, perhaps with the same one. */
    }
}

/* ---- Sorting, by merges, since qsort allocates ---- */

static bool comes_before(const struct entry *left, const struct entry *right)
{
    if (left->total.activity != right->total.activity) {
        return left->total.activity < right->total.activity;
    }
    if (left->shown_nanoseconds != right->shown_nanoseconds) {
        return left->shown_nanoseconds > right->shown_nanoseconds;
    }
    const int order = strcmp(left->total.name, right->total.name);
    return order < 0 || (order == 0 && strcmp(left->total.place, right->total.place) < 0);
}

static struct entry *merge_lines(struct entry *left, struct entry *right)
{
    struct entry *first = NULL, **end = &first;
    while (left && right) {
        struct entry **taken = comes_before(left, right) ? &left : &right;
        *end = *taken;
        end = &(*taken)->next_line;
        *taken = *end;
    }
    *end = left ? left : right;
    return first;
}

/* Takes `count` lines, at least one, from the start of a list, and returns them in order. */
static struct entry *take_sorted_lines(struct entry **list, size_t count)
{
    if (count == 1) {
        struct entry *line = *list;
        *list = line->next_line;
        line->next_line = NULL;
        return line;
    }
    struct entry *left = take_sorted_lines(list, count / 2);
    return merge_lines(left, take_sorted_lines(list, count - count / 2));
}

/* The totals that have been counted, in the table's order. */
static const struct entry *list_lines(void)
{
    struct entry *lines = NULL;
    size_t count = 0;
    for (size_t k = 0; k < BUCKETS; k++) {
        for (struct entry *entry = buckets[k]; entry; entry = entry->next_in_bucket) {
            entry->shown_calls = entry->total.calls;
            entry->shown_nanoseconds = entry->total.nanoseconds;
            if (entry->shown_calls > 0) {
                entry->next_line = lines;
                lines = entry;
                count++;
            }
        }
    }
    return count > 0 ? take_sorted_lines(&lines, count) : NULL;
}

/* ---- Printing ---- */

/* Each sheet is one write, so that the tables of several ranks do not mix. */
static struct {
    size_t used;
    char bytes[1 << 16];
} sheet;

static void flush_sheet(void)
{
    log_write(sheet.bytes, sheet.used);
    sheet.used = 0;
}

__attribute__((format(printf, 1, 2))) static void print_to_sheet(const char *format, ...)
{
    if (sizeof sheet.bytes - sheet.used < LONGEST_LINE) {
        flush_sheet();
    }
    va_list values;
    va_start(values, format);
    vsnprintf(sheet.bytes + sheet.used, LONGEST_LINE, format, values);
    va_end(values);
    sheet.used += strlen(sheet.bytes + sheet.used);
}

static int width_of_names(const struct entry *line)
{
    size_t width = NARROWEST_NAMES;
    for (; line; line = line->next_line) {
        const size_t length = strlen(line->total.name);
        if (length > width && length <= WIDEST_NAMES) {
            width = length;
        }
    }
    return (int)width;
}

/* Integers alone, so that the program's locale cannot change the decimal point. */
static void print_line(const struct entry *line, int width)
{
    const int64_t microseconds = (line->shown_nanoseconds + 500) / 1000;
    const int64_t mean = line->shown_nanoseconds / line->shown_calls;
    print_to_sheet("%-*.1500s %10" PRId64 " %10" PRId64 ".%03" PRId64 " %10" PRId64 ".%03" PRId64 "  %.400s\n", width,
                   line->total.name, line->shown_calls, microseconds / 1000, microseconds % 1000, mean / 1000,
                   mean % 1000, line->total.place);
}

void totals_print(int32_t rank)
{
    const struct entry *lines = list_lines();
    const int width = width_of_names(lines);
    print_to_sheet("runq profile");
    if (rank >= 0) {
        print_to_sheet(" of rank %d", rank);
    }
    print_to_sheet(": %s\n", lines ? "device time, and for regions the host's" : "nothing ran");
    for (const struct entry *line = lines, *previous = NULL; line; previous = line, line = line->next_line) {
        if (!previous || line->total.activity != previous->total.activity) {
            print_to_sheet("%-*s %10s %14s %14s  %s\n", width, activity_names[line->total.activity], "calls",
                           "total (ms)", "mean (us)", "where");
        }
        print_line(line, width);
    }
    flush_sheet();
}
