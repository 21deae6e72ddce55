#include "trace.h"

#include "support/errors.h"
#include "support/files.h"
#include "support/json_quote.h"
#include "support/log.h"
#include "support/text.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* It has its own buffer, because a forked child would flush a FILE's a second time. */
struct trace {
    char path[PATH_MAX + 16];
    struct file_draft draft;
    int failure; /* The first errno value. */
    int32_t process;
    size_t used;
    char buffer[1 << 16];
};

static void flush(struct trace *trace)
{
    trace->failure = trace->failure ? trace->failure : file_write(trace->draft.file, trace->buffer, trace->used);
    trace->used = 0;
}

/* For short pieces. */
__attribute__((format(printf, 2, 3))) static void put(struct trace *trace, const char *format, ...)
{
    enum {
        LONGEST = 256
    };
    if (sizeof trace->buffer - trace->used < LONGEST) {
        flush(trace);
    }
    va_list values;
    va_start(values, format);
    vsnprintf(trace->buffer + trace->used, LONGEST, format, values);
    va_end(values);
    trace->used += strlen(trace->buffer + trace->used);
}

static void put_piece(void *trace, const char *bytes, size_t size)
{
    for (size_t k = 0; k < size; k++) {
        put(trace, "%c", bytes[k]);
    }
}

static void put_string(struct trace *trace, const char *text)
{
    json_quote(text, put_piece, trace);
}

static void put_microseconds(struct trace *trace, const char *key, int64_t nanoseconds)
{
    put(trace, ",\"%s\":%" PRId64 ".%03" PRId64, key, nanoseconds / 1000, nanoseconds % 1000);
}

rq_status trace_open(const char *path, int32_t rank, struct trace **out, rq_error *error)
{
    struct trace *trace = calloc(1, sizeof *trace);
    if (!trace) {
        return out_of_memory(error, "the timeline");
    }
    const char *suffix = path + strlen(path) - strlen(".json");
    text_append(trace->path, sizeof trace->path, "%.*s", (int)(suffix - path), path);
    if (rank >= 0) {
        text_append(trace->path, sizeof trace->path, ".%d", rank);
    }
    text_append(trace->path, sizeof trace->path, "%s", suffix);

    const int failure = file_draft_open(trace->path, 0666, &trace->draft);
    if (failure) {
        rq_describe(error, "cannot write the timeline %s: %s", trace->path, strerror(failure));
        free(trace);
        return failure == ENOMEM ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_INVALID_ARGUMENT;
    }
    trace->process = rank >= 0 ? rank : (int32_t)getpid();
    put(trace, "{\"traceEvents\":[\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"%s %d\"}}",
        trace->process, rank >= 0 ? "rank" : "process", trace->process);
    *out = trace;
    return RQ_OK;
}

void trace_name_track(struct trace *trace, uint32_t track, const char *name)
{
    put(trace, ",\n{\"ph\":\"M\",\"name\":\"thread_name\",\"pid\":%d,\"tid\":%u,\"args\":{\"name\":", trace->process,
        track);
    put_string(trace, name);
    put(trace, "}}");
}

void trace_add(struct trace *trace, const char *category, const struct interval *interval)
{
    put(trace, ",\n{\"ph\":\"X\",\"name\":");
    put_string(trace, interval->name);
    put(trace, ",\"cat\":\"%s\",\"pid\":%d,\"tid\":%u", category, trace->process, interval->track);
    put_microseconds(trace, "ts", interval->start);
    put_microseconds(trace, "dur", interval->duration);
    put(trace, ",\"args\":{\"where\":");
    put_string(trace, interval->place);
    put(trace, "}}");
}

void trace_close(struct trace *trace)
{
    put(trace, "\n]}\n");
    flush(trace);
    const int failure = file_draft_finish(&trace->draft, trace->path, trace->failure);
    if (failure) {
        log_message(RQ_LOG_WARNING, "cannot write the timeline %s: %s", trace->path, strerror(failure));
    }
    free(trace);
}
