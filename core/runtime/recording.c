#include "recording.h"

#include "support/errors.h"
#include "support/text.h"

#include <string.h>

/* The member that points to data which lasts only for the call, and its size. NULL if there is none. */
static const void **borrowed_data(struct command *command, size_t *size)
{
    if (command->kind == COMMAND_LAUNCH) {
        *size = command->kernel.launch.info->argument_size;
        return &command->kernel.launch.arguments;
    }
    *size = command->kind == COMMAND_SUBMITTED ? command->submitted.size : 0;
    return *size ? &command->submitted.data : NULL;
}

/* Puts a copy of the command where `link` points. */
static rq_status insert_command(struct recorded_command **link, const struct command *command, rq_error *error)
{
    struct command copy = *command;
    size_t size = 0;
    const void **data = borrowed_data(&copy, &size);
    if (copy.kind == COMMAND_SUBMITTED) {
        copy.name = text_intern(copy.name);
    }

    struct recorded_command *recorded = NULL;
    if (copy.name && size < SIZE_MAX / 2) {
        recorded = aligned_alloc(RQ_MAX_ALIGNMENT, sizeof *recorded + (size / RQ_MAX_ALIGNMENT + 1) * RQ_MAX_ALIGNMENT);
    }
    if (!recorded) {
        return out_of_memory(error, "a graph's command");
    }
    if (data) {
        *data = memcpy(recorded->payload, *data, size);
    }
    recorded->command = copy;
    recorded->number = 0;
    recorded->next = *link;
    *link = recorded;
    return RQ_OK;
}

rq_status recording_add(struct recording *recording, const struct command *command, rq_error *error)
{
    RQ_TRY(command_refuse_waiting(command, "recorded in a graph", "rq_graph_end", error));
    if (command->kind == COMMAND_NOTHING) {
        return RQ_OK;
    }
    struct recorded_command **end = recording->last ? &recording->last->next : &recording->first;
    RQ_TRY(insert_command(end, command, error));
    recording->last = *end;
    (*end)->number = ++recording->memory.command_count;
    return RQ_OK;
}

static rq_status insert_copy(struct recorded_command **link, void *to, const void *from, size_t bytes, rq_error *error)
{
    const struct command copy = {
        .kind = COMMAND_COPY, .name = "a copy around scratch", .copy = {to, from, bytes, 1, bytes, bytes}};
    return insert_command(link, &copy, error);
}

/*
 * Scratch went to a user who turned out to keep data in it from outside the graph, or from one replay to the next. The
 * earlier commands would overwrite that, so each replay sets it aside for as long as they run.
 */
static rq_status protect_contents(struct recording *recording, const struct kept_allocation *kept, rq_error *error)
{
    struct graph_memory *memory = &recording->memory;
    const struct allocation *contents = kept->allocation;
    void *aside = NULL;
    RQ_TRY(pool_take(memory->pool, NULL, RQ_MEMORY_DEVICE, contents->size, &aside, error));
    const rq_status status = graph_memory_give(memory, aside, error);
    if (status != RQ_OK) {
        pool_give(memory->pool, memory->strand, aside, NULL);
        return status;
    }
    struct recorded_command *before = recording->first;
    while (before->number != kept->reused_after) {
        before = before->next;
    }
    RQ_TRY(insert_copy(&before->next, contents->start, aside, contents->size, error));
    return insert_copy(&recording->first, aside, contents->start, contents->size, error);
}

/* A call of the plugin's limit_memory. */
struct limit_call {
    const IRunnerRuntime *runtime;
    struct memory_limit limit;
};

static rq_status issue_limit(rq_stream *stream, const void *data, rq_error *error)
{
    const struct limit_call *call = data;
    (void)error;
    call->runtime->limit_memory(stream, call->limit.start, call->limit.usable, call->limit.capacity);
    return RQ_OK;
}

/* They follow the copies that set scratch aside, and come before those that bring it back. */
static rq_status insert_limits(struct recording *recording, rq_error *error)
{
    struct graph_memory *memory = &recording->memory;
    graph_memory_end_limits(memory);
    struct recorded_command **link = &recording->first;
    while (*link && (*link)->number == 0) {
        link = &(*link)->next;
    }
    for (size_t k = 0, passed = 0; k < memory->limit_count; k++) {
        for (; *link && passed < memory->limits[k].after; link = &(*link)->next) {
            passed += (*link)->number > 0;
        }
        const struct limit_call call = {memory->pool->device->runtime, memory->limits[k]};
        const struct command limit = {
            .kind = COMMAND_SUBMITTED, .name = "a guard on scratch", .submitted = {issue_limit, &call, sizeof call}};
        RQ_TRY(insert_command(link, &limit, error));
        link = &(*link)->next;
    }
    return RQ_OK;
}

rq_status recording_finish(struct recording *recording, rq_error *error)
{
    if (recording->refusal != RQ_OK) {
        *error = recording->reason;
        error_prefix(error, "the graph would lack a command that was refused");
        return recording->refusal;
    }
    graph_memory_finish(&recording->memory);
    for (const struct kept_allocation *kept = recording->memory.held; kept; kept = kept->next) {
        if (kept->reused_after > 0 && kept->allocation->size > 0) {
            RQ_TRY(protect_contents(recording, kept, error));
        }
    }
    return insert_limits(recording, error);
}

void recording_destroy(struct recording *recording)
{
    while (recording->first) {
        struct recorded_command *recorded = recording->first;
        recording->first = recorded->next;
        free(recorded);
    }
    graph_memory_release(&recording->memory);
    free(recording);
}
