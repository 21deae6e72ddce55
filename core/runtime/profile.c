/*
 * The report is made inside exit, which a signal's handler may call at any instant. So it takes no lock that the
 * interrupted thread could hold: not the core's, the allocator's or stdio's.
 */
#include "profile.h"

#include "loader/ranks.h"
#include "support/errors.h"
#include "support/lock.h"
#include "support/log.h"
#include "support/signals.h"
#include "trace.h"

#include <inttypes.h>

/* One more than the fork_generation of the process that keeps the profile, or 0. */
static atomic_uint kept_in;

static atomic_bool has_table, report_has_begun;
static _Atomic uint32_t track_count;
static _Atomic int64_t missing_intervals;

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
    kept_in = fork_generation + 1;
    if (settings_say(settings, SETTING_PROFILE, "on")) {
        has_table = true;
        return RQ_OK;
    }
    const rq_status status = trace_open(value, ranks_place_in_job(), error);
    if (status != RQ_OK) {
        error_prefix(error, "%s", settings->origins[SETTING_PROFILE]);
    }
    return status;
}

uint32_t profile_add_track(const char *description)
{
    const uint32_t track = ++track_count;
    if (profile_is_on()) {
        char name[256];
        snprintf(name, sizeof name, "%s %u", description, track);
        trace_name_track(track, name);
    }
    return track;
}

void profile_expect_interval(void)
{
    missing_intervals++;
}

void profile_add(const struct interval *interval)
{
    if (!profile_is_on() || !interval->total) {
        return;
    }
    interval->total->nanoseconds += interval->duration;
    interval->total->calls++;
    missing_intervals--;
    trace_add(interval);
}

static void write_report(void)
{
    report_has_begun = true;
    trace_close();
    if (has_table) {
        totals_print(ranks_place_in_job());
    }
    const int64_t missing = missing_intervals;
    if (missing > 0) {
        log_message(RQ_LOG_WARNING, "the profile lacks %" PRId64 " interval%s that could not be timed", missing,
                    missing == 1 ? "" : "s");
    }
}

/* A destructor runs after the program's atexit handlers, which may still launch kernels and destroy queues. */
__attribute__((destructor)) static void report_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (profile_is_on()) {
        sigset_t before;
        signals_hold(&before);
        pthread_once(&once, write_report);
        signals_release(&before);
    }
}

static void report_at_second_exit(int status, void *unused)
{
    (void)status, (void)unused;
    if (profile_is_on() && (report_has_begun || signals_find_state() != SIGNAL_OUTSIDE_HANDLER)) {
        report_once();
    }
}

/*
 * An exit that is called while the destructors are running skips the rest of them, and ends the process under a report
 * that another thread is making. It still runs what was registered before the program started. on_exit, unlike atexit,
 * does not tie that to this library's destructors.
 */
__attribute__((constructor)) static void watch_for_a_second_exit(void)
{
    on_exit(report_at_second_exit, NULL);
}
