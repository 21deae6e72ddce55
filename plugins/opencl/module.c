/* Loads images, and finds their kernels and those kernels' limits. */
#include "compile.h"
#include "opencl.h"

#include <string.h>

/* A CPU's runtime keeps the variables of a block's threads on one stack, which may be no larger than a program's own.
 */
#define CPU_STACK_BYTES ((uint64_t)2 << 20)

struct rq_device_module {
    rq_device *device;
    rq_image image;
    cl_program program;
};

/* Only libocloc builds images ahead. An Intel driver refuses one that it cannot run, and the next is then tried. */
int32_t module_rank_image(rq_device *device, const rq_image *image)
{
    return strcmp(image->backend, "opencl") == 0 && device->facts->is_intels && device->facts->is_gpu;
}

static cl_int build_binary(rq_device_module *module)
{
    const device_facts *facts = module->device->facts;
    const unsigned char *binary = module->image.data;
    const size_t size = image_binary_size(&module->image);
    cl_int result = CL_SUCCESS;
    module->program =
        cl.clCreateProgramWithBinary(module->device->context, 1, &facts->id, &size, &binary, NULL, &result);
    if (result == CL_SUCCESS &&
        (result = cl.clBuildProgram(module->program, 1, &facts->id, compile_loading_options(facts), NULL, NULL)) !=
            CL_SUCCESS) {
        cl.clReleaseProgram(module->program);
    }
    driver_close_at_exit();
    return result;
}

rq_status module_load(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    USE_DRIVER(error);
    if (image->layout_version != RQ_OPENCL_LAYOUT_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the image for %s is from a newer runq", image->target);
    }
    rq_device_module *module = malloc(sizeof *module);
    if (module) {
        *module = (rq_device_module){device, *image, NULL};
    }
    const cl_int result = module ? build_binary(module) : CL_OUT_OF_HOST_MEMORY;
    if (result == CL_SUCCESS) {
        *out = module;
        return RQ_OK;
    }
    free(module);
    if (result == CL_INVALID_BINARY || result == CL_BUILD_PROGRAM_FAILURE) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the driver refuses the image for %s", image->target);
    }
    return driver_check(result, "load a module", error);
}

/* NVIDIA's driver says 256 threads of any kernel. It is told to use few enough registers for a block of any size. */
static void find_limits(rq_device_kernel *kernel)
{
    const device_facts *facts = kernel->device->facts;
    size_t threads = 0;
    cl_ulong own_shared = 0;
    cl.clGetKernelWorkGroupInfo(kernel->handle, facts->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
    cl.clGetKernelWorkGroupInfo(kernel->handle, facts->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof own_shared, &own_shared,
                                NULL);
    if (facts->is_nvidias || threads > (size_t)facts->info.max_threads_per_block) {
        threads = (size_t)facts->info.max_threads_per_block;
    }
    if (!facts->is_gpu && threads * kernel->needs.private_bytes > CPU_STACK_BYTES) {
        threads = CPU_STACK_BYTES / kernel->needs.private_bytes;
    }
    kernel->max_threads_per_block = threads > 0 ? (int32_t)threads : 1;
    kernel->max_shared_memory =
        (facts->info.max_shared_memory - (int32_t)own_shared) / RQ_MAX_ALIGNMENT * RQ_MAX_ALIGNMENT - RQ_MAX_ALIGNMENT;
}

rq_status module_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    USE_DRIVER(error);
    kernel_needs needs;
    if (!image_find_kernel(&module->image, info->name, &needs)) {
        return rq_fail(error, RQ_ERROR_DEVICE, "the image for %s lacks the kernel %s", module->image.target,
                       info->name);
    }
    if (needs.needs_double) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, COMPILE_NO_DOUBLE, info->name, module->device->facts->info.name);
    }
    char *entry = NULL;
    rq_device_kernel *kernel = asprintf(&entry, "runq_%s", info->name) < 0 ? NULL : malloc(sizeof *kernel);
    cl_int result = CL_OUT_OF_HOST_MEMORY;
    cl_kernel handle = kernel ? cl.clCreateKernel(module->program, entry, &result) : NULL;
    free(entry);
    if (result != CL_SUCCESS) {
        free(kernel);
        return driver_check(result, "find a kernel", error);
    }
    *kernel = (rq_device_kernel){module->device, needs, .handle = handle};
    find_limits(kernel);
    *out = kernel;
    return RQ_OK;
}
