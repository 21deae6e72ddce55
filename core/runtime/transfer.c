/* Copies, fills and prefetches. */
#include "queue.h"
#include "span.h"

/* The bytes from the start of one side's first row to the end of its last. */
static rq_status check_side(rq_runner *runner, const char *role, const void *start, size_t pitch,
                            const rq_memory_copy *copy, rq_error *error)
{
    if (pitch < copy->row_bytes) {
        return invalid_argument(error, "%s has a pitch of %zu bytes, less than a row's %zu", role, pitch,
                                copy->row_bytes);
    }
    size_t bytes = 0;
    if (__builtin_mul_overflow(copy->rows - 1, pitch, &bytes) ||
        __builtin_add_overflow(bytes, copy->row_bytes, &bytes)) {
        return invalid_argument(error, "%s overflows: %zu rows with a pitch of %zu bytes", role, copy->rows, pitch);
    }
    struct place place;
    return span_check(&runner->pool, role, start, bytes, &place, error);
}

/* Whether a row of one side shares a byte with a row of the other. Rows that only interleave do not. */
static bool sides_overlap(const rq_memory_copy *copy)
{
    const uintptr_t to = (uintptr_t)copy->to, from = (uintptr_t)copy->from;
    const size_t width = copy->row_bytes, rows = copy->rows;
    if (to + (rows - 1) * copy->to_pitch + width <= from || from + (rows - 1) * copy->from_pitch + width <= to) {
        return false;
    }
    if (copy->to_pitch == copy->from_pitch) {
        const size_t shift = (to > from ? to - from : from - to) % copy->to_pitch;
        return shift < width || copy->to_pitch - shift < width;
    }
    for (size_t to_row = 0, from_row = 0; to_row < rows && from_row < rows;) {
        const uintptr_t written = to + to_row * copy->to_pitch, read = from + from_row * copy->from_pitch;
        if (written + width <= read) {
            to_row++;
        } else if (read + width <= written) {
            from_row++;
        } else {
            return true;
        }
    }
    return false;
}

static rq_status check_copy(rq_runner *runner, rq_memory_copy *copy, rq_error *error)
{
    RQ_TRY(check_side(runner, "the copy's destination", copy->to, copy->to_pitch, copy, error));
    RQ_TRY(check_side(runner, "the copy's source", copy->from, copy->from_pitch, copy, error));
    if (sides_overlap(copy)) {
        return invalid_argument(
            error, "the copy's source, at %p, and its destination, at %p, overlap: go through a third buffer",
            copy->from, copy->to);
    }
    if (copy->rows == 1 || (copy->to_pitch == copy->row_bytes && copy->from_pitch == copy->row_bytes)) {
        const size_t bytes = copy->rows * copy->row_bytes;
        *copy = (rq_memory_copy){copy->to, copy->from, bytes, 1, bytes, bytes};
    }
    return RQ_OK;
}

static rq_status check_fill(rq_runner *runner, void *to, size_t bytes, rq_error *error)
{
    struct place place;
    RQ_TRY(span_check(&runner->pool, "the memory to fill", to, bytes, &place, error));
    if (runner->device->runtime->pointer_kind && span_kind(&runner->pool, to, place) == RQ_MEMORY_ORDINARY) {
        return invalid_argument(
            error, "cannot fill %p, which is ordinary host memory: use memset, or memory from rq_alloc", to);
    }
    return RQ_OK;
}

/* Checks a command, and turns one that has nothing to do into COMMAND_NOTHING. */
static rq_status check_transfer(rq_runner *runner, struct command *command, rq_error *error)
{
    bool has_work = false;
    if (command->kind == COMMAND_COPY) {
        has_work = command->copy.rows > 0 && command->copy.row_bytes > 0;
        if (has_work) {
            RQ_TRY(check_copy(runner, &command->copy, error));
        }
    } else if (command->kind == COMMAND_FILL) {
        has_work = command->fill.bytes > 0;
        if (has_work) {
            RQ_TRY(check_fill(runner, command->fill.to, command->fill.bytes, error));
        }
    } else {
        RQ_TRY(span_check_unified(&runner->pool, command->prefetch.pointer, command->prefetch.bytes,
                                  command->prefetch.device, &has_work, error));
    }
    command->kind = has_work ? command->kind : COMMAND_NOTHING;
    return RQ_OK;
}

/* Runs a command for the public function of that name. */
static rq_status transfer(const char *function, rq_queue *queue, bool waits, struct command *command)
{
    rq_error error;
    RQ_TRY(api_enter(function, queue, "queue", &error));
    command->name = function;
    command->waits = waits;
    RQ_TRY(queue_report(queue, check_transfer(queue->runner, command, &error), &error));
    return queue_report(queue, queue_run(queue, command, &error), &error);
}

#define COPY(...) (&(struct command){.kind = COMMAND_COPY, .copy = {__VA_ARGS__}})
#define FILL(...) (&(struct command){.kind = COMMAND_FILL, .fill = {__VA_ARGS__}})
#define PREFETCH(...) (&(struct command){.kind = COMMAND_PREFETCH, .prefetch = {__VA_ARGS__}})

rq_status rq_copy(rq_queue *queue, void *to, const void *from, size_t bytes)
{
    return transfer(__func__, queue, true, COPY(to, from, bytes, 1, bytes, bytes));
}

rq_status rq_copy_async(rq_queue *queue, void *to, const void *from, size_t bytes)
{
    return transfer(__func__, queue, false, COPY(to, from, bytes, 1, bytes, bytes));
}

rq_status rq_copy_2d(rq_queue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes,
                     size_t rows)
{
    return transfer(__func__, queue, true, COPY(to, from, row_bytes, rows, to_pitch, from_pitch));
}

rq_status rq_copy_2d_async(rq_queue *queue, void *to, size_t to_pitch, const void *from, size_t from_pitch,
                           size_t row_bytes, size_t rows)
{
    return transfer(__func__, queue, false, COPY(to, from, row_bytes, rows, to_pitch, from_pitch));
}

rq_status rq_fill(rq_queue *queue, void *to, uint8_t byte, size_t bytes)
{
    return transfer(__func__, queue, true, FILL(to, byte, bytes));
}

rq_status rq_fill_async(rq_queue *queue, void *to, uint8_t byte, size_t bytes)
{
    return transfer(__func__, queue, false, FILL(to, byte, bytes));
}

rq_status rq_prefetch(rq_queue *queue, const void *pointer, size_t bytes, int device)
{
    return transfer(__func__, queue, true, PREFETCH(pointer, bytes, device));
}

rq_status rq_prefetch_async(rq_queue *queue, const void *pointer, size_t bytes, int device)
{
    return transfer(__func__, queue, false, PREFETCH(pointer, bytes, device));
}
