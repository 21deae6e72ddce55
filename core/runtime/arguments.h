/* Checks a launch's arguments, and lays them out for the kernel. It is inline because every launch takes this path. */
#ifndef RUNQ_CORE_ARGUMENTS_H
#define RUNQ_CORE_ARGUMENTS_H

#include "command.h"
#include "runner.h"
#include "span.h"
#include "support/errors.h"

#include <inttypes.h>
#include <string.h>

static inline rq_status pack_result(rq_runner *runner, const rq_parameter_info *parameter, void *result,
                                    struct launch_command *command, rq_error *error)
{
    struct place place;
    RQ_TRY(span_check(&runner->pool, "the result", result, parameter->item_size, &place, error));
    const bool queued = span_takes_queued_results(&runner->pool, result, place);
    if (queued && ((uintptr_t)result & (parameter->item_alignment - 1)) != 0) {
        return invalid_argument(error, "the result, at %p, is not aligned to %u bytes", result,
                                parameter->item_alignment);
    }
    command->packed->host_results[parameter->offset / sizeof result] = queued ? NULL : result;
    command->launch.host_waits |= !queued;
    memcpy(command->packed->bytes + parameter->offset, &result, sizeof result);
    return RQ_OK;
}

/* Gives the argument the next place in the block's shared memory, of which `*used` bytes are taken. */
static inline rq_status pack_local(const rq_parameter_info *parameter, rq_index count, unsigned char *to,
                                   uint64_t *used, rq_error *error)
{
    const uint64_t offset = (*used + parameter->item_alignment - 1) & ~((uint64_t)parameter->item_alignment - 1);
    int64_t end = 0;
    if (count < 0 || __builtin_mul_overflow(count, parameter->item_size, &end) ||
        __builtin_add_overflow(end, offset, &end)) {
        return invalid_argument(error, "%" PRId64 " items of shared memory is %s", count,
                                count < 0 ? "a negative count" : "more than any device has");
    }
    memcpy(to, &offset, sizeof offset);
    *used = (uint64_t)end;
    return RQ_OK;
}

static inline rq_status pack_array(rq_runner *runner, const rq_parameter_info *parameter, const rq_array *given,
                                   unsigned char *to, rq_error *error)
{
    const rq_array array = {given->items, given->length, 0};
    int64_t bytes = 0;
    if (array.length < 0 || __builtin_mul_overflow(array.length, parameter->item_size, &bytes)) {
        return invalid_argument(error, "the array's length, %" PRId64 ", is %s", array.length,
                                array.length < 0 ? "negative" : "more than any device has room for");
    }
    if (bytes > 0) {
        struct place place;
        RQ_TRY(span_check(&runner->pool, "the array", array.items, (size_t)bytes, &place, error));
        if ((uintptr_t)array.items % parameter->item_size != 0) {
            return invalid_argument(error, "the array, at %p, is not aligned to %u bytes", array.items,
                                    parameter->item_size);
        }
    }
    memcpy(to, &array, sizeof array);
    return RQ_OK;
}

/* `*local_bytes` grows by what the RQ_LOCAL arguments need. */
static inline rq_status pack_arguments(rq_runner *runner, const void *const *arguments, struct launch_command *command,
                                       uint64_t *local_bytes, rq_error *error)
{
    const rq_kernel_info *info = command->launch.info;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *parameter = &info->parameters[k];
        unsigned char *to = command->packed->bytes + parameter->offset;
        rq_status status = RQ_OK;
        if (parameter->flags & RQ_PARAMETER_IS_FIXED) {
            status = pack_local(parameter, 1, to, local_bytes, error);
        } else if (!arguments || !arguments[k]) {
            status = invalid_argument(error, "the address of the argument is NULL");
        } else if (parameter->kind == RQ_PARAMETER_REDUCER) {
            void *result;
            memcpy(&result, arguments[k], sizeof result);
            status = pack_result(runner, parameter, result, command, error);
        } else if (parameter->kind == RQ_PARAMETER_LOCAL) {
            status = pack_local(parameter, *(const rq_index *)arguments[k], to, local_bytes, error);
        } else if (parameter->size == sizeof(uint64_t)) { /* The usual size, with no call. */
            memcpy(to, arguments[k], sizeof(uint64_t));
        } else if (parameter->flags & RQ_PARAMETER_IS_ARRAY_SUM) {
            status = pack_array(runner, parameter, arguments[k], to, error);
        } else {
            memcpy(to, arguments[k], parameter->size);
        }
        if (status != RQ_OK) {
            error_prefix(error, "parameter %s", parameter->name);
            return status;
        }
    }
    return RQ_OK;
}

#endif
