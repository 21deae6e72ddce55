/* HIP's events. */
#include "symbols.h"

vendor_result vendor_create_event(bool timed, vendor_event **out)
{
    hipEvent_t event = NULL;
    VENDOR_TRY(driver.hipEventCreateWithFlags(&event, timed ? hipEventDefault : hipEventDisableTiming));
    *out = (vendor_event *)event;
    return 0;
}

vendor_result vendor_record_event(vendor_event *event, vendor_stream *stream)
{
    return (vendor_result)driver.hipEventRecord((hipEvent_t)event, (hipStream_t)stream);
}

vendor_result vendor_wait_for_event(vendor_event *event)
{
    return (vendor_result)driver.hipEventSynchronize((hipEvent_t)event);
}

vendor_result vendor_make_stream_wait(vendor_event *event, vendor_stream *stream)
{
    return (vendor_result)driver.hipStreamWaitEvent((hipStream_t)stream, (hipEvent_t)event, 0);
}

vendor_result vendor_query_event(vendor_event *event)
{
    return (vendor_result)driver.hipEventQuery((hipEvent_t)event);
}

vendor_result vendor_elapsed(vendor_event *start, vendor_event *end, float *milliseconds)
{
    return (vendor_result)driver.hipEventElapsedTime(milliseconds, (hipEvent_t)start, (hipEvent_t)end);
}

vendor_result vendor_destroy_event(vendor_event *event)
{
    return (vendor_result)driver.hipEventDestroy((hipEvent_t)event);
}
