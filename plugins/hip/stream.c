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

/* What HIP tells of a stream's capture. */
typedef struct capture_info {
    hipStreamCaptureStatus status;
    unsigned long long number;
    hipGraph_t graph;
    const hipGraphNode_t *last_nodes;
    size_t last_node_count;
} capture_info;

static vendor_result describe_capture(vendor_stream *stream, capture_info *info)
{
    *info = (capture_info){.status = hipStreamCaptureStatusNone, .number = UINT64_MAX - 1}; /* If it was spoilt. */
    if (!stream) { /* The null stream cannot be captured, and some versions refuse the question. */
        return 0;
    }
    return (vendor_result)driver.hipStreamGetCaptureInfo_v2((hipStream_t)stream, &info->status, &info->number,
                                                            &info->graph, &info->last_nodes, &info->last_node_count);
}

bool vendor_is_plainly_uncaptured(vendor_stream *stream)
{
    return !stream; /* About any other, HIP has no quicker answer than the whole one. */
}

vendor_result vendor_find_capture(vendor_stream *stream, uint64_t *capture)
{
    capture_info info;
    VENDOR_TRY(describe_capture(stream, &info));
    *capture = info.status == hipStreamCaptureStatusNone ? 0 : info.number + 1;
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
    capture_info info;
    void *token = NULL;
    VENDOR_TRY(describe_capture(stream, &info));
    if (info.status != hipStreamCaptureStatusActive) {
        return hipErrorStreamCaptureInvalidated;
    }
    VENDOR_TRY(driver.create_token(&token, data, function, 1, NO_DESTRUCTOR_SYNC));
    /* After a failure the token is left alive, since releasing it would call the function. */
    return (vendor_result)driver.retain_token(info.graph, token, 1, MOVE_REFERENCE);
}
