/* A plugin's stream, with what the core keeps beside it. A queue has one, and so have a native graph and a capture. */
#ifndef RUNQ_CORE_STREAM_H
#define RUNQ_CORE_STREAM_H

#include "loader/device.h"

/* One of a stream's reduction buffers. */
struct reduce_slot {
    rq_reduce_memory *memory;
    struct reduce_slot *next_free, *next_made;
};

struct stream {
    const struct device *device;
    const IRunQueueStream *table;
    rq_stream *handle;
    atomic_bool may_be_captured; /* The user has the vendor's handle, and the vendor has captures. */
    void *native;                /* The vendor's handle, or NULL. */
    struct call_lock lock;       /* Held for each of the plugin's calls but the barrier. It guards the rest. */

    _Atomic(struct reduce_slot *) free_slots; /* Popped under the lock, and pushed without it. */
    struct reduce_slot *made_slots;
    struct host_call *oldest_call, *newest_call;

    _Atomic rq_status fault_status; /* A failure that the core met on its own account, kept for the next wait. */
    rq_error fault;
};

/* Fills a zeroed stream with a new one of the plugin's. */
rq_status stream_create(struct stream *stream, const struct device *device, int32_t priority, rq_error *error);

/* The same around the user's stream. */
rq_status stream_wrap(struct stream *stream, const struct device *device, void *native_stream, rq_error *error);

/* Gives the user the vendor's handle, with which they may capture the stream at any time. */
void *stream_share(struct stream *stream);

/* The number of the user's capture that the stream is in, or 0. Needs no lock. */
static inline rq_status stream_find_capture(const struct stream *stream, uint64_t *capture, rq_error *error)
{
    *capture = 0;
    return stream->may_be_captured ? stream->table->find_capture(stream->handle, capture, error) : RQ_OK;
}

/* For what runq does on its own account, and had better leave undone than have captured. */
static inline bool stream_is_outside_capture(const struct stream *stream)
{
    uint64_t capture = 0;
    return stream_find_capture(stream, &capture, NULL) == RQ_OK && !capture;
}

/* The plugin's barrier, which spoils no capture. Needs no lock. `error` may be NULL. */
static inline rq_status stream_barrier(const struct stream *stream, rq_error *error)
{
    if (stream->may_be_captured) {
        return stream->table->barrier_beside_capture(stream->handle, error);
    }
    return stream->table->barrier(stream->handle, error);
}

/* Call it after a barrier. */
void stream_destroy(struct stream *stream);

/* Keeps a failure for stream_take_fault. Needs the lock. */
void stream_keep_fault(struct stream *stream, rq_status status, const rq_error *error);

/* Reports the kept failure, once. Takes the lock. `error` may be NULL. */
rq_status stream_take_fault(struct stream *stream, rq_error *error);

/* A free reduction buffer. With `exclusive` it is the caller's until stream_return_slot. Needs the lock. */
rq_status stream_take_slot(struct stream *stream, bool exclusive, struct reduce_slot **out, rq_error *error);

/* Needs no lock. */
void stream_return_slot(struct stream *stream, struct reduce_slot *slot);

/* Issues a host function on `target`, and keeps its record. It runs through run_as_host_function. Needs the lock. */
rq_status stream_call(struct stream *stream, rq_stream *target, rq_host_function function, void *data, rq_error *error);

#endif
