/*
 * Kernels that stop: the host's side of device/thread.h.
 *
 * A record is never cleared, since launches may still be looking at it. Once its stream has reported the stop, that
 * stream takes a new one, and the old one lasts for as long as a stream or an event watches it. One lock guards all of
 * this, and is not held while the driver is called.
 */
#include "opencl.h"

#include <string.h>

struct stop_record {
    rq_device *device;
    rq_opencl_stop *shown;
    uint64_t launches;
    size_t holders;
    bool is_reported; /* By its own stream. */
};

/* Those of a record's launches up to some serial. */
typedef struct watched_launches {
    stop_record *record;
    uint64_t last;
    bool is_reported; /* By the stream whose watch this is, or by its own before this watch began. */
} watched_launches;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void let_go(stop_record *record)
{
    pthread_mutex_lock(&lock);
    const bool is_last = record && --record->holders == 0;
    pthread_mutex_unlock(&lock);
    if (is_last) {
        memory_deallocate(record->device, RQ_MEMORY_PINNED, record->shown, sizeof *record->shown);
        free(record);
    }
}

/* ---- With the lock ---- */

static watched_launches *find(const stop_watch *watch, const stop_record *record)
{
    for (size_t k = 0; k < watch->count; k++) {
        if (watch->each[k].record == record) {
            return &watch->each[k];
        }
    }
    return NULL;
}

static cl_int add(stop_watch *watch, watched_launches added)
{
    watched_launches *known = find(watch, added.record);
    if (known) {
        known->last = added.last > known->last ? added.last : known->last;
        return CL_SUCCESS;
    }
    watched_launches *longer = reallocarray(watch->each, watch->count + 1, sizeof added);
    if (!longer) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    added.record->holders++;
    longer[watch->count++] = added;
    watch->each = longer;
    return CL_SUCCESS;
}

/* A later launch may be writing the record meanwhile, but then its serial is past the last, or still 0. */
static bool has_stopped(const watched_launches *done)
{
    const uint64_t serial = *(volatile uint64_t *)&done->record->shown->serial;
    return serial != 0 && serial <= done->last;
}

static rq_status describe(const stop_record *record, rq_error *error)
{
    const char *kernel = NULL;
    memcpy(&kernel, &record->shown->name, sizeof kernel);
    return rq_fail(error, RQ_ERROR_DEVICE, RQ_STOP_FORMAT, kernel, record->shown->message);
}

/* ---- Watching ---- */

static rq_status new_record(rq_device *device, stop_record **out, rq_error *error)
{
    void *shown = NULL;
    RQ_TRY(memory_allocate(device, RQ_MEMORY_PINNED, sizeof(rq_opencl_stop), &shown, error));
    *out = malloc(sizeof **out);
    if (!*out) {
        memory_deallocate(device, RQ_MEMORY_PINNED, shown, sizeof(rq_opencl_stop));
        return driver_check(CL_OUT_OF_HOST_MEMORY, "launch a kernel", error);
    }
    **out = (stop_record){device, memset(shown, 0, sizeof(rq_opencl_stop)), .holders = 1};
    return RQ_OK;
}

void stops_retire(rq_stream *stream)
{
    pthread_mutex_lock(&lock);
    stop_record *record = stream->record;
    stream->record = NULL;
    pthread_mutex_unlock(&lock);
    let_go(record);
}

rq_status stops_expect(rq_stream *stream, rq_opencl_launch *launch, rq_error *error)
{
    pthread_mutex_lock(&lock);
    stop_record *record = stream->record && !stream->record->is_reported ? stream->record : NULL;
    pthread_mutex_unlock(&lock);
    if (!record) {
        stops_retire(stream);
        RQ_TRY(new_record(stream->device, &record, error));
    }
    pthread_mutex_lock(&lock);
    stream->record = record;
    pthread_mutex_unlock(&lock);
    launch->stop = (uintptr_t)record->shown;
    launch->serial = ++record->launches;
    return RQ_OK;
}

rq_status stops_watch_launch(rq_stream *stream, rq_error *error)
{
    const stop_watch launched = {&(watched_launches){stream->record, stream->record->launches, false}, 1};
    return stops_share(&launched, &stream->watch, error);
}

rq_status stops_share(const stop_watch *from, stop_watch *to, rq_error *error)
{
    cl_int result = CL_SUCCESS;
    pthread_mutex_lock(&lock);
    for (size_t k = 0; k < from->count && result == CL_SUCCESS; k++) {
        const watched_launches *next = &from->each[k];
        result = add(to, (watched_launches){next->record, next->last, next->record->is_reported});
    }
    pthread_mutex_unlock(&lock);
    return driver_check(result, "keep track of kernels that can stop", error);
}

rq_status stops_peek(const stop_watch *done, rq_error *error)
{
    rq_status status = RQ_OK;
    pthread_mutex_lock(&lock);
    for (size_t k = 0; k < done->count && status == RQ_OK; k++) {
        const watched_launches *next = &done->each[k];
        status = has_stopped(next) && !next->record->is_reported ? describe(next->record, error) : RQ_OK;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

rq_status stops_take(rq_stream *stream, const stop_watch *done, rq_error *error)
{
    rq_status status = RQ_OK;
    pthread_mutex_lock(&lock);
    for (size_t k = 0; k < done->count; k++) {
        stop_record *record = done->each[k].record;
        watched_launches *own = find(&stream->watch, record);
        if (own && !own->is_reported && has_stopped(&done->each[k])) {
            status = status == RQ_OK ? describe(record, error) : status;
            own->is_reported = true;
            record->is_reported |= record == stream->record;
        }
        if (own && own->last == done->each[k].last) {
            *own = stream->watch.each[--stream->watch.count];
            record->holders--; /* `done` still has it. */
        }
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void stops_forget(stop_watch *watch)
{
    for (size_t k = 0; k < watch->count && !driver_is_gone(); k++) {
        let_go(watch->each[k].record);
    }
    free(watch->each);
    *watch = (stop_watch){0};
}
