#include "mock.h"

#include <fake_compiler.h>
#include <string.h>

RQ_API mock mock_state;

struct rq_stream {
    double clock;
    rq_stream_graph *capture;
};

struct rq_stream_event {
    double time;
};

struct effect {
    int64_t *result; /* NULL for a kernel with no reducer. */
    int64_t value;
};

struct rq_stream_graph {
    size_t count;
    struct effect effects[16];
};

static rq_status may_fail(rq_error *error)
{
    if (mock_state.calls_to_failure > 0 && --mock_state.calls_to_failure == 0) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "planted failure");
    }
    return RQ_OK;
}

static void *make_object(size_t size, rq_error *error)
{
    void *object = may_fail(error) == RQ_OK ? calloc(1, size) : NULL;
    mock_state.live_objects += object != NULL;
    return object;
}

static void free_object(void *object)
{
    mock_state.live_objects--;
    free(object);
}

static const char *variable_or(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static rq_status count_devices(int32_t *count, rq_error *error)
{
    *count = MOCK_DEVICES;
    return getenv("MOCK_ABSENT") ? rq_fail(error, RQ_ERROR_UNAVAILABLE, "no driver") : RQ_OK;
}

static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    *info = (rq_device_info){index,   MOCK_MULTIPROCESSORS, 1, MOCK_MAX_THREADS, MOCK_MAX_SHARED, true,
                             1 << 30, .name = "mock"};
    snprintf(info->target, sizeof info->target, "%s", variable_or("MOCK_TARGET", "m1"));
    return may_fail(error);
}

static rq_status open_device(int32_t index, rq_device **out, rq_error *error)
{
    (void)index;
    *out = NULL;
    return may_fail(error);
}

static rq_status allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    (void)device, (void)kind;
    RQ_TRY(may_fail(error));
    if ((mock_state.memory_limit && mock_state.live_bytes + bytes > mock_state.memory_limit) ||
        posix_memalign(out, 256, bytes) != 0) {
        if (mock_state.when_full) {
            mock_state.when_full();
        }
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no room for %zu bytes", bytes);
    }
    mock_state.live_bytes += bytes;
    mock_state.allocations++;
    return RQ_OK;
}

static void deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)device, (void)kind;
    mock_state.live_bytes -= bytes;
    free(pointer);
}

/* Its own images are ranked by their layout version, and the host's come last. */
static int32_t rank_image(rq_device *device, const rq_image *image)
{
    (void)device;
    return strcmp(image->backend, "mock") == 0 ? (int32_t)image->layout_version : strcmp(MOCK_NAME, "bare") == 0;
}

static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    *out = image->size ? (rq_device_module *)image->data : NULL;
    snprintf(mock_state.image, sizeof mock_state.image, "%s", image->size ? (const char *)image->data : "host code");
    return strcmp(mock_state.image, "too new") == 0 ? rq_fail(error, RQ_ERROR_UNSUPPORTED, "too new") : may_fail(error);
}

static rq_status find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    *out = (rq_device_kernel *)(module && strstr((char *)module, "RQ_VALUE") ? (char *)module : info->name);
    return may_fail(error);
}

static rq_grid plan_launch(const rq_launch *launch)
{
    const int32_t blocks = launch->cooperative ? (int32_t)launch->count : 1 + (int32_t)(launch->count % 7);
    return (rq_grid){blocks, 1, blocks};
}

static rq_status create_stream(rq_device *device, int32_t priority, rq_stream **out, rq_error *error)
{
    (void)device, (void)priority;
    *out = make_object(sizeof **out, error);
    return *out ? RQ_OK : RQ_ERROR_OUT_OF_MEMORY;
}

static void apply(rq_stream *stream, struct effect effect)
{
    if (effect.result) {
        *effect.result = effect.value;
    }
    stream->clock += MOCK_LAUNCH_SECONDS;
}

static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    RQ_TRY(may_fail(error));
    struct effect effect = {NULL, launch->count};
    mock_state.code = (const char *)launch->kernel;
    if (launch->info->value_size > 0) {
        memcpy(&effect.result, launch->arguments, sizeof effect.result);
    }
    if (launch->info->rank == 0) {
        memcpy(mock_state.arguments, launch->arguments, launch->info->argument_size);
        mock_state.shared_memory_size = launch->shared_memory_size;
    }
    if (stream->capture) {
        stream->capture->effects[stream->capture->count++] = effect;
    } else {
        apply(stream, effect);
        mock_state.launches++;
    }
    return RQ_OK;
}

static rq_status barrier(rq_stream *stream, rq_error *error)
{
    (void)stream;
    mock_state.barriers++;
    if (mock_state.faulty) {
        mock_state.faulty = false;
        return rq_fail(error, RQ_ERROR_DEVICE, "a kernel faulted");
    }
    return RQ_OK;
}

static rq_status copy_memory(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    (void)stream;
    RQ_TRY(may_fail(error));
    for (size_t row = 0; row < copy->rows; row++) {
        memcpy((char *)copy->to + row * copy->to_pitch, (const char *)copy->from + row * copy->from_pitch,
               copy->row_bytes);
    }
    return RQ_OK;
}

static void destroy_stream(rq_stream *stream)
{
    free_object(stream);
}

static rq_status begin_graph(rq_stream *stream, rq_error *error)
{
    stream->capture = make_object(sizeof *stream->capture, error);
    return stream->capture ? RQ_OK : RQ_ERROR_OUT_OF_MEMORY;
}

static void destroy_graph(rq_stream_graph *graph)
{
    free_object(graph);
}

static rq_status end_graph(rq_stream *stream, rq_stream_graph **out, rq_error *error)
{
    rq_stream_graph *graph = stream->capture;
    stream->capture = NULL;
    if (mock_state.refuses_capture) {
        destroy_graph(graph);
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "no capture today");
    }
    *out = graph;
    return RQ_OK;
}

static rq_status launch_graph(rq_stream *stream, rq_stream_graph *graph, rq_error *error)
{
    RQ_TRY(may_fail(error));
    for (size_t k = 0; k < graph->count; k++) {
        apply(stream, graph->effects[k]);
    }
    mock_state.graph_launches++;
    return RQ_OK;
}

static rq_status create_event(rq_device *device, bool timed, rq_stream_event **out, rq_error *error)
{
    (void)device, (void)timed;
    *out = make_object(sizeof **out, error);
    return *out ? RQ_OK : RQ_ERROR_OUT_OF_MEMORY;
}

static rq_status record(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    event->time = stream->clock;
    mock_state.records++;
    return may_fail(error);
}

static rq_status wait_on_host(rq_stream_event *event, rq_error *error)
{
    (void)event;
    return may_fail(error);
}

static rq_status make_stream_wait(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    (void)event, (void)stream;
    mock_state.stream_waits++;
    return may_fail(error);
}

static rq_status query(rq_stream_event *event, bool *reached, rq_error *error)
{
    *reached = !mock_state.busy;
    return wait_on_host(event, error);
}

static rq_status elapsed(rq_stream_event *start, rq_stream_event *end, double *seconds, rq_error *error)
{
    *seconds = end->time - start->time;
    return may_fail(error);
}

static void destroy_event(rq_stream_event *event)
{
    free_object(event);
}

static rq_status compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    RQ_TRY(may_fail(error));
    mock_state.compilations++;
    return fake_compile(request, result, error);
}

static rq_status compiler_identity(rq_text *out, rq_error *error)
{
    RQ_TRY(may_fail(error));
    return fake_compiler_identity(out, error);
}

static void push_range(const char *name)
{
    (void)name;
    mock_state.ranges++;
}

static void pop_range(void)
{
    mock_state.ranges--;
}

static const char *const other_names[] = {"other-" MOCK_NAME, NULL};

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static const IRunQueueEvent event = {sizeof event, record,  wait_on_host, make_stream_wait,
                                         query,        elapsed, destroy_event};
    static IRunQueueStream stream = {sizeof stream, .launch = launch_kernel, .barrier = barrier,
                                     .copy_memory = copy_memory, .destroy = destroy_stream};
    static IRunnerRuntime runtime = {RQ_PLUGIN_ABI_VERSION,
                                     sizeof runtime,
                                     MOCK_NAME,
                                     .stream = &stream,
                                     .count_devices = count_devices,
                                     .describe_device = describe_device,
                                     .open_device = open_device,
                                     .allocate = allocate,
                                     .deallocate = deallocate,
                                     .rank_image = rank_image,
                                     .load_module = load_module,
                                     .find_kernel = find_kernel,
                                     .plan_launch = plan_launch,
                                     .create_stream = create_stream};
    mock_state.core = core;
    if (strcmp(MOCK_NAME, "mock") == 0) {
        runtime.score = 1000;
        runtime.flags |= RQ_RUNTIME_SPECIALIZES;
        runtime.features = mock_state.features;
        runtime.event = &event;
        runtime.create_event = create_event;
        runtime.compile = compile;
        runtime.compiler_identity = compiler_identity;
        runtime.push_range = push_range;
        runtime.pop_range = pop_range;
        stream.begin_graph = begin_graph;
        stream.end_graph = end_graph;
        stream.launch_graph = launch_graph;
        stream.destroy_graph = destroy_graph;
    }
    runtime.other_names = other_names;
    return &runtime;
}
