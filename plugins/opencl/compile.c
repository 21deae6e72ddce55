#include "compile.h"

#include "embedded.h"
#include "opencl.h"
#include "source_version.h"
#include "translate.h"

#include <string.h>

/* ---- Options ---- */

/* Intel's GPUs otherwise take 32 bits of an offset. For NVIDIA, see module.c. */
#define INTEL_GPU_OPTIONS "-cl-intel-greater-than-4GB-buffer-required"
#define NVIDIA_OPTIONS "-cl-nv-maxrregcount=64"

const char *compile_loading_options(const device_facts *facts)
{
    return facts->is_nvidias ? NVIDIA_OPTIONS : facts->is_intels && facts->is_gpu ? INTEL_GPU_OPTIONS : "";
}

/* OpenCL's fast math would lose NaNs and infinities, which --fp=fast keeps. */
static rq_text options_for(const device_facts *facts, uint32_t flags)
{
    rq_text options = {""};
    text_append(&options, "-cl-std=%s -w %s", facts->is_version_3 ? "CL3.0" : "CL2.0", compile_loading_options(facts));
    text_append(&options, "%s", facts->is_gpu ? " -DRQ_ON_GPU=1" : "");
    text_append(&options, "%s", flags & RQ_COMPILE_STRICT ? " -DRQ_STRICT" : "");
    text_append(&options, "%s", facts->has_double ? "" : " -DRQ_LACKS_DOUBLE");
    text_append(&options, "%s",
                facts->divides_exactly ? " -DRQ_DIVIDES_EXACTLY -cl-fp32-correctly-rounded-divide-sqrt" : "");
    return options;
}

/* ---- A driver's compiler ---- */

static cl_int read_program(cl_program program, cl_device_id id, cl_int built, compiled *out)
{
    size_t size = 0;
    cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    if (built != CL_SUCCESS && (out->log = calloc(size + 1, 1))) {
        cl.clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, out->log, NULL);
    }
    const cl_int result =
        built == CL_SUCCESS ? cl.clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof out->size, &out->size, NULL)
                            : built;
    if (result != CL_SUCCESS) {
        return result;
    }
    out->binary = malloc(out->size + 1);
    return out->binary ? cl.clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof out->binary, &out->binary, NULL)
                       : CL_OUT_OF_HOST_MEMORY;
}

static rq_status compile_by_driver(const rq_device *device, const char *source, const char *options, compiled *out,
                                   rq_error *error)
{
    USE_DRIVER(error);
    cl_device_id id = device->facts->id;
    cl_int result = CL_SUCCESS;
    cl_program program = cl.clCreateProgramWithSource(device->context, 1, &source, NULL, &result);
    if (result == CL_SUCCESS) {
        result = read_program(program, id, cl.clBuildProgram(program, 1, &id, options, NULL, NULL), out);
        cl.clReleaseProgram(program);
    }
    if (result == CL_BUILD_PROGRAM_FAILURE) {
        return rq_fail(error, RQ_ERROR_COMPILE, "the compiler of %s refuses a module", device->facts->driver.text);
    }
    return driver_check(result, "compile a module", error);
}

/* The device whose own target that is. */
static rq_status open_target(const char *target, rq_device **out, rq_error *error)
{
    int32_t count = 0;
    RQ_TRY(devices_count(&count, error));
    for (int32_t k = 0; k < count; k++) {
        if (strcmp(devices_at(k)->info.target, target) == 0) {
            return device_open(k, out, error);
        }
    }
    return rq_fail(error, RQ_ERROR_UNSUPPORTED, "no device has the target \"%s\"", target);
}

/* ---- The entries ---- */

static rq_status make_image(const compiled *made, const char *lines, rq_compile_result *result, rq_error *error)
{
    const size_t size = made->size + 1 + strlen(lines);
    char *image = calloc(size + 1, 1);
    RQ_TRY(driver_check(image ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "keep a module's code", error));
    memcpy(image, made->binary, made->size);
    memcpy(image + made->size + 1, lines, strlen(lines) + 1);
    result->data = image;
    result->size = size;
    result->layout_version = RQ_OPENCL_LAYOUT_VERSION;
    return RQ_OK;
}

/* With no `device`, it is for Intel's GPU of that name. A kernel that is left out then fails the build, and not its
 * launch. */
static rq_status compile_for(const rq_device *device, const device_facts *facts, const rq_compile_request *request,
                             rq_compile_result *result, rq_error *error)
{
    const rq_text options = options_for(facts, request->flags);
    translation source = {0};
    compiled made = {0};
    rq_status status = translate(request, facts->has_double, &source, error);
    if (status == RQ_OK && device) {
        status = compile_by_driver(device, source.code, options.text, &made, error);
    } else if (status == RQ_OK && source.left_out) {
        status = rq_fail(error, RQ_ERROR_UNSUPPORTED, COMPILE_NO_DOUBLE, source.left_out, request->target);
    } else if (status == RQ_OK) {
        status = compile_offline(request->target, source.code, options.text, &made, error);
    }
    status = status == RQ_OK ? make_image(&made, source.lines, result, error) : status;
    result->log = made.log;
    free(made.binary);
    free(source.code);
    free(source.lines);
    free(source.left_out);
    return status;
}

/* Whether one of Intel's GPUs has double is what its compiler says. */
static rq_status ask_for_double(const char *target, bool *has_double, rq_error *error)
{
    compiled made = {0};
    const rq_status status =
        compile_offline(target, "#ifndef cl_khr_fp64\n#error\n#endif\n__kernel void k(void) {}", "", &made, error);
    free(made.log);
    free(made.binary);
    *has_double = status == RQ_OK;
    return status == RQ_ERROR_COMPILE ? RQ_OK : status;
}

rq_status compile_module(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    RQ_TRY(require_known_source_version(request, error));
    if (request->flags & RQ_COMPILE_NEAREST) {
        rq_device *device = NULL;
        RQ_TRY(open_target(request->target, &device, error));
        return compile_for(device, device->facts, request, result, error);
    }
    device_facts facts = {
        .is_gpu = true, .is_intels = true, .divides_exactly = true}; /* libocloc takes no OpenCL C 3.0. */
    RQ_TRY(ask_for_double(request->target, &facts.has_double, error));
    return compile_for(NULL, &facts, request, result, error);
}

/* A device's target stands for its driver. */
rq_status compile_identity(rq_text *out, rq_error *error)
{
    (void)error;
    snprintf(out->text, sizeof out->text, "%s", embedded_digest);
    return RQ_OK;
}
