/*
 * Each command that is issued joins a ring with its two events, and leaves it for the profile once they are reached.
 *
 * Exit cannot be relied on to read them: from a signal's handler or a host function it must not call the plugin, which
 * its thread may be inside. So they are read early as well, whenever the host has waited and now and then as it issues.
 */
#include "timer.h"

#include "loader/defaults.h"
#include "profile.h"
#include "support/clock.h"
#include "support/errors.h"
#include "support/signals.h"
#include "support/text.h"

#include <sched.h>

/* About as many commands as a driver lets a stream hold, so that profiling seldom adds a wait. */
#define MOST_PENDING 1024

/* How often a queue that is being given commands asks its device about the earlier ones. */
#define POLL_NANOSECONDS 10000000

/* How long exit waits for the next pending command, which may never finish. */
#define EXIT_PATIENCE_NANOSECONDS 1000000000

struct timed_command {
    rq_stream_event *start, *end; /* Made at first use, and used again each time round the ring. */
    struct interval interval;
};

/* Guarded by its stream's lock. */
struct timer {
    struct stream *stream;
    uint32_t track;

    /* The end of the last command that was read. A device's elapsed times are floats, and so must be kept short. */
    rq_stream_event *anchor;
    int64_t anchor_time;

    int64_t next_poll;
    size_t oldest, pending;
    struct timed_command ring[MOST_PENDING];
    LIST_ENTRY(timer) link;
};

/* Guards the list of open timers. A stream's lock is only tried under it. */
static struct call_lock timers_lock;
static LIST_HEAD(, timer) timers;

static rq_status nanoseconds_between(const IRunQueueEvent *events, rq_stream_event *start, rq_stream_event *end,
                                     int64_t *out, rq_error *error)
{
    double seconds = 0;
    RQ_TRY(events->elapsed(start, end, &seconds, error));
    *out = seconds > 0 ? (int64_t)(seconds * 1e9 + 0.5) : 0;
    return RQ_OK;
}

/* Moves the oldest command, which has finished, to the profile. */
static rq_status read_oldest(struct timer *timer, rq_error *error)
{
    const IRunQueueEvent *events = timer->stream->device->event;
    struct timed_command *timed = &timer->ring[timer->oldest];
    int64_t gap = 0;
    RQ_TRY(nanoseconds_between(events, timer->anchor, timed->start, &gap, error));
    RQ_TRY(nanoseconds_between(events, timed->start, timed->end, &timed->interval.duration, error));
    timed->interval.start = timer->anchor_time + gap;
    profile_add(&timed->interval);

    rq_stream_event *spare = timer->anchor;
    timer->anchor = timed->end;
    timer->anchor_time = timed->interval.start + timed->interval.duration;
    timed->end = spare;
    timer->pending--;
    timer->oldest = timer->pending > 0 ? (timer->oldest + 1) % MOST_PENDING : 0; /* A short queue needs few events. */
    return RQ_OK;
}

static rq_status read_finished(struct timer *timer, rq_error *error)
{
    while (timer->pending > 0) {
        bool reached = false;
        RQ_TRY(timer->stream->device->event->query(timer->ring[timer->oldest].end, &reached, error));
        if (!reached) {
            break;
        }
        RQ_TRY(read_oldest(timer, error));
    }
    return RQ_OK;
}

static rq_status wait_and_read(struct timer *timer, size_t keep, rq_error *error)
{
    while (timer->pending > keep) {
        RQ_TRY(timer->stream->device->event->wait(timer->ring[timer->oldest].end, error));
        RQ_TRY(read_oldest(timer, error));
    }
    return RQ_OK;
}

/* A failure to read loses all that is pending, and is left for the next barrier. */
static void drop_pending_on_failure(struct timer *timer, rq_status status, const rq_error *error)
{
    if (status != RQ_OK) {
        stream_keep_fault(timer->stream, status, error);
        timer->pending = 0;
    }
}

/* Reads what has finished, and waits for nothing. */
static void poll_timer(struct timer *timer)
{
    rq_error error;
    error.message[0] = '\0';
    drop_pending_on_failure(timer, read_finished(timer, &error), &error);
}

/* Reads until only `keep` commands are pending. */
static void drain_timer(struct timer *timer, size_t keep)
{
    rq_error error;
    error.message[0] = '\0';
    drop_pending_on_failure(timer, wait_and_read(timer, keep, &error), &error);
}

/* The core's own events are reached as they are recorded, and asking about them costs nothing. */
static void poll_timer_if_due(struct timer *timer)
{
    if (timer->stream->device->event != &default_event) {
        const int64_t now = clock_nanoseconds();
        if (now < timer->next_poll) {
            return;
        }
        timer->next_poll = now + POLL_NANOSECONDS;
    }
    poll_timer(timer);
}

void timer_catch_up(struct timer *timer)
{
    if (call_lock_try(&timer->stream->lock)) {
        if (stream_is_outside_capture(timer->stream)) {
            poll_timer(timer);
        }
        call_lock_release(&timer->stream->lock);
    }
}

void timers_catch_up(const struct device *device)
{
    call_lock_acquire(&timers_lock);
    for (struct timer *timer = LIST_FIRST(&timers); timer; timer = LIST_NEXT(timer, link)) {
        if (timer->stream->device == device) {
            timer_catch_up(timer);
        }
    }
    call_lock_release(&timers_lock);
}

/* Reads until nothing is pending or the deadline passes. Each command that finishes puts the deadline off. */
static void poll_timer_until(struct timer *timer, int64_t *deadline)
{
    do {
        const size_t pending = timer->pending;
        poll_timer(timer);
        if (timer->pending < pending) {
            *deadline = clock_nanoseconds() + EXIT_PATIENCE_NANOSECONDS;
        } else {
            sched_yield();
        }
    } while (timer->pending > 0 && clock_nanoseconds() < *deadline);
}

/* For queues that are never destroyed. It is registered after a driver's own handler, and so runs before it. */
static void read_timers_at_exit(void)
{
    if (!profile_is_on() || signals_find_state() != SIGNAL_OUTSIDE_HANDLER || in_host_function() ||
        !call_lock_try(&timers_lock)) {
        return;
    }
    int64_t deadline = clock_nanoseconds() + EXIT_PATIENCE_NANOSECONDS;
    for (struct timer *timer = LIST_FIRST(&timers); timer; timer = LIST_NEXT(timer, link)) {
        if (call_lock_try(&timer->stream->lock)) {
            poll_timer_until(timer, &deadline);
            call_lock_release(&timer->stream->lock);
        }
    }
    call_lock_release(&timers_lock);
}

static bool watch_exit(void)
{
    sigset_t before;
    signals_hold(&before); /* atexit takes a lock that exit needs. */
    const bool is_watched = atexit(read_timers_at_exit) == 0;
    signals_release(&before);
    return is_watched;
}

static rq_status enlist_timer(struct timer *timer, rq_error *error)
{
    static const struct device *watched; /* Each new device may have started another driver. */
    const struct device *device = timer->stream->device;
    call_lock_acquire(&timers_lock);
    const bool is_watched = watched == device || watch_exit();
    if (is_watched) {
        watched = device;
        LIST_INSERT_HEAD(&timers, timer, link);
    }
    call_lock_release(&timers_lock);
    if (!is_watched) {
        return out_of_memory(error, "the profile");
    }
    return RQ_OK;
}

static rq_status record_timed_event(const struct stream *stream, rq_stream_event **event, rq_error *error)
{
    if (!*event) {
        rq_stream_event *made = NULL;
        RQ_TRY(device_create_event(stream->device, true, &made, error));
        *event = made;
    }
    return stream->device->event->record(*event, stream->handle, error);
}

static rq_status start_clock(struct timer *timer, rq_error *error)
{
    const struct device *device = timer->stream->device;
    RQ_TRY(record_timed_event(timer->stream, &timer->anchor, error));
    RQ_TRY(device->event->wait(timer->anchor, error));
    timer->anchor_time = clock_nanoseconds();

    char description[128] = "";
    text_append(description, sizeof description, "%s:%d queue", device->backend, device->info.index);
    timer->track = profile_add_track(description);
    return enlist_timer(timer, error);
}

static void destroy_event(const struct timer *timer, rq_stream_event *event)
{
    if (event) {
        timer->stream->device->event->destroy(event);
    }
}

rq_status timer_open(struct stream *stream, struct timer **out, rq_error *error)
{
    struct timer *timer = calloc(1, sizeof *timer);
    if (!timer) {
        return out_of_memory(error, "the profile");
    }
    timer->stream = stream;
    const rq_status status = start_clock(timer, error);
    if (status != RQ_OK) {
        destroy_event(timer, timer->anchor);
        free(timer);
        return status;
    }
    *out = timer;
    return RQ_OK;
}

static struct total *total_of_command(const struct timer *timer, const struct command *command)
{
    const char *backend = timer->stream->device->backend;
    if (command->kind != COMMAND_LAUNCH) {
        return totals_find(command->kind == COMMAND_SUBMITTED ? ACTIVITY_KERNEL : ACTIVITY_COMMAND, command->name,
                           backend);
    }
    char place[256];
    snprintf(place, sizeof place, "%s, %s", backend, command->kernel.loaded->contents->name);
    return totals_find(ACTIVITY_KERNEL, command->name, place);
}

rq_status timer_issue(struct timer *timer, struct command *command, rq_error *error)
{
    struct stream *stream = timer->stream;
    if (command->kind == COMMAND_NOTHING) {
        return RQ_OK;
    }
    drain_timer(timer, MOST_PENDING - 1);
    struct timed_command *timed = &timer->ring[(timer->oldest + timer->pending) % MOST_PENDING];
    timed->interval = (struct interval){.total = total_of_command(timer, command), .track = timer->track};
    RQ_TRY(command_reserve(stream, command, error)); /* So that a first launch is not charged for its buffers. */
    RQ_TRY(record_timed_event(stream, &timed->start, error));
    RQ_TRY(command_issue(stream, command, error));

    /* The command is under way, so this call succeeds whatever happens now. */
    profile_expect_interval();
    const rq_status status = record_timed_event(stream, &timed->end, error);
    if (status == RQ_OK) {
        timer->pending++;
        poll_timer_if_due(timer);
    } else {
        stream_keep_fault(stream, status, error);
    }
    return RQ_OK;
}

void timer_close(struct timer *timer)
{
    call_lock_acquire(&timers_lock);
    LIST_REMOVE(timer, link);
    call_lock_release(&timers_lock);

    call_lock_acquire(&timer->stream->lock);
    drain_timer(timer, 0);
    call_lock_release(&timer->stream->lock);
    for (size_t k = 0; k < MOST_PENDING; k++) {
        destroy_event(timer, timer->ring[k].start);
        destroy_event(timer, timer->ring[k].end);
    }
    destroy_event(timer, timer->anchor);
    free(timer);
}
