/* The fake driver's devices, contexts, modules and launches. */
#include "objects.h"

#include <stdio.h>

static char contexts[FAKE_DEVICES];
static _Thread_local int stack[8], depth;

int current_device(void)
{
    return depth > 0 ? stack[depth - 1] : -1;
}

CUcontext context_of(int device)
{
    return device < 0 ? NULL : (CUcontext)&contexts[device];
}

CUresult cuInit(unsigned Flags)
{
    BEGIN(ANYWHERE);
    REQUIRE(Flags == 0);
    return (CUresult)fake_cuda.start_result;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = fake_cuda.version;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    static char name[32];
    snprintf(name, sizeof name, "FAKE_ERROR_%d", (int)error);
    *pStr = name;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_SUCCESS ? "no error" : "the fake driver says no";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    BEGIN(ANYWHERE);
    *count = fake_cuda.device_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    BEGIN(ANYWHERE);
    *device = ordinal;
    return ordinal >= 0 && ordinal < fake_cuda.device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    BEGIN(ANYWHERE);
    snprintf(name, (size_t)len, "Fake GPU %d", dev);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev)
{
    BEGIN(ANYWHERE);
    for (int k = 0; k < 16; k++) {
        uuid->bytes[k] = (char)(k == 15 ? dev : 0x11 * k);
    }
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    BEGIN(ANYWHERE);
    REQUIRE(dev < fake_cuda.device_count);
    *bytes = FAKE_MEMORY;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    BEGIN(ANYWHERE);
    REQUIRE(dev >= 0 && dev < fake_cuda.device_count);
    const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = FAKE_MULTIPROCESSORS,
        [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = FAKE_SHARED_MEMORY,
        [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = fake_cuda.architectures[dev] / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = fake_cuda.architectures[dev] % 10,
        [CU_DEVICE_ATTRIBUTE_MAX_PITCH] = fake_cuda.max_pitch,
        [CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS] = fake_cuda.concurrent_unified,
    };
    *pi = values[attrib];
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    BEGIN(ANYWHERE);
    *pctx = context_of(dev);
    return fake_cuda.taken_devices >> dev & 1 ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx)
{
    BEGIN(ANYWHERE);
    *pctx = context_of(current_device());
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    BEGIN(ANYWHERE);
    REQUIRE(ctx && depth < 8);
    fake_cuda.context_depth++;
    stack[depth++] = (int)((char *)ctx - contexts);
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    TAKE_TURN;
    const CUresult result = begin_call(__func__, RELEASE);
    REQUIRE(depth > 0);
    *pctx = context_of(current_device());
    fake_cuda.context_depth--;
    depth--;
    return result;
}

CUresult cuCtxGetLimit(size_t *pvalue, CUlimit limit)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(limit == CU_LIMIT_STACK_SIZE);
    *pvalue = fake_cuda.stack_limit;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(limit == CU_LIMIT_STACK_SIZE && may_wait());
    drain_device();
    if (value > fake_cuda.most_stack_limit) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    fake_cuda.stack_limit = value;
    return CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(image && may_wait());
    drain_device();
    CHECK((CUresult)fake_cuda.load_result);
    *module = (CUmodule)create_object(MODULE);
    return CUDA_SUCCESS;
}

CUresult count_functions(unsigned *count, CUmodule module) EXPORTED_AS("cuModuleGetFunctionCount");
CUresult count_functions(unsigned *count, CUmodule module)
{
    TAKE_TURN;
    REQUIRE(is_live(module, MODULE));
    *count = fake_cuda.listed_kernels;
    return CUDA_SUCCESS;
}

CUresult list_functions(CUfunction *functions, unsigned count, CUmodule module)
    EXPORTED_AS("cuModuleEnumerateFunctions");
CUresult list_functions(CUfunction *functions, unsigned count, CUmodule module)
{
    TAKE_TURN;
    REQUIRE(is_live(module, MODULE) && count == fake_cuda.listed_kernels);
    for (unsigned k = 0; k < count; k++) {
        functions[k] = (CUfunction)create_object(KERNEL);
    }
    return CUDA_SUCCESS;
}

CUresult load_function(CUfunction function) EXPORTED_AS("cuFuncLoad");
CUresult load_function(CUfunction function)
{
    BEGIN_AS("cuFuncLoad", IN_CONTEXT);
    REQUIRE(is_live(function, KERNEL));
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hmod, MODULE) && strncmp(name, "runq_", strlen("runq_")) == 0);
    if (strcmp(name, "runq_absent") == 0) {
        return CUDA_ERROR_NOT_FOUND;
    }
    object *kernel = create_object(KERNEL);
    kernel->allowed_shared_memory = 48 * 1024 - FAKE_STATIC_SHARED_MEMORY;
    *hfunc = (CUfunction)kernel;
    return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hfunc, KERNEL));
    const int values[CU_FUNC_ATTRIBUTE_MAX] = {
        [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = FAKE_KERNEL_THREADS,
        [CU_FUNC_ATTRIBUTE_PTX_VERSION] = fake_cuda.compiled_for,
        [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = fake_cuda.stack_size,
        [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = FAKE_STATIC_SHARED_MEMORY,
        [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = ((object *)hfunc)->allowed_shared_memory,
    };
    *pi = values[attrib];
    return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(hfunc, KERNEL) && attrib == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    REQUIRE(value + FAKE_STATIC_SHARED_MEMORY <= FAKE_SHARED_MEMORY);
    ((object *)hfunc)->allowed_shared_memory = value;
    return CUDA_SUCCESS;
}

static int resident_blocks(CUfunction function, unsigned threads, size_t shared)
{
    if (shared > (size_t)((object *)function)->allowed_shared_memory) {
        return 0;
    }
    const int by_threads = 2048 / (int)threads,
              by_memory = FAKE_SHARED_MEMORY / ((int)shared + FAKE_STATIC_SHARED_MEMORY);
    return by_threads < by_memory ? by_threads : by_memory;
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, CUfunction func, int blockSize,
                                                     size_t dynamicSMemSize)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_live(func, KERNEL) && blockSize > 0);
    *numBlocks = resident_blocks(func, (unsigned)blockSize, dynamicSMemSize);
    return CUDA_SUCCESS;
}

static CUresult launch(CUfunction function, fake_launch given, CUstream stream, void **parameters)
{
    REQUIRE(is_live(function, KERNEL) && given.blocks > 0 && given.threads > 0 && given.threads <= FAKE_KERNEL_THREADS);
    const unsigned fitting = (unsigned)resident_blocks(function, given.threads, given.shared_memory);
    REQUIRE(fitting > 0 && (!given.cooperative || given.blocks <= fitting * FAKE_MULTIPROCESSORS));

    if (fake_cuda.stack_size > 64 << 10) {
        return fake_cuda.stack_size > 512 << 10 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    }
    given.device = current_device();
    memcpy(&given.description, parameters[0], sizeof given.description);
    if (given.description.is_guarded) {
        given.guard = ((const rq_gpu_guarded_launch *)parameters[0])->guard;
    }
    for (size_t k = 0; fake_cuda.reads_arguments && k < 2; k++) {
        memcpy(&given.arguments[k], parameters[k + 1], sizeof given.arguments[k]);
    }
    fake_cuda.last_launch = given;
    const rq_gpu_launch *description = &given.description;
    return issue(stream, (command){.is_kernel = true,
                                   .data = description->ticket,
                                   .signal = description->signal,
                                   .sequence = description->sequence});
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX,
                        unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream,
                        void **kernelParams, void **extra)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(gridDimY * gridDimZ * blockDimY * blockDimZ == 1 && !extra);
    return launch(f, (fake_launch){.blocks = gridDimX, .threads = blockDimX, .shared_memory = sharedMemBytes}, hStream,
                  kernelParams);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction f, void **kernelParams, void **extra)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(config->gridDimY * config->gridDimZ * config->blockDimY * config->blockDimZ == 1 && !extra);
    REQUIRE(config->numAttrs == 1 && config->attrs->id == CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
    const fake_launch given = {.blocks = config->gridDimX,
                               .threads = config->blockDimX,
                               .shared_memory = config->sharedMemBytes,
                               .overlaps = config->attrs->value.programmaticStreamSerializationAllowed};
    return launch(f, given, config->hStream, kernelParams);
}

CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                                   unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes,
                                   CUstream hStream, void **kernelParams)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(gridDimY * gridDimZ * blockDimY * blockDimZ == 1);
    const fake_launch given = {
        .blocks = gridDimX, .threads = blockDimX, .shared_memory = sharedMemBytes, .cooperative = true};
    return launch(f, given, hStream, kernelParams);
}
