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
