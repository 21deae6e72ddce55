/* HIP's images, kernels and launches. */
#include "gpu.h"
#include "symbols.h"

#include <elf.h>
#include <string.h>

/* hipLimitStackSize, which the headers of ROCm 5.2 lack. */
#define STACK_LIMIT 0

/* Takes ":name+" or ":name-" off the front of `*rest`, unless the feature is set already. */
static bool parse_feature(const char **rest, const char *name, char *setting)
{
    const size_t length = strlen(name);
    if (*setting || strncmp(*rest, name, length) != 0 || ((*rest)[length] != '+' && (*rest)[length] != '-')) {
        return false;
    }
    *setting = (*rest)[length];
    *rest += length + 1;
    return true;
}

bool parse_target(const char *name, target_parts *out)
{
    target_parts parts = {.processor = ""};
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
    if (strncmp(name, "gfx", strlen("gfx")) != 0 || length >= sizeof parts.processor) {
        return false;
    }
    memcpy(parts.processor, name, length);
    for (const char *rest = name + length; *rest;) {
        if (!parse_feature(&rest, ":sramecc", &parts.sramecc) && !parse_feature(&rest, ":xnack", &parts.xnack)) {
            return false;
        }
    }
    *out = parts;
    return true;
}

/* A runtime may abort at a code object of a version that is newer than itself. */
static bool runtime_reads(const rq_image *image)
{
    const unsigned char *bytes = image->data;
    if (image->size < EI_NIDENT || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return true;
    }
    const int version = bytes[EI_ABIVERSION] + 2;
    return version <= (started_version < 505 ? 4 : started_version < 604 ? 5 : 6) || started_version >= 700;
}

/* Whether an image's fences write the L2 cache back and may not wait for that, as those of runq 0.1 do. See device.h.
 */
static bool may_give_stale_data(const rq_image *image, const char *processor)
{
    static const char *const affected[] = {"gfx90a", "gfx94", "gfx95", "gfx12"};
    static const char mark[] = "rq_awaits_write_backs";
    for (size_t k = 0; k < COUNT_OF(affected); k++) {
        if (strncmp(processor, affected[k], strlen(affected[k])) == 0) {
            return !memmem(image->data, image->size, mark, strlen(mark));
        }
    }
    return false;
}

/* Its source is compiled in its place, unless the user has forbidden that. */
static bool takes_stale_image(const rq_image *image)
{
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    const char *jit = gpu_core->setting("jit", NULL);
    if (!jit || strcmp(jit, "off") != 0) {
        return false;
    }
    if (!atomic_flag_test_and_set(&has_warned)) {
        gpu_core->log(
            RQ_LOG_WARNING,
            "hip: this program has %s images from runq 0.1, whose reductions and grid barriers can give stale "
            "data. Rebuild its kernels, or let runq compile them with hipRTC and RUNQ_JIT=on",
            image->target);
    }
    return true;
}

/* The processor must be the same, and so must each feature that the image sets. The more it sets, the better. */
int32_t vendor_rank_image(const char *device_target, const rq_image *image)
{
    target_parts device, parts;
    if (!parse_target(device_target, &device) || !parse_target(image->target, &parts) ||
        strcmp(parts.processor, device.processor) != 0 || (parts.sramecc && parts.sramecc != device.sramecc) ||
        (parts.xnack && parts.xnack != device.xnack) || !runtime_reads(image)) {
        return 0;
    }
    if (may_give_stale_data(image, parts.processor) && !takes_stale_image(image)) {
        return 0;
    }
    return 1 + (parts.sramecc != 0) + (parts.xnack != 0);
}

vendor_result vendor_load_module(const void *image, vendor_module **out)
{
    hipModule_t module = NULL;
    VENDOR_TRY(driver.hipModuleLoadData(&module, image));
    *out = (vendor_module *)module;
    return 0;
}

vendor_result vendor_find_kernel(vendor_module *module, const char *symbol, vendor_kernel_info *out)
{
    hipFunction_t function = NULL;
    VENDOR_TRY(driver.hipModuleGetFunction(&function, (hipModule_t)module, symbol));
    out->handle = (vendor_kernel *)function;
    out->default_shared_memory = INT_MAX; /* AMD devices need no opt-in. */
    VENDOR_TRY(
        driver.hipFuncGetAttribute(&out->max_threads_per_block, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function));
    VENDOR_TRY(driver.hipFuncGetAttribute(&out->stack_size, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function));
    return (vendor_result)driver.hipFuncGetAttribute(&out->static_shared_memory, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                                                     function);
}

vendor_result vendor_allow_shared_memory(vendor_kernel *kernel, int32_t bytes)
{
    (void)kernel, (void)bytes;
    return 0;
}

/* An older runtime loads only code objects that fix their own stack, so it sets no limit. */
vendor_result vendor_stack_limit(size_t *bytes)
{
    if (started_version < 505 || !driver.get_limit || !driver.set_limit) {
        *bytes = INT_MAX;
        return 0;
    }
    return (vendor_result)driver.get_limit(bytes, STACK_LIMIT);
}

vendor_result vendor_set_stack_limit(size_t bytes)
{
    return (vendor_result)driver.set_limit(STACK_LIMIT, bytes);
}

vendor_result vendor_occupancy(vendor_kernel *kernel, int32_t threads, int32_t shared_memory_size, int *blocks)
{
    return (vendor_result)driver.hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
        blocks, (hipFunction_t)kernel, threads, (size_t)shared_memory_size);
}

vendor_result vendor_launch(vendor_stream *stream, vendor_kernel *kernel, const rq_launch *launch, bool overlaps,
                            void **parameters)
{
    (void)overlaps;
    const unsigned blocks = (unsigned)launch->grid.blocks, threads = (unsigned)launch->grid.threads_per_block;
    const unsigned shared = (unsigned)launch->shared_memory_size;
    if (!launch->cooperative) {
        return (vendor_result)driver.hipModuleLaunchKernel((hipFunction_t)kernel, blocks, 1, 1, threads, 1, 1, shared,
                                                           (hipStream_t)stream, parameters, NULL);
    }
    if (!driver.launch_cooperative) {
        return hipErrorNotSupported;
    }
    return (vendor_result)driver.launch_cooperative((hipFunction_t)kernel, blocks, 1, 1, threads, 1, 1, shared,
                                                    (hipStream_t)stream, parameters);
}
