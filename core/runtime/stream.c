#include "stream.h"

#include "loader/defaults.h"
#include "support/errors.h"

/* A host function that was issued. The stream frees it, since after a fault it may never run. */
struct host_call {
    rq_host_function function;
    void *data;
    atomic_bool done;
    struct host_call *next;
};

static void keep_native_handle(struct stream *stream)
{
    if (stream->table->native) {
        stream->native = stream->table->native(stream->handle);
    }
}

rq_status stream_create(struct stream *stream, const struct device *device, int32_t priority, rq_error *error)
{
    stream->device = device;
    stream->table = device->runtime->stream;
    RQ_TRY(device->runtime->create_stream(device->handle, priority, &stream->handle, error));
    keep_native_handle(stream);
    return RQ_OK;
}

rq_status stream_wrap(struct stream *stream, const struct device *device, void *native_stream, rq_error *error)
{
    stream->device = device;
    stream->table = device->runtime->stream;
    if (!device->runtime->wrap_stream) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "this backend has no native streams to wrap: use rq_queue_create");
    }
    RQ_TRY(device->runtime->wrap_stream(device->handle, native_stream, &stream->handle, error));
    keep_native_handle(stream);
    stream_share(stream);
    return RQ_OK;
}

void *stream_share(struct stream *stream)
{
    if (stream->table->find_capture && !stream->may_be_captured) {
        stream->may_be_captured = true;
    }
    return stream->native;
}

static void free_calls(struct stream *stream, bool all)
{
    while (stream->oldest_call && (all || stream->oldest_call->done)) {
        struct host_call *call = stream->oldest_call;
        stream->oldest_call = call->next;
        free(call);
    }
}

void stream_destroy(struct stream *stream)
{
    while (stream->made_slots) {
        struct reduce_slot *slot = stream->made_slots;
        stream->made_slots = slot->next_made;
        stream->device->reduce_memory->release(slot->memory);
        free(slot);
    }
    stream->table->destroy(stream->handle);
    free_calls(stream, true);
}

void stream_keep_fault(struct stream *stream, rq_status status, const rq_error *error)
{
    if (status != RQ_OK && stream->fault_status == RQ_OK) {
        stream->fault = *error;
        stream->fault_status = status;
    }
}

rq_status stream_take_fault(struct stream *stream, rq_error *error)
{
    if (stream->fault_status == RQ_OK) {
        return RQ_OK;
    }
    call_lock_acquire(&stream->lock);
    const rq_status status = atomic_exchange(&stream->fault_status, RQ_OK);
    if (status != RQ_OK && error) {
        *error = stream->fault;
    }
    call_lock_release(&stream->lock);
    return status;
}

static rq_status add_slot(struct stream *stream, rq_error *error)
{
    struct reduce_slot *slot = calloc(1, sizeof *slot);
    if (!slot) {
        return out_of_memory(error, "a reduction");
    }
    const rq_status status = device_create_reduce_memory(stream->device, stream->handle, &slot->memory, error);
    if (status != RQ_OK) {
        free(slot);
        return status;
    }
    slot->next_made = stream->made_slots;
    stream->made_slots = slot;
    stream_return_slot(stream, slot);
    return RQ_OK;
}

rq_status stream_take_slot(struct stream *stream, bool exclusive, struct reduce_slot **out, rq_error *error)
{
    if (!stream->free_slots) {
        RQ_TRY(add_slot(stream, error));
    }
    /* Only the lock's holder pops, so the top slot cannot leave and come back between the load and the exchange. */
    struct reduce_slot *slot = stream->free_slots;
    while (exclusive && !atomic_compare_exchange_weak(&stream->free_slots, &slot, slot->next_free)) {
    }
    *out = slot;
    return RQ_OK;
}

void stream_return_slot(struct stream *stream, struct reduce_slot *slot)
{
    struct reduce_slot *top = stream->free_slots;
    do {
        slot->next_free = top;
    } while (!atomic_compare_exchange_weak(&stream->free_slots, &top, slot));
}

static void run_host_call(void *data)
{
    struct host_call *call = data;
    run_as_host_function(call->function, call->data);
    call->done = true;
}

rq_status stream_call(struct stream *stream, rq_stream *target, rq_host_function function, void *data, rq_error *error)
{
    free_calls(stream, false);
    struct host_call *call = malloc(sizeof *call);
    if (!call) {
        return out_of_memory(error, "a host function's call");
    }
    *call = (struct host_call){.function = function, .data = data};
    const rq_status status = stream->table->call ? stream->table->call(target, run_host_call, call, error)
                                                 : default_call(stream->table, target, run_host_call, call, error);
    if (status != RQ_OK) {
        free(call);
        return status;
    }
    *(stream->oldest_call ? &stream->newest_call->next : &stream->oldest_call) = call;
    stream->newest_call = call;
    return RQ_OK;
}
