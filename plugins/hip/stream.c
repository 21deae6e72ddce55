/* HIP's streams and graphs. */
#include "symbols.h"

vendor_result vendor_create_stream(int32_t priority, vendor_stream **out)
{
    hipStream_t stream = NULL;
    VENDOR_TRY(driver.hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, priority));
    *out = (vendor_stream *)stream;
    return 0;
}

vendor_result vendor_destroy_stream(vendor_stream *stream)
{
    return (vendor_result)driver.hipStreamDestroy((hipStream_t)stream);
}

vendor_result vendor_stream_is_on(vendor_stream *stream, const vendor_device *device, bool *out)
{
    const int index = stream ? driver.hipGetStreamDeviceId((hipStream_t)stream) : device->index;
    *out = index == device->index;
    return index < 0 ? hipErrorInvalidHandle : hipSuccess;
}

vendor_result vendor_wait_for_stream(vendor_stream *stream)
{
    return (vendor_result)driver.hipStreamSynchronize((hipStream_t)stream);
}

vendor_result vendor_query_stream(vendor_stream *stream)
{
    return (vendor_result)driver.hipStreamQuery((hipStream_t)stream);
}

vendor_result vendor_call(vendor_stream *stream, rq_host_function function, void *data)
{
    return (vendor_result)driver.call_host((hipStream_t)stream, function, data);
}

vendor_result vendor_begin_capture(vendor_stream *stream)
{
    return (vendor_result)driver.hipStreamBeginCapture((hipStream_t)stream, hipStreamCaptureModeRelaxed);
}

vendor_result vendor_end_capture(vendor_stream *stream, vendor_graph **out)
{
    hipGraph_t captured = NULL;
    hipGraphExec_t ready = NULL;
    VENDOR_TRY(driver.hipStreamEndCapture((hipStream_t)stream, &captured));
    const hipError_t result = driver.hipGraphInstantiate(&ready, captured, NULL, NULL, 0);
    (void)driver.hipGraphDestroy(captured);
    *out = (vendor_graph *)ready;
    return (vendor_result)result;
}

vendor_result vendor_launch_graph(vendor_stream *stream, vendor_graph *graph)
{
    return (vendor_result)driver.hipGraphLaunch((hipGraphExec_t)graph, (hipStream_t)stream);
}

vendor_result vendor_destroy_graph(vendor_graph *graph)
{
    return (vendor_result)driver.hipGraphExecDestroy((hipGraphExec_t)graph);
}

vendor_result vendor_find_capture(vendor_stream *stream, uint64_t *capture)
{
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    unsigned long long number = UINT64_MAX - 1; /* A capture that was spoilt has none. */
    if (stream) { /* The null stream cannot be captured, and some versions refuse the question. */
        VENDOR_TRY(driver.hipStreamGetCaptureInfo_v2((hipStream_t)stream, &status, &number, NULL, NULL, NULL));
    }
    *capture = status == hipStreamCaptureStatusNone ? 0 : number + 1;
    return 0;
}

vendor_result vendor_call_after_capture(vendor_stream *stream, rq_host_function function, void *data)
{
    enum {
        NO_DESTRUCTOR_SYNC = 1,
        MOVE_REFERENCE = 1
    };
    /* An older runtime may let go of a graph's objects while it is still running. */
    if (started_version < 602 || !driver.create_token || !driver.retain_token) {
        return hipErrorNotSupported;
    }
    hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
    hipGraph_t graph = NULL;
    void *token = NULL;
    VENDOR_TRY(driver.hipStreamGetCaptureInfo_v2((hipStream_t)stream, &status, NULL, &graph, NULL, NULL));
    if (status != hipStreamCaptureStatusActive) {
        return hipErrorStreamCaptureInvalidated;
    }
    VENDOR_TRY(driver.create_token(&token, data, function, 1, NO_DESTRUCTOR_SYNC));
    /* After a failure the token is left alive, since releasing it would call the function. */
    return (vendor_result)driver.retain_token(graph, token, 1, MOVE_REFERENCE);
}
