/* Streams that their users may be capturing into graphs of their own. */
#include "gpu.h"

/* Apart, so that the usual case pays for none of its registers. */
__attribute__((noinline)) static rq_status find_capture_on_device(rq_stream *stream, uint64_t *capture, rq_error *error)
{
    const vendor_result result = ON_DEVICE_QUICKLY(stream->device, vendor_find_capture(stream->handle, capture));
    if (gpu_is(result, VENDOR_UNSUPPORTED)) {
        return gpu_fail(result, error, "use the null stream while a stream that waits for it is being captured");
    }
    return RQ_OK; /* Any other failure is the command's to report. */
}

/* It comes before every command on a stream that the user holds, and before each allocation and free. */
rq_status gpu_find_capture(rq_stream *stream, uint64_t *capture, rq_error *error)
{
    *capture = 0;
    if (!gpu_forked && vendor_is_plainly_uncaptured(stream->handle)) {
        return RQ_OK;
    }
    return find_capture_on_device(stream, capture, error);
}

rq_status gpu_call_after_capture(rq_stream *stream, rq_host_function function, void *data, rq_error *error)
{
    return gpu_check(ON_DEVICE(stream->device, vendor_call_after_capture(stream->handle, function, data)),
                     "give memory to the graph that is being captured", error);
}

vendor_result gpu_check_not_captured(const rq_stream *stream)
{
    uint64_t capture = 0;
    const vendor_result result = vendor_find_capture(stream->handle, &capture);
    return capture || gpu_is(result, VENDOR_UNSUPPORTED) ? GPU_NOT_CAPTURABLE : result;
}

/*
 * Waiting for a stream spoils its capture, which may begin at any moment. Recording an event does not, and if no
 * capture is under way afterwards, waiting for that event has none to spoil.
 */
static vendor_result wait_by_event(const rq_stream *stream)
{
    vendor_event *event = NULL;
    VENDOR_TRY(gpu_check_not_captured(stream));
    VENDOR_TRY(vendor_create_event(false, &event));
    vendor_result result = vendor_record_event(event, stream->handle);
    if (result == 0) {
        result = gpu_check_not_captured(stream);
    }
    if (result == 0) {
        result = vendor_wait_for_event(event);
    }
    (void)vendor_destroy_event(event);
    return result;
}

vendor_result gpu_wait_by_freeing(void)
{
    void *token = NULL;
    VENDOR_TRY(vendor_allocate(RQ_MEMORY_PINNED, 1, false, &token));
    return vendor_deallocate(RQ_MEMORY_PINNED, token);
}

vendor_result gpu_wait_beside_capture(const rq_stream *stream)
{
    const vendor_result result = wait_by_event(stream);
    if (result == 0 || gpu_is(result, VENDOR_FAULT) || gpu_is(result, VENDOR_SHUT_DOWN)) {
        return result;
    }
    return gpu_wait_by_freeing();
}

rq_status gpu_barrier_beside_capture(rq_stream *stream, rq_error *error)
{
    const uint64_t awaited = stream->watch.begun;
    return gpu_check_barrier(stream, awaited, ON_DEVICE(stream->device, gpu_wait_beside_capture(stream)), error);
}
