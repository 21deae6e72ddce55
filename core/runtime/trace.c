#include "trace.h"

#include "support/errors.h"
#include "support/files.h"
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

/* The bytes of the UTF-8 character at `text`, or 0 if it is not a valid one. */
static int character_size(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) {
        return 1;
    }
    const int size = text[0] >= 0xf0 ? 4 : 2 + (text[0] >= 0xe0);
    uint32_t point = text[0] & (0x7fU >> size);
    for (int k = 1; k < size; k++) {
        if (text[k] >> 6 != 2) {
            return 0;
        }
        point = point << 6 | (text[k] & 0x3fU);
    }
    const bool is_surrogate = point >> 11 == 0x1b;
    return text[0] >= 0xc0 && text[0] < 0xf8 && point >= least[size] && point <= 0x10ffff && !is_surrogate ? size : 0;
}

static void put_string(struct trace *trace, const char *text)
{
    put(trace, "\"");
    while (*text) {
        const unsigned char byte = (unsigned char)*text;
        const int size = character_size((const unsigned char *)text);
        if (size == 0 || byte < ' ') {
            put(trace, "\\u%04x", size ? byte : 0xfffdU);
        } else {
            put(trace, "%s%.*s", byte == '"' || byte == '\\' ? "\\" : "", size, text);
        }
        text += size ? size : 1;
    }
    put(trace, "\"");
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
