/*
 * One lock guards the file and its buffer. Signals are held for as long as it is, so a handler that calls exit never
 * finds the lock taken by its own thread, or an event half written. A forked child never comes here.
 */
#include "trace.h"

#include "support/files.h"
#include "support/json_quote.h"
#include "support/log.h"
#include "support/signals.h"
#include "support/text.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t trace_lock = PTHREAD_MUTEX_INITIALIZER;

static struct {
    atomic_bool is_open; /* It is also read without the lock, to spare a table the cost of taking that. */
    char path[PATH_MAX + 16];
    struct file_draft draft;
    int failure; /* The first errno value. */
    int32_t process;
    size_t used;
    char buffer[1 << 16]; /* Its own, because a forked child would flush a FILE's a second time. */
} trace;

static void lock_trace(sigset_t *before)
{
    signals_hold(before);
    pthread_mutex_lock(&trace_lock);
}

static void unlock_trace(const sigset_t *before)
{
    pthread_mutex_unlock(&trace_lock);
    signals_release(before);
}

/* Takes the lock only if the file is open, and tells whether it did. */
static bool lock_open_trace(sigset_t *before)
{
    if (!trace.is_open) {
        return false;
    }
    lock_trace(before);
    if (!trace.is_open) {
        unlock_trace(before);
        return false;
    }
    return true;
}

static void flush_trace(void)
{
    if (!trace.failure) {
        trace.failure = file_write(trace.draft.file, trace.buffer, trace.used);
    }
    trace.used = 0;
}

static void put_bytes(void *unused, const char *bytes, size_t size)
{
    (void)unused;
    while (size > 0) {
        if (trace.used == sizeof trace.buffer) {
            flush_trace();
        }
        const size_t room = sizeof trace.buffer - trace.used, part = size < room ? size : room;
        memcpy(trace.buffer + trace.used, bytes, part);
        trace.used += part;
        bytes += part;
        size -= part;
    }
}

static void put_syntax(const char *syntax)
{
    put_bytes(NULL, syntax, strlen(syntax));
}

static void put_string(const char *string)
{
    json_quote(string, put_bytes, NULL);
}

/* For short pieces. */
__attribute__((format(printf, 1, 2))) static void put_formatted(const char *format, ...)
{
    char piece[256];
    va_list values;
    va_start(values, format);
    vsnprintf(piece, sizeof piece, format, values);
    va_end(values);
    put_syntax(piece);
}

static rq_status start_file(const char *path, int32_t rank, rq_error *error)
{
    const char *suffix = path + strlen(path) - strlen(".json");
    snprintf(trace.path, sizeof trace.path, "%.*s", (int)(suffix - path), path);
    if (rank >= 0) {
        text_append(trace.path, sizeof trace.path, ".%d", rank);
    }
    text_append(trace.path, sizeof trace.path, "%s", suffix);

    const int failure = file_draft_open(trace.path, DEFFILEMODE, &trace.draft);
    if (failure) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "cannot write the timeline %s: %s", trace.path,
                       strerror(failure));
    }
    trace.process = rank >= 0 ? rank : (int32_t)getpid();
    put_syntax("{\"traceEvents\":[\n");
    put_formatted("{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"%s %d\"}}", trace.process,
                  rank >= 0 ? "rank" : "process", trace.process);
    trace.is_open = true;
    return RQ_OK;
}

rq_status trace_open(const char *path, int32_t rank, rq_error *error)
{
    sigset_t before;
    rq_status status = RQ_OK;
    lock_trace(&before);
    if (!trace.is_open) {
        status = start_file(path, rank, error);
    }
    unlock_trace(&before);
    return status;
}

void trace_name_track(uint32_t track, const char *name)
{
    sigset_t before;
    if (!lock_open_trace(&before)) {
        return;
    }
    put_formatted(",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%u,\"args\":{\"name\":", trace.process,
                  track);
    put_string(name);
    put_syntax("}}");
    unlock_trace(&before);
}

void trace_add(const struct interval *interval)
{
    sigset_t before;
    if (!lock_open_trace(&before)) {
        return;
    }
    const struct total *total = interval->total;
    put_syntax(",\n{\"ph\":\"X\",\"name\":");
    put_string(total->name);
    put_formatted(",\"cat\":\"%s\",\"pid\":%d,\"tid\":%u,\"ts\":%" PRId64 ".%03" PRId64 ",\"dur\":%" PRId64
                  ".%03" PRId64,
                  activity_names[total->activity], trace.process, interval->track, interval->start / 1000,
                  interval->start % 1000, interval->duration / 1000, interval->duration % 1000);
    put_syntax(",\"args\":{\"where\":");
    put_string(total->place);
    put_syntax("}}");
    unlock_trace(&before);
}

void trace_close(void)
{
    sigset_t before;
    if (!lock_open_trace(&before)) {
        return;
    }
    put_syntax("\n]}\n");
    flush_trace();
    const int failure = file_draft_finish(&trace.draft, trace.path, trace.failure);
    if (failure) {
        log_message(RQ_LOG_WARNING, "cannot write the timeline %s: %s", trace.path, strerror(failure));
    }
    trace.is_open = false;
    unlock_trace(&before);
}
