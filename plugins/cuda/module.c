/* CUDA's images, kernels and launches. */
#include "symbols.h"

#include <string.h>

bool parse_target(const char *name, target_parts *out)
{
    const bool is_ptx = strncmp(name, "compute_", strlen("compute_")) == 0;
    if (!is_ptx && strncmp(name, "sm_", strlen("sm_")) != 0) {
        return false;
    }
    const char *number = strchr(name, '_') + 1;
    const size_t digits = strspn(number, "0123456789");
    const char *suffix = number + digits;
    if (digits < 2 || digits > 3 || number[0] == '0' || (suffix[0] && (!strchr("af", suffix[0]) || suffix[1]))) {
        return false;
    }
    *out = (target_parts){is_ptx, (int)strtol(number, NULL, 10), suffix[0]};
    return true;
}

static bool runs_on(const target_parts *image, int architecture)
{
    if (image->suffix == 'a') {
        return image->architecture == architecture;
    }
    const bool crosses_versions = image->is_ptx && !image->suffix;
    return image->architecture <= architecture && (crosses_versions || image->architecture / 10 == architecture / 10);
}

/* Any cubin beats PTX, which the driver has to compile. Then the newer wins, and then the more specific. */
int32_t vendor_rank_image(const char *device_target, const rq_image *image)
{
    target_parts device, parts;
    if (!parse_target(device_target, &device) || !parse_target(image->target, &parts) ||
        !runs_on(&parts, device.architecture)) {
        return 0;
    }
    return (parts.is_ptx ? 0 : 10000) + 4 * parts.architecture + (parts.suffix == 'a' ? 2 : parts.suffix == 'f');
}

/*
 * The driver loads each kernel at its first use, and that launch then waits for all running kernels: for ever, if one
 * of them waits for it. A kernel that fails to load here is tried again, and reported, when it is looked up.
 */
void load_kernels_early(CUmodule module)
{
    unsigned count = 0;
    if (!driver.count_functions || !driver.list_functions || !driver.load_function ||
        driver.count_functions(&count, module) != CUDA_SUCCESS || count == 0) {
        return;
    }
    CUfunction *functions = calloc(count, sizeof *functions);
    if (functions && driver.list_functions(functions, count, module) == CUDA_SUCCESS) {
        for (unsigned k = 0; k < count; k++) {
            (void)driver.load_function(functions[k]);
        }
    }
    free(functions);
}

vendor_result vendor_load_module(const void *image, vendor_module **out)
{
    CUmodule module = NULL;
    VENDOR_TRY(driver.cuModuleLoadData(&module, image));
    load_kernels_early(module);
    *out = (vendor_module *)module;
    return 0;
}

vendor_result vendor_find_kernel(vendor_module *module, const char *symbol, vendor_kernel_info *out)
{
    CUfunction function = NULL;
    VENDOR_TRY(driver.cuModuleGetFunction(&function, (CUmodule)module, symbol));
    out->handle = (vendor_kernel *)function;
    int compiled_for = 0;
    VENDOR_TRY(driver.cuFuncGetAttribute(&compiled_for, CU_FUNC_ATTRIBUTE_PTX_VERSION, function));
    out->can_overlap = compiled_for >= 90 && captures_overlap();
    VENDOR_TRY(
        driver.cuFuncGetAttribute(&out->max_threads_per_block, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    VENDOR_TRY(driver.cuFuncGetAttribute(&out->static_shared_memory, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function));
    VENDOR_TRY(driver.cuFuncGetAttribute(&out->stack_size, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function));
    return (vendor_result)driver.cuFuncGetAttribute(&out->default_shared_memory,
                                                    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function);
}

vendor_result vendor_allow_shared_memory(vendor_kernel *kernel, int32_t bytes)
{
    return (vendor_result)driver.cuFuncSetAttribute((CUfunction)kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                                    bytes);
}

vendor_result vendor_stack_limit(size_t *bytes)
{
    return (vendor_result)driver.cuCtxGetLimit(bytes, CU_LIMIT_STACK_SIZE);
}

vendor_result vendor_set_stack_limit(size_t bytes)
{
    return (vendor_result)driver.cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes);
}

vendor_result vendor_occupancy(vendor_kernel *kernel, int32_t threads, int32_t shared_memory_size, int *blocks)
{
    return (vendor_result)driver.cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (CUfunction)kernel, threads,
                                                                             (size_t)shared_memory_size);
}

vendor_result vendor_launch(vendor_stream *stream, vendor_kernel *kernel, const rq_launch *launch, bool overlaps,
                            void **parameters)
{
    const unsigned blocks = (unsigned)launch->grid.blocks, threads = (unsigned)launch->grid.threads_per_block;
    const unsigned shared = (unsigned)launch->shared_memory_size;
    if (launch->cooperative) {
        return (vendor_result)driver.cuLaunchCooperativeKernel((CUfunction)kernel, blocks, 1, 1, threads, 1, 1, shared,
                                                               (CUstream)stream, parameters);
    }
    if (overlaps) {
        CUlaunchAttribute early = {.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION,
                                   .value.programmaticStreamSerializationAllowed = 1};
        const CUlaunchConfig shape = {blocks, 1, 1, threads, 1, 1, shared, (CUstream)stream, &early, 1};
        return (vendor_result)driver.cuLaunchKernelEx(&shape, (CUfunction)kernel, parameters, NULL);
    }
    return (vendor_result)driver.cuLaunchKernel((CUfunction)kernel, blocks, 1, 1, threads, 1, 1, shared,
                                                (CUstream)stream, parameters, NULL);
}
