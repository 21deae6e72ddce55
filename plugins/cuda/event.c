/* CUDA's events. */
#include "symbols.h"

vendor_result vendor_create_event(bool timed, vendor_event **out)
{
    CUevent event = NULL;
    VENDOR_TRY(driver.cuEventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING));
    *out = (vendor_event *)event;
    return 0;
}

vendor_result vendor_record_event(vendor_event *event, vendor_stream *stream)
{
    return (vendor_result)driver.cuEventRecord((CUevent)event, (CUstream)stream);
}

vendor_result vendor_wait_for_event(vendor_event *event)
{
    return (vendor_result)driver.cuEventSynchronize((CUevent)event);
}

vendor_result vendor_make_stream_wait(vendor_event *event, vendor_stream *stream)
{
    return (vendor_result)driver.cuStreamWaitEvent((CUstream)stream, (CUevent)event, CU_EVENT_WAIT_DEFAULT);
}

vendor_result vendor_query_event(vendor_event *event)
{
    return (vendor_result)driver.cuEventQuery((CUevent)event);
}

vendor_result vendor_elapsed(vendor_event *start, vendor_event *end, float *milliseconds)
{
    return (vendor_result)driver.elapsed(milliseconds, (CUevent)start, (CUevent)end);
}

vendor_result vendor_destroy_event(vendor_event *event)
{
    return (vendor_result)driver.cuEventDestroy((CUevent)event);
}
