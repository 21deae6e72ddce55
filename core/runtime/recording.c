#include "recording.h"

#include "support/errors.h"
#include "support/text.h"

#include <string.h>

static rq_status check_recordable(const struct command *command, rq_error *error)
{
    if (command_has_host_results(command)) {
        return invalid_argument(
            error,
            "%s waits for its result, so it cannot be recorded in a graph: put the result in memory from rq_alloc",
            command->name);
    }
    if (command->waits) {
        return invalid_argument(error,
                                "%s waits, so it cannot be recorded in a graph: use a command that does not wait, or "
                                "move it after rq_graph_end",
                                command->name);
    }
    return RQ_OK;
}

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

rq_status recording_add(struct recording *recording, const struct command *command, rq_error *error)
{
    RQ_TRY(check_recordable(command, error));
    if (command->kind == COMMAND_NOTHING) {
        return RQ_OK;
    }
    struct command copy = *command;
    size_t size = 0;
    const void **data = borrowed_data(&copy, &size);
    copy.name = copy.kind == COMMAND_SUBMITTED ? text_intern(copy.name) : copy.name;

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
    recorded->next = NULL;
    *(recording->last ? &recording->last->next : &recording->first) = recorded;
    recording->last = recorded;
    return RQ_OK;
}

void recording_destroy(struct recording *recording, struct pool *pool)
{
    while (recording->first) {
        struct recorded_command *recorded = recording->first;
        recording->first = recorded->next;
        free(recorded);
    }
    pool_give_held(pool, recording->strand, recording->held);
    free(recording);
}
