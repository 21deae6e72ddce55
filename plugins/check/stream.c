/* The commands of a stream: each is checked when it is issued, and kept until the schedule runs it. */
#include "arguments.h"
#include "fault.h"
#include "finding.h"
#include "kernel.h"
#include "memory.h"
#include "schedule.h"
#include "tables.h"

#include <string.h>

typedef struct launch_command {
    command base;
    rq_launch launch;
    rq_host_traps traps; /* The program's when it was issued, if the kernel can have them. */
    _Alignas(RQ_MAX_ALIGNMENT) unsigned char arguments[];
} launch_command;

typedef struct copy_command {
    command base;
    rq_memory_copy copy;
} copy_command;

typedef struct fill_command {
    command base;
    void *to;
    uint8_t byte;
    size_t bytes;
} fill_command;

typedef struct call_command {
    command base;
    rq_host_function function;
    void *data;
} call_command;

typedef struct pooling_command {
    command base;
    void *pointer;
    bool is_pooled;
} pooling_command;

/* Appends a copy of the command's `size` bytes. */
static rq_status append_copy(rq_stream *stream, const command *work, size_t size, rq_error *error)
{
    command *kept = malloc(size);
    if (!kept) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory to queue a command");
    }
    memcpy(kept, work, size);
    schedule_append(stream, kept);
    return RQ_OK;
}

static void run_launch(command *self)
{
    const launch_command *work = (const launch_command *)self;
    self->stop = (kernel_stop){.kernel = work->launch.info->name, .message = kernel_run(&work->launch, work->traps)};
}

static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    RQ_TRY(finding_device_status(error));
    RQ_TRY(arguments_check_launch(launch, error));

    const size_t argument_size = launch->info->argument_size;
    void *memory;
    if (posix_memalign(&memory, _Alignof(launch_command), sizeof(launch_command) + argument_size) != 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory to queue kernel '%s'", launch->info->name);
    }
    launch_command *work = memory;
    work->base = (command){.run = run_launch, .on_device = true};
    work->launch = *launch;
    const rq_host_float_mode mode = rq_host_enter_float_mode();
    work->traps = rq_host_choose_traps(check_core, launch->info, mode);
    rq_host_leave_float_mode(mode);
    work->launch.arguments = work->arguments;
    if (argument_size) {
        memcpy(work->arguments, launch->arguments, argument_size);
    }
    schedule_append(stream, &work->base);
    return RQ_OK;
}

/* The host's side of a copy may be gone by the time that it runs. */
static void run_guarded(const char *name, void (*work)(void *data), command *self)
{
    fault happened;
    if (!fault_try(work, self, &happened)) {
        finding_fail_device("%s %s", name, fault_describe(&happened).text);
    }
}

static void copy_rows(void *data)
{
    const rq_memory_copy *copy = &((const copy_command *)data)->copy;
    for (size_t row = 0; row < copy->rows; row++) {
        memcpy((char *)copy->to + row * copy->to_pitch, (const char *)copy->from + row * copy->from_pitch,
               copy->row_bytes);
    }
}

static void run_copy(command *self)
{
    run_guarded("a copy", copy_rows, self);
}

static rq_status copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    const size_t steps = copy->rows - 1;
    RQ_TRY(finding_device_status(error));
    RQ_TRY(arguments_check_span("a copy reads", copy->from, steps * copy->from_pitch + copy->row_bytes, error));
    RQ_TRY(arguments_check_span("a copy writes", copy->to, steps * copy->to_pitch + copy->row_bytes, error));
    const copy_command work = {{.run = run_copy, .on_device = true}, *copy};
    return append_copy(stream, &work.base, sizeof work, error);
}

static void fill_bytes(void *data)
{
    const fill_command *fill = data;
    memset(fill->to, fill->byte, fill->bytes);
}

static void run_fill(command *self)
{
    run_guarded("a fill", fill_bytes, self);
}

static rq_status fill_memory(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error)
{
    RQ_TRY(finding_device_status(error));
    RQ_TRY(arguments_check_span("a fill writes", to, bytes, error));
    const fill_command work = {{.run = run_fill, .on_device = true}, to, byte, bytes};
    return append_copy(stream, &work.base, sizeof work, error);
}

static void run_call(command *self)
{
    const call_command *work = (const call_command *)self;
    work->function(work->data);
}

static rq_status call_host_function(rq_stream *stream, rq_host_function function, void *data, rq_error *error)
{
    RQ_TRY(finding_device_status(error));
    const call_command work = {{.run = run_call, .on_device = false}, function, data};
    return append_copy(stream, &work.base, sizeof work, error);
}

static void run_pooling(command *self)
{
    const pooling_command *work = (const pooling_command *)self;
    memory_finish_pooling(work->pointer, work->is_pooled);
}

/* The pool does not round sizes here, so a block is usable as a whole or not at all. */
void stream_limit_memory(rq_stream *stream, void *pointer, size_t usable, size_t bytes)
{
    (void)bytes;
    const pooling_command work = {{.run = run_pooling, .on_device = true}, pointer, usable == 0};
    const bool follows_other = memory_plan_pooling(pointer, work.is_pooled);
    if (!stream || !(work.is_pooled || follows_other)) {
        memory_finish_pooling(pointer, work.is_pooled);
    } else if (append_copy(stream, &work.base, sizeof work, NULL) != RQ_OK) {
        memory_exempt_from_pooling(pointer);
    }
}

const IRunQueueStream stream_table = {
    .size = sizeof stream_table,
    .launch = launch_kernel,
    .barrier = schedule_barrier,
    .copy_memory = copy_memory,
    .fill_memory = fill_memory,
    .call = call_host_function,
    .destroy = schedule_destroy_stream,
};
