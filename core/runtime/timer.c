#include "timer.h"

#include "profile.h"
#include "support/clock.h"
#include "support/errors.h"
#include "support/text.h"

/* About as many commands as a driver lets a stream hold, so that profiling seldom adds a wait. */
#define MOST_PENDING 1024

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

    size_t oldest, pending;
    struct timed_command ring[MOST_PENDING];
    LIST_ENTRY(timer) link;
};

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

static rq_status read_oldest(struct timer *timer, rq_error *error)
{
    const IRunQueueEvent *events = timer->stream->device->event;
    struct timed_command *timed = &timer->ring[timer->oldest];
    int64_t gap = 0;
    RQ_TRY(events->wait(timed->end, error));
    RQ_TRY(nanoseconds_between(events, timer->anchor, timed->start, &gap, error));
    RQ_TRY(nanoseconds_between(events, timed->start, timed->end, &timed->interval.duration, error));
    timed->interval.start = timer->anchor_time + gap;
    profile_add(&timed->interval);

    rq_stream_event *spare = timer->anchor;
    timer->anchor = timed->end;
    timer->anchor_time = timed->interval.start + timed->interval.duration;
    timed->end = spare;
    timer->oldest = (timer->oldest + 1) % MOST_PENDING;
    timer->pending--;
    return RQ_OK;
}

/* Reads until only `keep` commands are pending. A failure loses them all, and is left for the next barrier. */
static void drain(struct timer *timer, size_t keep)
{
    rq_error error;
    error.message[0] = '\0';
    while (timer->pending > keep) {
        const rq_status status = read_oldest(timer, &error);
        if (status != RQ_OK) {
            stream_keep_fault(timer->stream, status, &error);
            profile_count_lost(timer->pending);
            timer->pending = 0;
        }
    }
}

/* For queues that are never destroyed. It is registered after a driver's own handler, and so runs before it. */
static void drain_at_exit(void)
{
    if (!profile_is_on() || in_host_function) {
        return;
    }
    call_lock_acquire(&timers_lock);
    for (struct timer *timer = LIST_FIRST(&timers); timer; timer = LIST_NEXT(timer, link)) {
        if (call_lock_try(&timer->stream->lock)) {
            drain(timer, 0);
            call_lock_release(&timer->stream->lock);
        }
    }
    call_lock_release(&timers_lock);
}

static rq_status enlist(struct timer *timer, rq_error *error)
{
    static const struct device *watched; /* Each new device may have started another driver. */
    const struct device *device = timer->stream->device;
    call_lock_acquire(&timers_lock);
    const bool is_watched = watched == device || atexit(drain_at_exit) == 0;
    if (is_watched) {
        watched = device;
        LIST_INSERT_HEAD(&timers, timer, link);
    }
    call_lock_release(&timers_lock);
    return is_watched ? RQ_OK : out_of_memory(error, "the profile");
}

static rq_status record(const struct stream *stream, rq_stream_event **event, rq_error *error)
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
    RQ_TRY(record(timer->stream, &timer->anchor, error));
    RQ_TRY(device->event->wait(timer->anchor, error));
    timer->anchor_time = clock_nanoseconds();

    char description[128] = "";
    text_append(description, sizeof description, "%s:%d queue", device->backend, device->info.index);
    timer->track = profile_add_track(description);
    return enlist(timer, error);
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

static struct interval describe(const struct timer *timer, const struct command *command)
{
    const bool is_launch = command->kind == COMMAND_LAUNCH;
    char place[256] = "";
    text_append(place, sizeof place, "%s%s%s", timer->stream->device->backend, is_launch ? ", " : "",
                is_launch ? command->kernel.module : "");
    return (struct interval){.activity =
                                 is_launch || command->kind == COMMAND_SUBMITTED ? ACTIVITY_KERNEL : ACTIVITY_COMMAND,
                             .name = text_intern(command->name),
                             .place = text_intern(place),
                             .track = timer->track};
}

rq_status timer_issue(struct timer *timer, struct command *command, rq_error *error)
{
    struct stream *stream = timer->stream;
    if (command->kind == COMMAND_NOTHING) {
        return RQ_OK;
    }
    drain(timer, MOST_PENDING - 1);
    struct timed_command *timed = &timer->ring[(timer->oldest + timer->pending) % MOST_PENDING];
    timed->interval = describe(timer, command);
    RQ_TRY(command_reserve(stream, command, error)); /* So that a first launch is not charged for its buffers. */
    RQ_TRY(record(stream, &timed->start, error));
    RQ_TRY(command_issue(stream, command, error));

    /* The command is under way, so this call succeeds whatever happens now. */
    const rq_status status = record(stream, &timed->end, error);
    if (status == RQ_OK) {
        timer->pending++;
    } else {
        stream_keep_fault(stream, status, error);
        profile_count_lost(1);
    }
    return RQ_OK;
}

void timer_close(struct timer *timer)
{
    call_lock_acquire(&timers_lock);
    LIST_REMOVE(timer, link);
    call_lock_release(&timers_lock);

    call_lock_acquire(&timer->stream->lock);
    drain(timer, 0);
    call_lock_release(&timer->stream->lock);
    for (size_t k = 0; k < MOST_PENDING; k++) {
        destroy_event(timer, timer->ring[k].start);
        destroy_event(timer, timer->ring[k].end);
    }
    destroy_event(timer, timer->anchor);
    free(timer);
}
