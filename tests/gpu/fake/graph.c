/* The fake driver's captures and graphs. */
#include "objects.h"

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    const CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream hStream, CUstreamCaptureStatus *captureStatus)
{
    BEGIN(ANYWHERE);
    REQUIRE(is_live_anywhere(hStream, STREAM));
    *captureStatus = ((object *)hStream)->capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    return CUDA_SUCCESS;
}

CUresult describe_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *number, CUgraph *graph)
    EXPORTED_AS("cuStreamGetCaptureInfo_v2");
CUresult describe_capture(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *number, CUgraph *graph)
{
    BEGIN_AS("cuStreamGetCaptureInfo", IN_CONTEXT);
    REQUIRE(is_live(stream, STREAM));
    object *capture = ((object *)stream)->capture;
    *status = capture ? CU_STREAM_CAPTURE_STATUS_ACTIVE : CU_STREAM_CAPTURE_STATUS_NONE;
    if (capture && number) {
        *number = capture->number;
    }
    if (graph) {
        *graph = (CUgraph)capture;
    }
    return CUDA_SUCCESS;
}

CUresult cuUserObjectCreate(CUuserObject *object_out, void *ptr, CUhostFn destroy, unsigned initialRefcount,
                            unsigned flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(initialRefcount == 1 && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC);
    object *token = create_object(TOKEN);
    append(token, (command){.function = destroy, .data = ptr});
    *object_out = (CUuserObject)token;
    return CUDA_SUCCESS;
}

static CUresult hold_token(object *graph, object *token)
{
    size_t count = 0;
    while (graph->tokens[count]) {
        count++;
    }
    REQUIRE(count + 1 < sizeof graph->tokens / sizeof *graph->tokens);
    graph->tokens[count] = token;
    token->references++;
    return CUDA_SUCCESS;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the header's name is a type here. */
CUresult cuGraphRetainUserObject(CUgraph graph, CUuserObject token, unsigned count, unsigned flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(graph, GRAPH) && is_live(token, TOKEN) && count == 1 && flags == CU_GRAPH_USER_OBJECT_MOVE);
    return hold_token((object *)graph, (object *)token);
}

CUresult cuStreamBeginCapture(CUstream hStream, CUstreamCaptureMode mode)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hStream, STREAM) && !((object *)hStream)->capture);
    static uint64_t captures;
    object *stream = (object *)hStream;
    stream->flags = mode;
    stream->capture = create_object(GRAPH);
    stream->capture->number = ++captures;
    fake_cuda.last_capture_mode = (int)mode;
    return CUDA_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream hStream, CUgraph *phGraph)
{
    TAKE_TURN;
    const CUresult result = begin_call(__func__, IN_CONTEXT);
    object *stream = (object *)hStream;
    REQUIRE(is_live(hStream, STREAM) && stream->capture);
    if (result == CUDA_SUCCESS) {
        *phGraph = (CUgraph)stream->capture;
    } else {
        destroy_object(stream->capture);
    }
    stream->capture = NULL;
    return result;
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *phGraphExec, CUgraph hGraph, unsigned long long flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hGraph, GRAPH) && flags == 0);
    object *ready = create_object(READY_GRAPH);
    for (const command *work = ((object *)hGraph)->commands; work; work = work->next) {
        append(ready, *work);
    }
    for (object **token = ((object *)hGraph)->tokens; *token; token++) {
        CHECK(hold_token(ready, *token));
    }
    *phGraphExec = (CUgraphExec)ready;
    return CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec hGraphExec, CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hGraphExec, READY_GRAPH));
    for (const command *work = ((object *)hGraphExec)->commands; work; work = work->next) {
        CHECK(issue(hStream, *work));
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph hGraph)
{
    return release(__func__, hGraph, GRAPH);
}

CUresult cuGraphExecDestroy(CUgraphExec hGraphExec)
{
    return release(__func__, hGraphExec, READY_GRAPH);
}
