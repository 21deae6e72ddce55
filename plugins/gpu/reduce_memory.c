/*
 * The buffers of reductions: a ticket and partials in device memory, and a slot for results in pinned memory.
 *
 * The last block of a launch stores the results in the slot and then a sequence number before it, which the host
 * polls. That is sooner than a stream synchronisation, and needs no copy.
 */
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
} buffer;

struct rq_reduce_memory {
    rq_stream *stream;
    buffer grid; /* The ticket, then the partials. */
    buffer slot; /* The signal, then the values. */
    size_t value_size;
    int32_t grid_size;
    uint64_t sequence; /* Of the last launch that the host waits for. */
    rq_reduce_memory *next_spare;
};

static uint64_t *signal_of(const rq_reduce_memory *memory)
{
    return (uint64_t *)(void *)memory->slot.bytes;
}

/* Zeroes the ticket in stream order, or the signal at once. */
static vendor_result clear(const rq_stream *stream, rq_memory_kind kind, char *bytes)
{
    if (kind == RQ_MEMORY_DEVICE) {
        return vendor_fill(stream->handle, bytes, 0, TICKET_BYTES);
    }
    memset(bytes, 0, SIGNAL_BYTES);
    return 0;
}

/* Replaces a buffer with a larger one, or leaves it as it was. The device must be current. */
static vendor_result grow(rq_stream *stream, buffer *old, rq_memory_kind kind, size_t needed)
{
    if (stream->capturing) {
        return GPU_NOT_CAPTURABLE;
    }
    if (old->bytes) {
        VENDOR_TRY(vendor_wait_for_stream(stream->handle));
    }
    const size_t capacity = needed > 2 * old->capacity ? needed : 2 * old->capacity;
    void *bytes = NULL;
    VENDOR_TRY(vendor_allocate(kind, capacity, &bytes));

    const vendor_result result = clear(stream, kind, bytes);
    void *unused = result == 0 ? old->bytes : bytes;
    if (unused) {
        (void)vendor_deallocate(kind, unused);
    }
    if (result == 0) {
        *old = (buffer){bytes, capacity};
    }
    return result;
}

static void destroy(rq_device *device, rq_reduce_memory *memory)
{
    if (memory->grid.bytes) {
        gpu_deallocate(device, RQ_MEMORY_DEVICE, memory->grid.bytes, memory->grid.capacity);
    }
    if (memory->slot.bytes) {
        gpu_deallocate(device, RQ_MEMORY_PINNED, memory->slot.bytes, memory->slot.capacity);
    }
    free(memory);
}

static rq_reduce_memory *take_spare(rq_device *device)
{
    pthread_mutex_lock(&device->spare_lock);
    rq_reduce_memory *memory = device->spares;
    if (memory) {
        device->spares = memory->next_spare;
        device->spare_count--;
    }
    pthread_mutex_unlock(&device->spare_lock);
    return memory;
}

static bool keep_spare(rq_device *device, rq_reduce_memory *memory)
{
    pthread_mutex_lock(&device->spare_lock);
    const bool has_room = device->spare_count < MAX_SPARES;
    if (has_room) {
        memory->next_spare = device->spares;
        device->spares = memory;
        device->spare_count++;
    }
    pthread_mutex_unlock(&device->spare_lock);
    return has_room;
}

static vendor_result prepare(rq_reduce_memory *memory)
{
    if (memory->grid.bytes) {
        return clear(memory->stream, RQ_MEMORY_DEVICE, memory->grid.bytes);
    }
    VENDOR_TRY(grow(memory->stream, &memory->slot, RQ_MEMORY_PINNED, FIRST_SLOT_BYTES));
    return grow(memory->stream, &memory->grid, RQ_MEMORY_DEVICE, FIRST_GRID_BYTES);
}

static vendor_result create(rq_stream *stream, rq_reduce_memory **out)
{
    if (stream->capturing) {
        return GPU_NOT_CAPTURABLE;
    }
    rq_reduce_memory *memory = take_spare(stream->device);
    memory = memory ? memory : calloc(1, sizeof *memory);
    if (!memory) {
        return GPU_NO_HOST_MEMORY;
    }
    memory->stream = stream;
    memory->value_size = 0;
    memory->grid_size = 0;

    const vendor_result result = prepare(memory);
    if (result != 0) {
        destroy(stream->device, memory);
        return result;
    }
    *out = memory;
    return 0;
}

rq_status gpu_create_reduce_memory(rq_stream *stream, rq_reduce_memory **out, rq_error *error)
{
    return gpu_check(ON_DEVICE(stream->device, create(stream, out)), "allocate a reduction's buffers", error);
}

static void release(rq_reduce_memory *memory)
{
    rq_device *device = memory->stream->device;
    /* Only buffers of the first size are kept, so that one huge launch does not hold memory for good. */
    const bool is_small = memory->grid.capacity == FIRST_GRID_BYTES;
    if (gpu_forked || !is_small || !keep_spare(device, memory)) {
        destroy(device, memory);
    }
}

static rq_status reserve(rq_stream *stream, buffer *place, rq_memory_kind kind, size_t needed, rq_error *error)
{
    if (needed <= place->capacity && !gpu_forked) { /* A child may not even have the pinned pages. */
        return RQ_OK;
    }
    const vendor_result result = ON_DEVICE(stream->device, grow(stream, place, kind, needed));
    return result == 0 ? RQ_OK : gpu_fail(result, error, "allocate %zu bytes for a reduction", needed);
}

static rq_status allocate_data(rq_reduce_memory *memory, const void *identity, size_t value_size, rq_error *error)
{
    RQ_TRY(reserve(memory->stream, &memory->slot, RQ_MEMORY_PINNED, SIGNAL_BYTES + value_size, error));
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
    RQ_TRY(reserve(memory->stream, &memory->grid, RQ_MEMORY_DEVICE, needed, error));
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

uint64_t *gpu_expect_signal(rq_reduce_memory *memory, uint64_t *sequence)
{
    *sequence = ++memory->sequence;
    return signal_of(memory);
}

static bool has_signalled(const rq_reduce_memory *memory)
{
    return __atomic_load_n(signal_of(memory), __ATOMIC_ACQUIRE) == memory->sequence;
}

static int64_t nanoseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* Watches the signal for a while, and tells whether it came. */
static bool watch(const rq_reduce_memory *memory, int64_t start)
{
    const int64_t now = nanoseconds();
    if (now - start > SPIN_LIMIT) {
        const int64_t nap = (now - start) / 256; /* So that oversleeping stays a small part of the whole wait. */
        nanosleep(&(struct timespec){0, nap < LONGEST_SLEEP ? nap : LONGEST_SLEEP}, NULL);
        return has_signalled(memory);
    }
    for (unsigned looks = 1; !has_signalled(memory); looks++) {
        if (looks % 1024 == 0 && nanoseconds() - now > QUERY_INTERVAL) { /* The clock can be a system call. */
            sched_yield(); /* For a host function ahead of the kernel, if it has no other CPU. */
            return has_signalled(memory);
        }
    }
    return true;
}

/* Does not wait for the stream, which may hold other threads' later commands. */
static vendor_result poll_signal(const rq_reduce_memory *memory)
{
    const rq_stream *stream = memory->stream;
    const int64_t start = nanoseconds();
    while (!watch(memory, start)) {
        const vendor_result result = ON_DEVICE(stream->device, vendor_query_stream(stream->handle));
        if (!gpu_is(result, VENDOR_NOT_READY)) {
            return result;
        }
    }
    return 0;
}

static rq_status copy_value_from_device(rq_reduce_memory *memory, rq_error *error)
{
    const rq_stream *stream = memory->stream;
    /* Without concurrent access, the caller must not touch unified memory until the kernel has wholly ended. */
    vendor_result result = stream->device->vendor.concurrent_unified
                               ? poll_signal(memory)
                               : ON_DEVICE(stream->device, vendor_wait_for_stream(stream->handle));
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
    .release = release,
};
