/* A validated command: what a queue issues at once, and what a graph keeps. */
#ifndef RUNQ_CORE_COMMAND_H
#define RUNQ_CORE_COMMAND_H

#include "module/module.h"
#include "stream.h"

/* A launch's arguments, laid out for the kernel. */
struct packed_arguments {
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char bytes[RQ_MAX_ARGUMENT_BYTES];

    /* For each reducer, by its offset in words: where the host wants its result, or NULL if the kernel stores it. */
    void *host_results[RQ_MAX_ARGUMENT_BYTES / sizeof(void *)];
};

struct launch_command {
    rq_launch launch;
    const struct loaded_kernel *loaded;
    struct packed_arguments *packed; /* Used only if launch.host_waits ... */
    struct reduce_slot *slot;        /* ... as is this, from command_issue to command_collect_results. */
    rq_launch *parts;                /* NULL unless it is for the plugin's launch_joined. */
    uint32_t part_count;
};

enum command_kind {
    COMMAND_NOTHING, /* A barrier, or an empty launch, copy or fill. */
    COMMAND_LAUNCH,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_PREFETCH,
    COMMAND_CALL,
    COMMAND_SUBMITTED
};

struct command {
    enum command_kind kind;
    bool waits;       /* A barrier follows it. */
    const char *name; /* For messages and profiles. */
    union {
        struct launch_command kernel;
        rq_memory_copy copy;
        struct {
            void *to;
            uint8_t byte;
            size_t bytes;
        } fill;
        struct {
            const void *pointer;
            size_t bytes;
            int32_t device;
        } prefetch;
        struct {
            rq_host_function function;
            void *data;
        } call;
        struct {
            rq_stream_function function;
            const void *data;
            size_t size;
        } submitted;
    };
};

/* Whether the host waits for a result of the command. */
static inline bool command_has_host_results(const struct command *command)
{
    return command->kind == COMMAND_LAUNCH && command->kernel.launch.host_waits;
}

/* Whether it is a launch that needs a reduction buffer. */
static inline bool command_needs_reduce_memory(const struct command *command)
{
    const rq_launch *launch = &command->kernel.launch;
    return command->kind == COMMAND_LAUNCH && (launch->info->value_size > 0 || launch->cooperative);
}

/* Fails if the command waits, and so cannot be `put` into a graph that is whole after `end`. */
rq_status command_refuse_waiting(const struct command *command, const char *put, const char *end, rq_error *error);

/* Grows the stream's buffers to what the command needs, so that issuing it allocates nothing. Needs its lock. */
rq_status command_reserve(struct stream *stream, struct command *command, rq_error *error);

/* Hands the command to the plugin's stream `target`, with the buffers of `stream`. Needs the stream's lock. */
rq_status command_issue_on(rq_stream *target, struct stream *stream, struct command *command, rq_error *error);

/* The same on that stream itself. */
static inline rq_status command_issue(struct stream *stream, struct command *command, rq_error *error)
{
    return command_issue_on(stream->handle, stream, command, error);
}

/* Waits for an issued launch that has host results, and stores them. Call it without the lock. */
rq_status command_collect_results(struct stream *stream, const struct launch_command *command, rq_error *error);

#endif
