/*
 * The example plugin, with a compiler that costs nothing. An image is the module's source, and loading it takes the
 * host code that was ranked just before. So the core compiles and caches, and stands in for every optional entry.
 */
#include <runq/host_plugin.h>

const IRunnerRuntime *example_plugin_create(const rq_core_services *core);

static const IRunnerRuntime *example;
static rq_image host_code;

static rq_status compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    *result = (rq_compile_result){.data = strdup(request->source), .size = strlen(request->source)};
    return result->data ? RQ_OK : rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for an image");
}

static rq_status compiler_identity(rq_text *out, rq_error *error)
{
    (void)error;
    *out = (rq_text){"strdup"};
    return RQ_OK;
}

static int32_t rank_image(rq_device *device, const rq_image *image)
{
    if (example->rank_image(device, image) > 0) {
        host_code = *image;
    }
    return 0;
}

static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    if (image->size == 0 || strlen(image->data) != image->size) {
        abort();
    }
    return example->load_module(device, &host_code, out, error);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime runtime;
    example = example_plugin_create(core);
    runtime = *example;
    runtime.name = "jit";
    runtime.compile = compile;
    runtime.compiler_identity = compiler_identity;
    runtime.rank_image = rank_image;
    runtime.load_module = load_module;
    return &runtime;
}
