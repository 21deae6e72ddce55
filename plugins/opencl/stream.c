/* A stream is a command queue that runs in order. Each command is flushed, or a driver might hold it back. */
#include "opencl.h"

static rq_status adopt_queue(rq_device *device, cl_command_queue queue, rq_stream **out, rq_error *error)
{
    rq_stream *stream = malloc(sizeof *stream);
    if (!stream) {
        cl.clReleaseCommandQueue(queue);
        return driver_check(CL_OUT_OF_HOST_MEMORY, "create a queue", error);
    }
    pthread_mutex_lock(&device->lock);
    *stream = (rq_stream){device, queue, .next = device->streams};
    device->streams = stream;
    pthread_mutex_unlock(&device->lock);
    *out = stream;
    return RQ_OK;
}

rq_status stream_create(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    static const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
    (void)priority;
    USE_DRIVER(error);
    cl_int result = CL_SUCCESS;
    cl_command_queue queue =
        cl.clCreateCommandQueueWithProperties(device->context, device->facts->id, properties, &result);
    RQ_TRY(driver_check(result, "create a queue", error));
    return adopt_queue(device, queue, out, error);
}

rq_status stream_wrap(rq_device *device, void *native_stream, rq_stream **out, rq_error *error)
{
    USE_DRIVER(error);
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    if (native_stream) {
        cl.clGetCommandQueueInfo(native_stream, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
        cl.clGetCommandQueueInfo(native_stream, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    }
    if (context != device->context || (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT,
                       "it takes a cl_command_queue that runs in order, in the context of one from rq_queue_native");
    }
    cl.clRetainCommandQueue(native_stream);
    return adopt_queue(device, native_stream, out, error);
}

rq_status stream_finish(rq_stream *stream, rq_error *error)
{
    USE_DRIVER(error);
    return driver_check(cl.clFinish(stream->queue), "finish the queue's work", error);
}

void stream_finish_all(rq_device *device)
{
    pthread_mutex_lock(&device->lock);
    for (const rq_stream *next = device->streams; next; next = next->next) {
        cl.clFinish(next->queue);
    }
    pthread_mutex_unlock(&device->lock);
}

static rq_status barrier(rq_stream *stream, rq_error *error)
{
    USE_DRIVER(error);
    stop_watch awaited = {0};
    rq_status status = stops_share(&stream->watch, &awaited, error);
    status = status == RQ_OK ? stream_finish(stream, error) : status;
    status = status == RQ_OK ? stops_take(stream, &awaited, error) : status;
    stops_forget(&awaited);
    return status;
}

static void *native(rq_stream *stream)
{
    return stream->queue;
}

static void destroy(rq_stream *stream)
{
    HOLD_DRIVER();
    rq_device *device = stream->device;
    if (driver_is_gone()) {
        return; /* The device's list still has it. */
    }
    pthread_mutex_lock(&device->lock);
    rq_stream **link = &device->streams;
    while (*link != stream) {
        link = &(*link)->next;
    }
    *link = stream->next;
    pthread_mutex_unlock(&device->lock);
    cl.clReleaseCommandQueue(stream->queue);
    stops_forget(&stream->watch);
    stops_retire(stream);
    memory_deallocate(device, RQ_MEMORY_PINNED, stream->printed, sizeof *stream->printed);
    free(stream);
}

const IRunQueueStream stream_table = {
    .size = sizeof stream_table,
    .launch = launch_kernel,
    .barrier = barrier,
    .copy_memory = memory_copy,
    .fill_memory = memory_fill,
    .native = native,
    .destroy = destroy,
};
