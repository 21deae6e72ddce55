/*
 * The buffers of reductions: a ticket and partials in device memory, and a slot for results in pinned memory.
 *
 * The last block of a launch stores the results in the slot and then a sequence number before it, which the host
 * polls. That is sooner than a stream synchronisation, and needs no copy.
 *
 * Freeing waits for the whole device, so nothing here is freed on a queue's behalf. An outgrown buffer stays with its
 * object, which at most doubles what that holds, and a released object becomes one of the device's spares.
 */
#include "clock.h"
#include "gpu.h"

#include <sched.h>
#include <string.h>
#include <time.h>

enum {
    TICKET_BYTES = RQ_TICKET_WORDS * sizeof(uint32_t),
    SIGNAL_BYTES = RQ_MAX_ALIGNMENT,
    FIRST_GRID_BYTES = TICKET_BYTES + 64 * 1024,
    FIRST_SLOT_BYTES = 4096,
    MAX_SPARES = 32
};

/* How the host waits, in nanoseconds: it spins, asks after faults now and then, and in the end sleeps. */
enum {
    QUERY_INTERVAL = 100 * 1000,
    SPIN_LIMIT = 10 * 1000 * 1000,
    LONGEST_SLEEP = 1000 * 1000
};

typedef struct buffer {
    char *bytes;
    size_t capacity;
    struct buffer *outgrown; /* The one before, which earlier launches or a graph may still use. */
} buffer;

struct rq_reduce_memory {
    rq_stream *stream;
    buffer grid; /* The ticket, then the partials. */
    buffer slot; /* The signal, then the values. */
    size_t value_size;
    int32_t grid_size;
    uint64_t sequence; /* Of the last launch that the host waits for ... */
    uint64_t awaited;  /* ... and the stream's watch.begun once that is issued. */
    rq_reduce_memory *next_spare;
};

static uint64_t *signal_of(const rq_reduce_memory *memory)
{
    return (uint64_t *)(void *)memory->slot.bytes;
}

/* Zeroes the ticket in stream order, or the signal at once. */
static vendor_result clear_header(const rq_stream *stream, rq_memory_kind kind, char *bytes)
{
    if (kind == RQ_MEMORY_DEVICE) {
        return vendor_fill(stream->handle, bytes, 0, TICKET_BYTES);
    }
    memset(bytes, 0, SIGNAL_BYTES);
    return 0;
}

/* Replaces a buffer with a larger one, or leaves it as it was. The device must be current. */
static vendor_result grow_buffer(rq_stream *stream, buffer *place, rq_memory_kind kind, size_t needed)
{
    VENDOR_TRY(gpu_check_not_captured(stream));
    buffer *outgrown = NULL;
    if (place->bytes && !(outgrown = malloc(sizeof *outgrown))) {
        return GPU_NO_HOST_MEMORY;
    }
    const size_t capacity = needed > 2 * place->capacity ? needed : 2 * place->capacity;
    void *bytes = NULL;
    vendor_result result = gpu_allocate_or_shed(stream->device, kind, capacity, false, &bytes);
    if (result == 0 && (result = clear_header(stream, kind, bytes)) != 0) {
        (void)vendor_deallocate(kind, bytes);
    }
    if (result != 0) {
        free(outgrown);
        return result;
    }
    if (outgrown) {
        *outgrown = *place;
    }
    *place = (buffer){bytes, capacity, outgrown};
    return 0;
}

static void free_buffers(rq_device *device, rq_memory_kind kind, buffer newest)
{
    if (newest.bytes) {
        (void)ON_DEVICE(device, vendor_deallocate(kind, newest.bytes));
    }
    for (buffer *older = newest.outgrown, *next = NULL; older; older = next) {
        next = older->outgrown;
        (void)ON_DEVICE(device, vendor_deallocate(kind, older->bytes));
        free(older);
    }
}

static void free_reduce_memory(rq_device *device, rq_reduce_memory *memory)
{
    free_buffers(device, RQ_MEMORY_DEVICE, memory->grid);
    free_buffers(device, RQ_MEMORY_PINNED, memory->slot);
    free(memory);
}

static rq_reduce_memory *take_spare(rq_device *device)
{
    pthread_mutex_lock(&device->spare_lock);
    rq_reduce_memory *memory = device->spares;
    if (memory) {
        device->spares = memory->next_spare;
    }
    pthread_mutex_unlock(&device->spare_lock);
    return memory;
}

static void keep_spare(rq_reduce_memory *memory)
{
    rq_device *device = memory->stream->device;
    if (gpu_forked) { /* The lock may have been held at the fork. */
        free_reduce_memory(device, memory);
        return;
    }
    pthread_mutex_lock(&device->spare_lock);
    memory->next_spare = device->spares;
    device->spares = memory;
    pthread_mutex_unlock(&device->spare_lock);
}

bool gpu_shed_reduce_memory(rq_device *device)
{
    if (gpu_forked) {
        return false;
    }
    rq_reduce_memory *leaving = NULL;
    size_t kept = 0;
    pthread_mutex_lock(&device->spare_lock);
    for (rq_reduce_memory **link = &device->spares; *link;) {
        rq_reduce_memory *memory = *link;
        if (!memory->grid.outgrown && !memory->slot.outgrown && kept++ < MAX_SPARES) {
            link = &memory->next_spare;
        } else {
            *link = memory->next_spare;
            memory->next_spare = leaving;
            leaving = memory;
        }
    }
    pthread_mutex_unlock(&device->spare_lock);

    const bool frees = leaving != NULL;
    for (rq_reduce_memory *next = NULL; leaving; leaving = next) {
        next = leaving->next_spare;
        free_reduce_memory(device, leaving);
    }
    return frees;
}

static vendor_result prepare_buffers(rq_reduce_memory *memory)
{
    if (memory->grid.bytes) {
        return clear_header(memory->stream, RQ_MEMORY_DEVICE, memory->grid.bytes);
    }
    VENDOR_TRY(grow_buffer(memory->stream, &memory->slot, RQ_MEMORY_PINNED, FIRST_SLOT_BYTES));
    return grow_buffer(memory->stream, &memory->grid, RQ_MEMORY_DEVICE, FIRST_GRID_BYTES);
}

static vendor_result make_reduce_memory(rq_stream *stream, rq_reduce_memory **out)
{
    VENDOR_TRY(gpu_check_not_captured(stream));
    rq_reduce_memory *memory = take_spare(stream->device);
    if (!memory && !(memory = calloc(1, sizeof *memory))) {
        return GPU_NO_HOST_MEMORY;
    }
    memory->stream = stream;
    memory->value_size = 0;
    memory->grid_size = 0;

    const vendor_result result = prepare_buffers(memory);
    if (result != 0) {
        free_reduce_memory(stream->device, memory);
        return result;
    }
    *out = memory;
    return 0;
}

rq_status gpu_create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    return gpu_check(ON_DEVICE(stream->device, make_reduce_memory(stream, out)), "allocate a reduction's buffers",
                     error);
}

static rq_status reserve_bytes(rq_stream *stream, buffer *place, rq_memory_kind kind, size_t needed, rq_error *error)
{
    if (needed <= place->capacity && !gpu_forked) { /* A child may not even have the pinned pages. */
        return RQ_OK;
    }
    const vendor_result result = ON_DEVICE(stream->device, grow_buffer(stream, place, kind, needed));
    return result == 0 ? RQ_OK : gpu_fail(result, error, "allocate %zu bytes for a reduction", needed);
}

static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    RQ_TRY(reserve_bytes(memory->stream, &memory->slot, RQ_MEMORY_PINNED, SIGNAL_BYTES + value_size, error));
    if (value_size != memory->value_size) {
        memory->value_size = value_size;
        memory->grid_size = 0;
    }
    if (value_size > 0) {
        memcpy(memory->slot.bytes + SIGNAL_BYTES, identity, value_size);
    }
    return RQ_OK;
}

static rq_status set_grid_size_and_allocate(rq_reduce_memory *memory, int32_t grid_size, rq_error *error)
{
    const size_t needed = TICKET_BYTES + (size_t)grid_size * memory->value_size;
    RQ_TRY(reserve_bytes(memory->stream, &memory->grid, RQ_MEMORY_DEVICE, needed, error));
    memory->grid_size = grid_size;
    return RQ_OK;
}

static int32_t get_grid_size(const rq_reduce_memory *memory)
{
    return memory->grid_size;
}

static rq_grid_memory_info grid_memory_info(const rq_reduce_memory *memory)
{
    return (rq_grid_memory_info){
        .partials = memory->grid.bytes + TICKET_BYTES,
        .ticket = (uint32_t *)(void *)memory->grid.bytes,
        .device_value = memory->slot.bytes + SIGNAL_BYTES,
        .host_value = memory->slot.bytes + SIGNAL_BYTES,
    };
}

uint64_t *gpu_expect_signal(const rq_launch *launch, uint64_t *sequence)
{
    rq_reduce_memory *memory = launch->reduce_memory;
    memory->awaited = memory->stream->watch.begun + ((launch->info->flags & RQ_KERNEL_NEEDS_GUARD) != 0);
    *sequence = ++memory->sequence;
    return signal_of(memory);
}

static bool has_signalled(const rq_reduce_memory *memory)
{
    return __atomic_load_n(signal_of(memory), __ATOMIC_ACQUIRE) == memory->sequence;
}

/* Watches the signal for a while, and tells whether it came. */
static bool watch_signal(const rq_reduce_memory *memory, int64_t start)
{
    const int64_t now = clock_nanoseconds();
    if (now - start > SPIN_LIMIT) {
        const int64_t nap = (now - start) / 256; /* So that oversleeping stays a small part of the whole wait. */
        nanosleep(&(struct timespec){0, nap < LONGEST_SLEEP ? nap : LONGEST_SLEEP}, NULL);
        return has_signalled(memory);
    }
    for (unsigned looks = 1; !has_signalled(memory); looks++) {
        if (looks % 1024 == 0 && clock_nanoseconds() - now > QUERY_INTERVAL) { /* The clock can be a system call. */
            sched_yield(); /* For a host function ahead of the kernel, if it has no other CPU. */
            return has_signalled(memory);
        }
    }
    return true;
}

/* Another thread may have begun a capture since the launch, and a query would spoil it. */
static vendor_result query_unless_captured(const rq_stream *stream)
{
    VENDOR_TRY(gpu_check_not_captured(stream));
    return vendor_query_stream(stream->handle);
}

/* Does not wait for the stream, which may hold other threads' later commands, unless the signal may never come. */
static vendor_result poll_signal(const rq_reduce_memory *memory)
{
    const rq_stream *stream = memory->stream;
    const int64_t start = clock_nanoseconds();
    while (!watch_signal(memory, start)) {
        if (gpu_peek_at_stop(stream, NULL) != RQ_OK) {
            return ON_DEVICE(stream->device, gpu_wait_beside_capture(stream));
        }
        const vendor_result result = ON_DEVICE(stream->device, query_unless_captured(stream));
        if (result != GPU_NOT_CAPTURABLE && !gpu_is(result, VENDOR_NOT_READY)) {
            return result;
        }
    }
    return 0;
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    rq_stream *stream = memory->stream;
    /* Without concurrent access, the caller must not touch unified memory until the kernel has wholly ended. */
    vendor_result result = stream->device->vendor.concurrent_unified
                               ? poll_signal(memory)
                               : ON_DEVICE(stream->device, gpu_wait_beside_capture(stream));
    RQ_TRY(gpu_take_stop(stream, memory->awaited, result, error));
    if (result == 0 && !has_signalled(memory)) {
        result = GPU_RESULT_MISSING;
    }
    return gpu_check(result, "get a reduction's result", error);
}

const IReduceMemory gpu_reduce_memory_table = {
    .size = sizeof(IReduceMemory),
    .allocate_data = allocate_data,
    .set_grid_size_and_allocate = set_grid_size_and_allocate,
    .grid_size = get_grid_size,
    .grid_memory_info = grid_memory_info,
    .copy_value_from_device = copy_value_from_device,
    .release = keep_spare,
};
