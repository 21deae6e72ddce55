/* CUDA's streams and graphs. */
#include "symbols.h"

vendor_result vendor_create_stream(int32_t priority, vendor_stream **out)
{
    CUstream stream = NULL;
    VENDOR_TRY(driver.cuStreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, priority));
    *out = (vendor_stream *)stream;
    return 0;
}

vendor_result vendor_destroy_stream(vendor_stream *stream)
{
    return (vendor_result)driver.cuStreamDestroy((CUstream)stream);
}

vendor_result vendor_stream_is_on(vendor_stream *stream, const vendor_device *device, bool *out)
{
    CUcontext context = NULL;
    VENDOR_TRY(driver.cuStreamGetCtx((CUstream)stream, &context));
    *out = context == (CUcontext)device->context;
    return 0;
}

vendor_result vendor_wait_for_stream(vendor_stream *stream)
{
    return (vendor_result)driver.cuStreamSynchronize((CUstream)stream);
}

vendor_result vendor_query_stream(vendor_stream *stream)
{
    return (vendor_result)driver.cuStreamQuery((CUstream)stream);
}

vendor_result vendor_call(vendor_stream *stream, rq_host_function function, void *data)
{
    return (vendor_result)driver.cuLaunchHostFunc((CUstream)stream, function, data);
}

vendor_result vendor_begin_capture(vendor_stream *stream)
{
    return (vendor_result)driver.cuStreamBeginCapture((CUstream)stream, CU_STREAM_CAPTURE_MODE_RELAXED);
}

vendor_result vendor_end_capture(vendor_stream *stream, vendor_graph **out)
{
    CUgraph captured = NULL;
    CUgraphExec ready = NULL;
    VENDOR_TRY(driver.cuStreamEndCapture((CUstream)stream, &captured));
    const CUresult result = driver.cuGraphInstantiateWithFlags(&ready, captured, 0);
    (void)driver.cuGraphDestroy(captured);
    *out = (vendor_graph *)ready;
    return (vendor_result)result;
}

vendor_result vendor_launch_graph(vendor_stream *stream, vendor_graph *graph)
{
    return (vendor_result)driver.cuGraphLaunch((CUgraphExec)graph, (CUstream)stream);
}

vendor_result vendor_destroy_graph(vendor_graph *graph)
{
    return (vendor_result)driver.cuGraphExecDestroy((CUgraphExec)graph);
}

bool vendor_is_plainly_uncaptured(vendor_stream *stream)
{
    CUstream handle = (CUstream)stream;
    if (!handle || handle == CU_STREAM_LEGACY || handle == CU_STREAM_PER_THREAD) {
        return false; /* These stand for a stream of whichever context is current. */
    }
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return driver.cuStreamIsCapturing(handle, &status) == CUDA_SUCCESS && status == CU_STREAM_CAPTURE_STATUS_NONE;
}

vendor_result vendor_find_capture(vendor_stream *stream, uint64_t *capture)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    cuuint64_t number = UINT64_MAX - 1; /* A capture that was spoilt has none. */
    VENDOR_TRY(driver.describe_capture((CUstream)stream, &status, &number, NULL, NULL, NULL));
    *capture = status == CU_STREAM_CAPTURE_STATUS_NONE ? 0 : number + 1;
    return 0;
}

vendor_result vendor_call_after_capture(vendor_stream *stream, rq_host_function function, void *data)
{
    CUstreamCaptureStatus status = CU_STREAM_CAPTURE_STATUS_NONE;
    CUgraph graph = NULL;
    CUuserObject token = NULL;
    VENDOR_TRY(driver.describe_capture((CUstream)stream, &status, NULL, &graph, NULL, NULL));
    if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE) {
        return CUDA_ERROR_STREAM_CAPTURE_INVALIDATED;
    }
    VENDOR_TRY(driver.cuUserObjectCreate(&token, data, function, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    /* After a failure the token is left alive, since releasing it would call the function. */
    return (vendor_result)driver.cuGraphRetainUserObject(graph, token, 1, CU_GRAPH_USER_OBJECT_MOVE);
}
