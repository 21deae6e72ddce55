#include "schedule.h"

#include "clock.h"
#include "fault.h"
#include "finding.h"
#include "memory.h"

#include <pthread.h>

/* The most commands that a stream holds back. At that length it runs the older half, so memory stays bounded. */
#define LONGEST_BACKLOG 2048

/* How often a marker says that it is not reached before polling it counts as waiting. */
#define IDLE_POLLS 3

struct rq_stream {
    command *first, *last;
    uint64_t appended, done;
    uint64_t running_in; /* 0, or the generation of the process in which a thread is running `first`. */
    kernel_stop stop;    /* The first since its last barrier. */
};

struct marker {
    rq_stream *stream; /* NULL once its own command has run, after which the stream may go. */
    uint64_t position; /* The commands that are done when it is reached. */
    double seconds;
    kernel_stop stop; /* Its stream's, when it was reached. */
    int references, polls;
};

/* Guards every stream and marker. It is not held while a command runs, so queues never hold each other up. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

/* One more in a child than in its parent. */
static uint64_t generation = 1;

/* Stops are numbered from 1. Events forget those up to the last that a barrier has reported. */
static uint64_t stop_count, reported_stops;

/* ---- With the lock ---- */

static bool is_reached(const marker *point)
{
    return !point->stream || point->stream->done >= point->position;
}

static marker *retain_marker(marker *point)
{
    point->references++;
    return point;
}

static void release_marker(marker *point)
{
    if (point && --point->references == 0) {
        free(point);
    }
}

static kernel_stop unreported_stop(const marker *point)
{
    const kernel_stop stop = point->stream ? point->stream->stop : point->stop;
    return stop.number > reported_stops ? stop : (kernel_stop){0};
}

/* Gives the stream the stop of a command that has run, or of what it waited for. */
static void keep_stop(rq_stream *stream, command *work)
{
    if (work->stop.message) {
        work->stop.number = ++stop_count;
        rq_error finding;
        rq_describe(&finding, RQ_STOP_FORMAT, work->stop.kernel, work->stop.message);
        finding_print(finding.message);
    }
    if (!stream->stop.message) {
        stream->stop = work->awaited ? unreported_stop(work->awaited) : work->stop;
    }
}

static void retire_first(rq_stream *stream)
{
    command *work = stream->first;
    keep_stop(stream, work);
    stream->first = work->next;
    stream->done++;
    if (work->recorded) {
        work->recorded->seconds = 1e-9 * (double)clock_nanoseconds();
        work->recorded->stop = stream->stop;
        work->recorded->stream = NULL;
    }
    release_marker(work->recorded);
    release_marker(work->awaited);
    free(work);
}

static void run_first(rq_stream *stream)
{
    command *work = stream->first;
    if (work->run && finding_device_status(NULL) == RQ_OK) {
        stream->running_in = generation;
        pthread_mutex_unlock(&lock);
        if (work->on_device) {
            memory_enter_device();
        } else {
            memory_leave_device();
        }
        work->run(work);
        pthread_mutex_lock(&lock);
        stream->running_in = 0;
        pthread_cond_broadcast(&progress);
    }
    retire_first(stream);
}

/* The stream whose first command has to run next. A wait only names an earlier record, so there is no cycle. */
static rq_stream *next_needed(const marker *goal)
{
    rq_stream *stream = goal->stream;
    while (stream->first->awaited && !is_reached(stream->first->awaited)) {
        stream = stream->first->awaited->stream;
    }
    return stream;
}

/* Runs commands up to the goal. Where another thread is running one of them, it waits or else gives up. */
static void advance_and_unlock(marker *goal, bool may_wait)
{
    if (!is_reached(goal)) {
        fault_watch();
    }
    while (!is_reached(goal)) {
        rq_stream *stream = next_needed(goal);
        if (!stream->running_in) {
            run_first(stream);
        } else if (stream->running_in != generation) {
            finding_fail_device("the process forked while another thread was running one of this queue's commands");
            stream->running_in = 0;
        } else if (may_wait) {
            pthread_cond_wait(&progress, &lock);
        } else {
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    memory_leave_device();
}

static void append_and_unlock(rq_stream *stream, command *work)
{
    work->next = NULL;
    *(stream->first ? &stream->last->next : &stream->first) = work;
    stream->last = work;
    stream->appended++;

    const bool is_full = stream->appended - stream->done >= LONGEST_BACKLOG;
    marker goal = {.stream = is_full ? stream : NULL, .position = stream->appended - LONGEST_BACKLOG / 2};
    advance_and_unlock(&goal, true);
}

/* ---- Streams ---- */

static void before_fork(void)
{
    pthread_mutex_lock(&lock);
}

static void after_fork_in_parent(void)
{
    pthread_mutex_unlock(&lock);
}

static void after_fork_in_child(void)
{
    generation++;
    progress = (pthread_cond_t)PTHREAD_COND_INITIALIZER; /* Its waiters stayed in the parent. */
    pthread_mutex_unlock(&lock);
}

rq_status schedule_start(rq_error *error)
{
    if (pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for the fork handlers");
    }
    return RQ_OK;
}

rq_status schedule_create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    (void)device, (void)priority;
    *out = calloc(1, sizeof **out);
    return *out ? RQ_OK : rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a stream");
}

/* A stop comes before a failure of the device, which it may have caused. */
static rq_status status_after_wait(kernel_stop stop, rq_error *error)
{
    if (stop.message) {
        return rq_fail(error, RQ_ERROR_DEVICE, RQ_STOP_FORMAT, stop.kernel, stop.message);
    }
    return finding_device_status(error);
}

rq_status schedule_barrier(rq_stream *stream, rq_error *error)
{
    pthread_mutex_lock(&lock);
    marker goal = {.stream = stream, .position = stream->appended};
    advance_and_unlock(&goal, true);

    pthread_mutex_lock(&lock);
    const kernel_stop stop = stream->stop;
    stream->stop = (kernel_stop){0};
    if (stop.number > reported_stops) {
        reported_stops = stop.number;
    }
    pthread_mutex_unlock(&lock);
    return status_after_wait(stop, error);
}

void schedule_destroy_stream(rq_stream *stream)
{
    schedule_barrier(stream, NULL); /* No marker may be left pointing to it. */
    free(stream);
}

void schedule_append(rq_stream *stream, command *work)
{
    work->awaited = work->recorded = NULL;
    pthread_mutex_lock(&lock);
    append_and_unlock(stream, work);
}

/* ---- Markers ---- */

rq_status schedule_record(marker **place, rq_stream *stream, rq_error *error)
{
    command *work = calloc(1, sizeof *work);
    marker *point = malloc(sizeof *point);
    if (!work || !point) {
        free(work);
        free(point);
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory to record an event");
    }
    pthread_mutex_lock(&lock);
    *point = (marker){.stream = stream, .position = stream->appended + 1};
    release_marker(*place);
    *place = retain_marker(point);
    work->recorded = retain_marker(point);
    append_and_unlock(stream, work);
    return RQ_OK;
}

rq_status schedule_await(marker *const *place, rq_stream *stream, rq_error *error)
{
    command *work = calloc(1, sizeof *work);
    if (!work) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory to wait for an event");
    }
    pthread_mutex_lock(&lock);
    work->awaited = retain_marker(*place);
    append_and_unlock(stream, work);
    return RQ_OK;
}

rq_status schedule_reach(marker *const *place, double *seconds, rq_error *error)
{
    pthread_mutex_lock(&lock);
    marker *point = retain_marker(*place);
    advance_and_unlock(point, true);

    pthread_mutex_lock(&lock);
    *seconds = point->seconds;
    const kernel_stop stop = unreported_stop(point);
    release_marker(point);
    pthread_mutex_unlock(&lock);
    return status_after_wait(stop, error);
}

rq_status schedule_poll(marker *const *place, bool *reached, rq_error *error)
{
    pthread_mutex_lock(&lock);
    marker *point = retain_marker(*place);
    if (point->polls < IDLE_POLLS) {
        point->polls++;
    } else {
        advance_and_unlock(point, false);
        pthread_mutex_lock(&lock);
    }
    *reached = is_reached(point);
    const kernel_stop stop = *reached ? unreported_stop(point) : (kernel_stop){0};
    release_marker(point);
    pthread_mutex_unlock(&lock);
    return status_after_wait(stop, error);
}

void schedule_release(marker *point)
{
    pthread_mutex_lock(&lock);
    release_marker(point);
    pthread_mutex_unlock(&lock);
}
