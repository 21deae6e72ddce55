/* The fake driver's streams and events. Work runs only when something waits for it or asks after it. */
#include "objects.h"

#include <time.h>

static double milliseconds(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void append(object *list, command work)
{
    command **end = &list->commands;
    while (*end) {
        end = &(*end)->next;
    }
    *end = malloc(sizeof work);
    if (!*end) {
        abort();
    }
    work.next = NULL;
    **end = work;
    list->issued_at = milliseconds();
}

CUresult issue(CUstream stream, command work)
{
    REQUIRE(is_live(stream, STREAM));
    object *target = (object *)stream;
    append(target->capture ? target->capture : target, work);
    return CUDA_SUCCESS;
}

static CUresult run_kernel(const command *work)
{
    const uint32_t *ticket = work->data;
    REQUIRE(!ticket || (ticket[RQ_GPU_FINISHED_WORD] == 0 && ticket[RQ_GPU_BARRIER_WORD] == 0));
    CHECK((CUresult)fake_cuda.kernel_result);
    if (work->signal && !fake_cuda.loses_signals) {
        __atomic_store_n(work->signal, work->sequence, __ATOMIC_RELEASE);
    }
    return CUDA_SUCCESS;
}

static CUresult run(const command *work)
{
    if (work->from) {
        memcpy(work->to, work->from, work->bytes);
    } else if (work->to) {
        memset(work->to, work->byte, work->bytes);
    } else if (work->function) {
        work->function(work->data);
    }
    return work->is_kernel ? run_kernel(work) : CUDA_SUCCESS;
}

CUresult drain(object *stream)
{
    CUresult *fault = &faults[stream->device];
    while (stream->commands) {
        command *work = stream->commands;
        stream->commands = work->next;
        *fault = *fault ? *fault : run(work);
        free(work);
    }
    return *fault;
}

CUresult release(const char *symbol, void *handle, object_kind kind)
{
    TAKE_TURN;
    const CUresult result = begin_call(symbol, RELEASE);
    REQUIRE(is_live(handle, kind));
    object *which = handle;
    if (kind == STREAM) {
        (void)drain(which);
    }
    if (which->capture) {
        destroy_object(which->capture);
    }
    destroy_object(which);
    return result;
}

CUresult cuStreamCreateWithPriority(CUstream *phStream, unsigned flags, int priority)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(flags == CU_STREAM_NON_BLOCKING);
    fake_cuda.last_priority = priority;
    *phStream = (CUstream)create_object(STREAM);
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream hStream)
{
    return release(__func__, hStream, STREAM);
}

CUresult cuStreamGetCtx(CUstream hStream, CUcontext *pctx)
{
    BEGIN(ANYWHERE);
    *pctx = context_of(hStream ? ((object *)hStream)->device : current_device());
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hStream, STREAM) && !((object *)hStream)->capture && may_wait());
    return drain((object *)hStream);
}

static CUresult query(object *stream)
{
    const bool is_busy = stream->commands && milliseconds() - stream->issued_at < fake_cuda.busy_time;
    return is_busy ? CUDA_ERROR_NOT_READY : drain(stream);
}

CUresult cuStreamQuery(CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hStream, STREAM) && !((object *)hStream)->capture && may_wait());
    return query((object *)hStream);
}

CUresult cuLaunchHostFunc(CUstream hStream, CUhostFn fn, void *userData)
{
    BEGIN(IN_CONTEXT);
    return issue(hStream, (command){.function = fn, .data = userData});
}

CUresult cuEventCreate(CUevent *phEvent, unsigned Flags)
{
    BEGIN(IN_CONTEXT);
    object *event = create_object(EVENT);
    event->flags = Flags;
    *phEvent = (CUevent)event;
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent hEvent, CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hEvent, EVENT) && is_live(hStream, STREAM));
    const object *capture = ((object *)hStream)->capture;
    ((object *)hEvent)->recorded_on = hStream;
    ((object *)hEvent)->number = capture ? capture->number : 0;
    return CUDA_SUCCESS;
}

/* An event stands for all of its stream's work, which is never too early. That the stream is alive is HIP's rule. */
static CUresult reach(CUevent event, CUresult (*how)(object *))
{
    REQUIRE(is_live(event, EVENT));
    object *stream = ((object *)event)->recorded_on;
    REQUIRE(!stream || is_live(stream, STREAM));
    if (stream && ((object *)event)->number) {
        REQUIRE(!stream->capture || stream->capture->number != ((object *)event)->number);
        return CUDA_ERROR_INVALID_VALUE;
    }
    return stream ? how(stream) : CUDA_SUCCESS;
}

CUresult cuEventSynchronize(CUevent hEvent)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(may_wait());
    return reach(hEvent, drain);
}

CUresult cuEventQuery(CUevent hEvent)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(may_wait());
    return reach(hEvent, query);
}

CUresult cuStreamWaitEvent(CUstream hStream, CUevent hEvent, unsigned Flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hStream, STREAM) && Flags == 0);
    return reach(hEvent, drain);
}

CUresult elapsed(float *time, CUevent start, CUevent end) EXPORTED_AS("cuEventElapsedTime");
CUresult elapsed(float *time, CUevent start, CUevent end)
{
    BEGIN_AS("cuEventElapsedTime", IN_CONTEXT);
    REQUIRE(is_live(start, EVENT) && is_live(end, EVENT));
    REQUIRE(!((((object *)start)->flags | ((object *)end)->flags) & CU_EVENT_DISABLE_TIMING));
    *time = 250;
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent hEvent)
{
    return release(__func__, hEvent, EVENT);
}
