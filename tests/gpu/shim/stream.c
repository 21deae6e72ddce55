/* The shim's streams, graphs and events. Their flags and modes have CUDA's numbers. */
#include "shim.h"

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    return FORWARD(driver.cuStreamCreateWithPriority((CUstream *)stream, flags, priority));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    return FORWARD(driver.cuStreamDestroy((CUstream)stream));
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return FORWARD(driver.cuStreamSynchronize((CUstream)stream));
}

hipError_t hipStreamQuery(hipStream_t stream)
{
    return FORWARD(driver.cuStreamQuery((CUstream)stream));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return FORWARD(driver.cuStreamWaitEvent((CUstream)stream, (CUevent)event, flags));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    return FORWARD(driver.cuStreamBeginCapture((CUstream)stream, (CUstreamCaptureMode)mode));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *pGraph)
{
    return FORWARD(driver.cuStreamEndCapture((CUstream)stream, (CUgraph *)pGraph));
}

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode)
{
    return (hipError_t)driver.cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode);
}

hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *captureStatus_out,
                                      unsigned long long *id_out, hipGraph_t *graph_out,
                                      const hipGraphNode_t **dependencies_out, size_t *numDependencies_out)
{
    return FORWARD(driver.describe_capture((CUstream)stream, (CUstreamCaptureStatus *)captureStatus_out,
                                           (cuuint64_t *)id_out, (CUgraph *)graph_out,
                                           (const CUgraphNode **)dependencies_out, numDependencies_out));
}

hipError_t hipGraphInstantiate(hipGraphExec_t *pGraphExec, hipGraph_t graph, hipGraphNode_t *pErrorNode,
                               char *pLogBuffer, size_t bufferSize)
{
    (void)pErrorNode, (void)pLogBuffer, (void)bufferSize;
    return FORWARD(driver.cuGraphInstantiateWithFlags((CUgraphExec *)pGraphExec, (CUgraph)graph, 0));
}

hipError_t hipGraphLaunch(hipGraphExec_t graphExec, hipStream_t stream)
{
    return FORWARD(driver.cuGraphLaunch((CUgraphExec)graphExec, (CUstream)stream));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    /* No context is needed, so this one cannot fail half-way. */
    return shim_result((int)driver.cuGraphDestroy((CUgraph)graph));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t graphExec)
{
    return FORWARD(driver.cuGraphExecDestroy((CUgraphExec)graphExec));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    return FORWARD(driver.cuEventCreate((CUevent *)event, flags));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return FORWARD(driver.cuEventRecord((CUevent)event, (CUstream)stream));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return FORWARD(driver.cuEventSynchronize((CUevent)event));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return FORWARD(driver.cuEventQuery((CUevent)event));
}

hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    return FORWARD(driver.elapsed(ms, (CUevent)start, (CUevent)stop));
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return FORWARD(driver.cuEventDestroy((CUevent)event));
}
