/*
 * Kernels that stop: the host's side of <runq/gpu/stop.h>.
 *
 * A device has one record, since a graph's kernels cannot know on which stream they replay. A stream watches it from a
 * command that may stop, or that waits for one, until the host has waited for that command. It reports, once, the stops
 * of that time, which may include one of another stream that ran beside it.
 *
 * The device's stop_lock guards its `stops` and each of its streams' `watch`, whose two counters may be read without
 * it.
 */
#include "gpu.h"

#include <string.h>

/* ---- The record ---- */

static vendor_result create_record(rq_device *device)
{
    void *record = NULL, *claimed = NULL;
    VENDOR_TRY(vendor_allocate(RQ_MEMORY_PINNED, sizeof(rq_gpu_stop), false, &record));
    const vendor_result result =
        vendor_allocate(RQ_MEMORY_PINNED, sizeof(uint32_t), device->vendor.lacks_host_atomics, &claimed);
    if (result != 0) {
        (void)vendor_deallocate(RQ_MEMORY_PINNED, record);
        return result;
    }
    device->stops.record = record;
    *device->stops.record = (rq_gpu_stop){.claimed = memset(claimed, 0, sizeof(uint32_t))};
    return 0;
}

vendor_result gpu_create_stop_record(rq_device *device)
{
    pthread_mutex_lock(&device->stop_lock);
    const vendor_result result = device->stops.record ? 0 : create_record(device);
    pthread_mutex_unlock(&device->stop_lock);
    return result;
}

/* ---- Watching, with the lock ---- */

static bool holds_unread_stop(const rq_gpu_stop *record)
{
    return __atomic_load_n(&record->written, __ATOMIC_ACQUIRE) != record->read;
}

/* Keeps a stop that the record holds, and frees it for the next. */
static void read_record(gpu_stops *stops)
{
    rq_gpu_stop *record = stops->record;
    if (holds_unread_stop(record)) {
        stops->last = *record;
        __atomic_store_n(&record->read, record->read + 1, __ATOMIC_RELEASE);
    }
}

/* Fails if the stream has a stop to report. */
static rq_status describe_stop(const rq_stream *stream, rq_error *error)
{
    const gpu_stops *stops = &stream->device->stops;
    const rq_gpu_stop *stop = &stops->last;
    if (stream->watch.known == stops->record->read) {
        if (!holds_unread_stop(stops->record)) {
            return RQ_OK;
        }
        stop = stops->record;
    }
    return rq_fail(error, RQ_ERROR_DEVICE, RQ_STOP_FORMAT, stop->kernel, stop->message);
}

static void begin_watch(rq_stream *stream, uint64_t known)
{
    gpu_watch *watch = &stream->watch;
    if (!gpu_is_watching(stream) || known < watch->known) {
        watch->known = known;
    }
    watch->begun++;
}

/* ---- Watching ---- */

uint64_t gpu_count_past_stops(const rq_stream *stream)
{
    rq_device *device = stream->device;
    pthread_mutex_lock(&device->stop_lock);
    if (!gpu_is_watching(stream)) { /* Otherwise its own stop would make way for one that only follows from it. */
        read_record(&device->stops);
    }
    const uint64_t count = device->stops.record->read;
    pthread_mutex_unlock(&device->stop_lock);
    return count;
}

void gpu_watch_for_stops(rq_stream *stream, uint64_t past_stops, bool for_good)
{
    pthread_mutex_lock(&stream->device->stop_lock);
    begin_watch(stream, past_stops);
    stream->watch.is_for_good |= for_good;
    pthread_mutex_unlock(&stream->device->stop_lock);
}

void gpu_share_watch(const rq_stream *from, rq_stream *to)
{
    if (gpu_is_watching(from)) {
        pthread_mutex_lock(&to->device->stop_lock);
        begin_watch(to, from->watch.known);
        pthread_mutex_unlock(&to->device->stop_lock);
    }
}

rq_status gpu_peek_at_stop(const rq_stream *stream, rq_error *error)
{
    if (!gpu_is_watching(stream)) {
        return RQ_OK;
    }
    pthread_mutex_lock(&stream->device->stop_lock);
    const rq_status status = describe_stop(stream, error);
    pthread_mutex_unlock(&stream->device->stop_lock);
    return status;
}

rq_status gpu_take_stop(rq_stream *stream, uint64_t awaited, vendor_result result, rq_error *error)
{
    if (!gpu_is_watching(stream) || (result != 0 && !gpu_is(result, VENDOR_FAULT))) {
        return RQ_OK;
    }
    rq_device *device = stream->device;
    gpu_watch *watch = &stream->watch;
    pthread_mutex_lock(&device->stop_lock);
    const rq_status status = describe_stop(stream, error);
    if (status != RQ_OK) {
        read_record(&device->stops);
        watch->known = device->stops.record->read;
    }
    if (awaited > watch->ended && !watch->is_for_good) {
        watch->ended = awaited;
    }
    pthread_mutex_unlock(&device->stop_lock);
    return status;
}
