/* The fake driver's memory. Like the real one, it keeps no order for copies that start in ordinary memory. */
#include "objects.h"

static char *pointer_of(CUdeviceptr address)
{
    char *pointer = NULL;
    memcpy(&pointer, &address, sizeof pointer);
    return pointer;
}

static CUresult allocate(object_kind kind, size_t bytes, void *out)
{
    REQUIRE(bytes > 0 && may_wait());
    if (bytes > FAKE_MEMORY) {
        return bytes >> 48 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    }
    void *memory = NULL;
    if (posix_memalign(&memory, 256, bytes) != 0) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    object *allocation = create_object(kind);
    allocation->bytes = memset(memory, 0xa5, bytes);
    allocation->size = bytes;
    memcpy(out, &memory, sizeof memory);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    BEGIN(IN_CONTEXT);
    return allocate(DEVICE_MEMORY, bytesize, dptr);
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(Flags == (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP));
    return allocate(PINNED_MEMORY, bytesize, pp);
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(flags == CU_MEM_ATTACH_GLOBAL);
    return allocate(UNIFIED_MEMORY, bytesize, dptr);
}

static CUresult deallocate(const char *symbol, void *pointer, bool is_pinned)
{
    TAKE_TURN;
    const CUresult result = begin_call(symbol, RELEASE);
    object *allocation = allocation_at(pointer);
    REQUIRE(allocation && allocation->bytes == pointer && (allocation->kind == PINNED_MEMORY) == is_pinned);
    REQUIRE(allocation->device == current_device() && may_wait());
    drain_device();
    destroy_object(allocation);
    return result;
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    return deallocate(__func__, pointer_of(dptr), false);
}

CUresult cuMemFreeHost(void *p)
{
    return deallocate(__func__, p, true);
}

CUresult cuMemGetInfo(size_t *free, size_t *total)
{
    BEGIN(IN_CONTEXT);
    *free = FAKE_MEMORY / 2 + (size_t)current_device();
    *total = FAKE_MEMORY;
    return CUDA_SUCCESS;
}

static bool is_kind(CUdeviceptr address, object_kind kind)
{
    const object *allocation = allocation_at(pointer_of(address));
    return allocation && allocation->kind == kind;
}

static bool is_known(CUdeviceptr address)
{
    return allocation_at(pointer_of(address)) != NULL;
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes, void **data, CUdeviceptr ptr)
{
    BEGIN(ANYWHERE);
    for (unsigned k = 0; k < numAttributes; k++) {
        unsigned *value = data[k];
        if (attributes[k] == CU_POINTER_ATTRIBUTE_IS_MANAGED) {
            *value = is_kind(ptr, UNIFIED_MEMORY);
        } else {
            REQUIRE(attributes[k] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
            *value = !is_known(ptr) ? 0 : is_kind(ptr, PINNED_MEMORY) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        }
    }
    return CUDA_SUCCESS;
}

CUresult advise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device) EXPORTED_AS("cuMemAdvise");
CUresult advise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUdevice device)
{
    BEGIN_AS("cuMemAdvise", IN_CONTEXT);
    REQUIRE(bytes > 0 && is_kind(address, UNIFIED_MEMORY) && fake_cuda.concurrent_unified);
    fake_cuda.last_advice = (int)advice;
    fake_cuda.last_place = device;
    return CUDA_SUCCESS;
}

CUresult prefetch(CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream)
    EXPORTED_AS("cuMemPrefetchAsync");
CUresult prefetch(CUdeviceptr address, size_t bytes, CUdevice device, CUstream stream)
{
    BEGIN_AS("cuMemPrefetchAsync", IN_CONTEXT);
    REQUIRE(bytes > 0 && is_kind(address, UNIFIED_MEMORY) && fake_cuda.concurrent_unified);
    REQUIRE(is_live(stream, STREAM) && !((object *)stream)->capture);
    fake_cuda.last_place = device;
    return issue(stream, (command){0});
}

static CUresult copy(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    REQUIRE(is_live(stream, STREAM) && (!((object *)stream)->capture || (is_known(to) && is_known(from))));
    const bool stays_on_host = is_kind(from, PINNED_MEMORY) && (is_kind(to, PINNED_MEMORY) || !is_known(to));
    if (!is_known(from) || stays_on_host) {
        memcpy(pointer_of(to), pointer_of(from), bytes);
        return CUDA_SUCCESS;
    }
    return issue(stream, (command){.to = pointer_of(to), .from = pointer_of(from), .bytes = bytes});
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    return copy(dst, src, ByteCount, hStream);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *pCopy, CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(pCopy->srcMemoryType == CU_MEMORYTYPE_UNIFIED && pCopy->dstMemoryType == CU_MEMORYTYPE_UNIFIED);
    REQUIRE(pCopy->srcPitch <= (size_t)fake_cuda.max_pitch && pCopy->dstPitch <= (size_t)fake_cuda.max_pitch);
    CHECK((CUresult)fake_cuda.rows_result);
    for (size_t row = 0; row < pCopy->Height; row++) {
        CHECK(copy(pCopy->dstDevice + row * pCopy->dstPitch, pCopy->srcDevice + row * pCopy->srcPitch,
                   pCopy->WidthInBytes, hStream));
    }
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    BEGIN(IN_CONTEXT);
    REQUIRE(is_known(dstDevice));
    return issue(hStream, (command){.to = pointer_of(dstDevice), .byte = uc, .bytes = N});
}
