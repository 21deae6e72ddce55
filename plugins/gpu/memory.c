/* Allocations, and hints about unified memory. */
#include "gpu.h"

#include <unistd.h>

/* A driver may take minutes, or the node's last page, to refuse what plainly cannot fit. */
static bool could_fit(const rq_device *device, rq_memory_kind kind, size_t bytes)
{
    if (kind == RQ_MEMORY_DEVICE) {
        return bytes <= SIZE_MAX / 2;
    }
    const long pages = sysconf(_SC_PHYS_PAGES), page_size = sysconf(_SC_PAGESIZE);
    const uint64_t host = pages > 0 && page_size > 0 ? (uint64_t)pages * (uint64_t)page_size : SIZE_MAX / 2;
    return bytes <= host + (kind == RQ_MEMORY_UNIFIED ? device->info.total_memory : 0);
}

vendor_result gpu_allocate_or_shed(rq_device *device, rq_memory_kind kind, size_t bytes, bool device_cached, void **out)
{
    const vendor_result result = vendor_allocate(kind, bytes, device_cached, out);
    if (gpu_is(result, VENDOR_OUT_OF_MEMORY) && gpu_shed_reduce_memory(device)) {
        return vendor_allocate(kind, bytes, device_cached, out);
    }
    return result;
}

rq_status gpu_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    const char *name = kind == RQ_MEMORY_DEVICE ? "device" : kind == RQ_MEMORY_PINNED ? "pinned" : "unified";
    if (could_fit(device, kind, bytes)) {
        const bool device_cached = device->vendor.lacks_host_atomics;
        const vendor_result result = ON_DEVICE(device, gpu_allocate_or_shed(device, kind, bytes, device_cached, out));
        if (result == 0) {
            return RQ_OK;
        }
        if (!gpu_is(result, VENDOR_INVALID_VALUE)) { /* Which is what a size past the address space gets. */
            return gpu_fail(result, error, "allocate %zu bytes of %s memory on device %d", bytes, name,
                            device->info.index);
        }
    }
    return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                   "cannot allocate %zu bytes of %s memory: that is more than the machine has", bytes, name);
}

void gpu_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)bytes;
    (void)ON_DEVICE(device, vendor_deallocate(kind, pointer));
    gpu_shed_reduce_memory(device); /* The device has just been waited for. */
}

rq_memory_kind gpu_pointer_kind(rq_device *device, const void *pointer)
{
    rq_memory_kind kind = RQ_MEMORY_ORDINARY;
    return ON_DEVICE_QUICKLY(device, vendor_pointer_kind(pointer, &kind)) == 0 ? kind : RQ_MEMORY_ORDINARY;
}

rq_status gpu_free_memory(rq_device *device, uint64_t *bytes, rq_error *error)
{
    size_t available = 0;
    RQ_TRY(gpu_check(ON_DEVICE(device, vendor_free_memory(&available)), "ask for the free memory", error));
    *bytes = available;
    return RQ_OK;
}

/* Drivers refuse hints about other kinds of memory, and on devices that do not move pages on demand. */
static vendor_result takes_hints(const rq_device *device, const void *pointer, size_t bytes, bool *out)
{
    rq_memory_kind kind = RQ_MEMORY_ORDINARY;
    VENDOR_TRY(vendor_pointer_kind(pointer, &kind));
    *out = kind == RQ_MEMORY_UNIFIED && bytes > 0 && device->vendor.concurrent_unified;
    return 0;
}

static vendor_result advise_if_taken(const rq_device *device, const void *pointer, size_t bytes, rq_advice advice,
                                     int32_t place, bool give)
{
    bool wanted = false;
    VENDOR_TRY(takes_hints(device, pointer, bytes, &wanted));
    if (!wanted) {
        return 0;
    }
    return vendor_advise(pointer, bytes, advice, advice == RQ_ADVICE_MOSTLY_READ ? device->info.index : place, give);
}

rq_status gpu_advise(rq_device *device, const void *pointer, size_t bytes, rq_advice advice, int32_t place, bool give,
                     rq_error *error)
{
    const vendor_result result = ON_DEVICE(device, advise_if_taken(device, pointer, bytes, advice, place, give));
    return result == 0 ? RQ_OK : gpu_fail(result, error, "give advice about %zu bytes at %p", bytes, pointer);
}

static vendor_result prefetch_if_taken(rq_stream *stream, const void *pointer, size_t bytes, int32_t place)
{
    bool wanted = false;
    VENDOR_TRY(takes_hints(stream->device, pointer, bytes, &wanted));
    return wanted ? vendor_prefetch(stream->handle, pointer, bytes, place) : 0;
}

rq_status gpu_prefetch_memory(rq_stream *stream, const void *pointer, size_t bytes, int32_t place, rq_error *error)
{
    const vendor_result result = ON_DEVICE(stream->device, prefetch_if_taken(stream, pointer, bytes, place));
    return result == 0 ? RQ_OK : gpu_fail(result, error, "prefetch %zu bytes at %p", bytes, pointer);
}
