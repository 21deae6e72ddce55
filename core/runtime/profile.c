#include "profile.h"

#include "loader/ranks.h"
#include "support/errors.h"
#include "support/lock.h"
#include "support/log.h"
#include "support/text.h"
#include "trace.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

static const char *const activity_names[ACTIVITY_COUNT] = {"kernel", "command", "region"};

/* A line of the table. */
struct total {
    enum activity activity;
    const char *name, *place;
    uint64_t calls;
    int64_t nanoseconds;
    struct total *next;
};

/* One more than the fork_generation of the process that keeps the profile, or 0. */
static atomic_uint kept_in;

/* Guarded by the process lock. */
static struct {
    bool has_table;
    void *tree; /* Of the totals. */
    struct total *totals;
    size_t total_count;
    uint64_t lost;
    uint32_t tracks;
    struct trace *trace;
} profile;

bool profile_is_on(void)
{
    return kept_in == fork_generation + 1;
}

rq_status profile_start(const struct settings *settings, bool *profiled, rq_error *error)
{
    const char *value = settings->values[SETTING_PROFILE];
    *profiled = value && !settings_say(settings, SETTING_PROFILE, "off") && (kept_in == 0 || profile_is_on());
    if (!*profiled) {
        return RQ_OK;
    }
    rq_status status = RQ_OK;
    process_lock();
    if (settings_say(settings, SETTING_PROFILE, "on")) {
        profile.has_table = true;
    } else if (!profile.trace) {
        status = trace_open(value, ranks_place_in_job(), &profile.trace, error);
    }
    kept_in = status == RQ_OK ? fork_generation + 1 : kept_in;
    process_unlock();
    if (status != RQ_OK) {
        error_prefix(error, "%s", settings->origins[SETTING_PROFILE]);
    }
    return status;
}

uint32_t profile_add_track(const char *description)
{
    process_lock();
    const uint32_t track = ++profile.tracks;
    if (profile.trace && profile_is_on()) {
        char name[256] = "";
        text_append(name, sizeof name, "%s %u", description, track);
        trace_name_track(profile.trace, track, name);
    }
    process_unlock();
    return track;
}

static int compare_names(const void *one, const void *other)
{
    const struct total *left = one, *right = other;
    if (left->activity != right->activity) {
        return left->activity < right->activity ? -1 : 1;
    }
    const int order = strcmp(left->name, right->name);
    return order ? order : strcmp(left->place, right->place);
}

/* NULL if there is no memory. */
static struct total *find_total(const struct interval *interval)
{
    const struct total key = {interval->activity, interval->name, interval->place, .next = profile.totals};
    struct total *const *node = tfind(&key, &profile.tree, compare_names);
    if (node) {
        return *node;
    }
    struct total *total = malloc(sizeof *total);
    if (total) {
        *total = key;
    }
    if (!total || !tsearch(total, &profile.tree, compare_names)) {
        free(total);
        return NULL;
    }
    profile.totals = total;
    profile.total_count++;
    return total;
}

void profile_add(const struct interval *interval)
{
    if (!profile_is_on()) {
        return;
    }
    process_lock();
    struct total *total = interval->name && interval->place ? find_total(interval) : NULL;
    if (total) {
        total->calls++;
        total->nanoseconds += interval->duration;
    }
    if (total && profile.trace) {
        trace_add(profile.trace, activity_names[interval->activity], interval);
    }
    profile.lost += !total;
    process_unlock();
}

void profile_count_lost(uint64_t count)
{
    process_lock();
    profile.lost += count;
    process_unlock();
}

static int compare_times(const void *one, const void *other)
{
    const struct total *left = one, *right = other;
    if (left->activity != right->activity || left->nanoseconds == right->nanoseconds) {
        return compare_names(left, right);
    }
    return left->nanoseconds > right->nanoseconds ? -1 : 1;
}

/* Integers alone, so that the program's locale cannot change the decimal point. */
static void print_total(FILE *out, int width, const struct total *total)
{
    const int64_t microseconds = (total->nanoseconds + 500) / 1000, mean = total->nanoseconds / (int64_t)total->calls;
    fprintf(out, "%-*s %10" PRIu64 " %10" PRId64 ".%03" PRId64 " %10" PRId64 ".%03" PRId64 "  %s\n", width, total->name,
            total->calls, microseconds / 1000, microseconds % 1000, mean / 1000, mean % 1000, total->place);
}

static void print_totals(FILE *out, struct total *totals, size_t count)
{
    size_t width = 16;
    for (size_t k = 0; k < count; k++) {
        const size_t length = strlen(totals[k].name);
        width = length > width && length <= 60 ? length : width;
    }
    fputs("runq profile", out);
    if (ranks_place_in_job() >= 0) {
        fprintf(out, " of rank %d", ranks_place_in_job());
    }
    fputs(count ? ": device time, and for regions the host's\n" : ": nothing ran\n", out);
    qsort(totals, count, sizeof *totals, compare_times);
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || totals[k].activity != totals[k - 1].activity) {
            fprintf(out, "%-*s %10s %14s %14s  %s\n", (int)width, activity_names[totals[k].activity], "calls",
                    "total (ms)", "mean (us)", "where");
        }
        print_total(out, (int)width, &totals[k]);
    }
}

/* In one write, so that the tables of several ranks do not mix. */
static bool print_table(void)
{
    char *table = NULL;
    size_t size = 0, count = 0;
    struct total *totals = calloc(profile.total_count + 1, sizeof *totals);
    FILE *out = totals ? open_memstream(&table, &size) : NULL;
    bool printed = false;
    if (out) {
        for (const struct total *total = profile.totals; total; total = total->next) {
            totals[count++] = *total;
        }
        print_totals(out, totals, count);
        printed = fclose(out) == 0 && table;
    }
    if (printed) {
        fputs(table, stderr);
    }
    free(table);
    free(totals);
    return printed;
}

/* A destructor runs after the program's atexit handlers, which may still launch kernels and destroy queues. */
__attribute__((destructor)) static void report(void)
{
    if (!profile_is_on()) {
        return;
    }
    process_lock();
    if (profile.has_table && !print_table()) {
        log_message(RQ_LOG_WARNING, "out of memory while printing the profile");
    }
    if (profile.trace) {
        trace_close(profile.trace);
        profile.trace = NULL;
    }
    if (profile.lost > 0) {
        log_message(RQ_LOG_WARNING, "the profile lacks %" PRIu64 " intervals, which could not be timed", profile.lost);
    }
    process_unlock();
}
