#include "command.h"

#include "loader/defaults.h"
#include "support/errors.h"

#include <string.h>

rq_status command_refuse_waiting(const struct command *command, const char *put, const char *end, rq_error *error)
{
    if (command_has_host_results(command)) {
        return invalid_argument(error,
                                "%s waits for its result, so it cannot be %s: put the result in memory from rq_alloc",
                                command->name, put);
    }
    if (command->waits) {
        return invalid_argument(error,
                                "%s waits, so it cannot be %s: use a command that does not wait, or move it after %s",
                                command->name, put, end);
    }
    return RQ_OK;
}

static rq_status attach_reduce_memory(const struct stream *stream, struct launch_command *command, rq_error *error)
{
    const IReduceMemory *table = stream->device->reduce_memory;
    rq_reduce_memory *memory = command->slot->memory;
    rq_launch *launch = &command->launch;
    RQ_TRY(table->allocate_data(memory, command->loaded->identity, launch->info->value_size, error));
    if (table->grid_size(memory) != launch->grid.blocks) {
        RQ_TRY(table->set_grid_size_and_allocate(memory, launch->grid.blocks, error));
    }
    launch->reduce_memory = memory;
    launch->grid_memory = table->grid_memory_info(memory);
    for (size_t k = 0; command->parts && k < command->part_count; k++) {
        command->parts[k].grid_memory.partials =
            (char *)launch->grid_memory.partials + k * (size_t)launch->grid.blocks * RQ_SMALL_VALUES;
    }
    return RQ_OK;
}

static void *host_result(const struct launch_command *command, const rq_parameter_info *parameter)
{
    return parameter->kind == RQ_PARAMETER_REDUCER ? command->packed->host_results[parameter->offset / sizeof(void *)]
                                                   : NULL;
}

/* Points the reducers that the host waits for at the slot's values. */
static void aim_host_results(const struct launch_command *command)
{
    const rq_kernel_info *info = command->launch.info;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *parameter = &info->parameters[k];
        if (host_result(command, parameter)) {
            const char *place = (char *)command->launch.grid_memory.device_value + parameter->value_offset;
            memcpy(command->packed->bytes + parameter->offset, &place, sizeof place);
        }
    }
}

static rq_status launch_and_notify(const IRunQueueStream *table, rq_stream *target,
                                   const struct launch_command *command, rq_error *error)
{
    const rq_launch *launch = &command->launch;
    if (table->notify_begin_launch) {
        RQ_TRY(table->notify_begin_launch(target, launch, error));
    }
    const rq_status status = command->parts
                                 ? table->launch_joined(target, launch, command->parts, command->part_count, error)
                                 : table->launch(target, launch, error);
    if (table->notify_end_launch) {
        table->notify_end_launch(target, launch);
    }
    return status;
}

static rq_status launch_with_reduce_memory(rq_stream *target, struct stream *stream, struct launch_command *command,
                                           rq_error *error)
{
    const bool exclusive = command->launch.host_waits;
    RQ_TRY(stream_take_slot(stream, exclusive, &command->slot, error));
    rq_status status = attach_reduce_memory(stream, command, error);
    if (status == RQ_OK) {
        if (exclusive) {
            aim_host_results(command);
        }
        status = launch_and_notify(stream->table, target, command, error);
    }
    if (status != RQ_OK && exclusive) {
        stream_return_slot(stream, command->slot);
    }
    return status;
}

rq_status command_reserve(struct stream *stream, struct command *command, rq_error *error)
{
    if (!command_needs_reduce_memory(command)) {
        return RQ_OK;
    }
    RQ_TRY(stream_take_slot(stream, false, &command->kernel.slot, error));
    return attach_reduce_memory(stream, &command->kernel, error);
}

rq_status command_issue_on(rq_stream *target, struct stream *stream, struct command *command, rq_error *error)
{
    const IRunQueueStream *table = stream->table;
    switch (command->kind) {
    case COMMAND_LAUNCH:
        if (command_needs_reduce_memory(command)) {
            return launch_with_reduce_memory(target, stream, &command->kernel, error);
        }
        return launch_and_notify(table, target, &command->kernel, error);
    case COMMAND_COPY:
        return table->copy_memory(target, &command->copy, error);
    case COMMAND_FILL:
        if (table->fill_memory) {
            return table->fill_memory(target, command->fill.to, command->fill.byte, command->fill.bytes, error);
        }
        return default_fill(table, target, command->fill.to, command->fill.byte, command->fill.bytes, error);
    case COMMAND_PREFETCH:
        if (table->prefetch_memory) {
            return table->prefetch_memory(target, command->prefetch.pointer, command->prefetch.bytes,
                                          command->prefetch.device, error);
        }
        break;
    case COMMAND_CALL:
        return stream_call(stream, target, command->call.function, command->call.data, error);
    case COMMAND_SUBMITTED:
        return command->submitted.function(target, command->submitted.data, error);
    case COMMAND_NOTHING:
        break;
    }
    return RQ_OK;
}

rq_status command_collect_results(struct stream *stream, const struct launch_command *command, rq_error *error)
{
    const rq_launch *launch = &command->launch;
    rq_status status = stream->device->reduce_memory->copy_value_from_device(launch->reduce_memory, error);
    const rq_status earlier = stream_take_fault(stream, error); /* It may be the same, and is reported once. */
    if (earlier != RQ_OK) {
        status = earlier;
    }
    for (uint32_t k = 0; status == RQ_OK && k < launch->info->parameter_count; k++) {
        const rq_parameter_info *parameter = &launch->info->parameters[k];
        void *result = host_result(command, parameter);
        if (result) {
            memcpy(result, (char *)launch->grid_memory.host_value + parameter->value_offset, parameter->item_size);
        }
    }
    stream_return_slot(stream, command->slot);
    return status;
}
