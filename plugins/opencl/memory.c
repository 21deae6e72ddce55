/* Allocations, copies and fills. Drivers refuse or ignore an alignment of 256, so each allocation has room to move up.
 */
#include "opencl.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

enum {
    ALIGNMENT = 256,
    LARGEST_PIECE = 1 << 30, /* Of a copy or a fill. NVIDIA's driver takes only 32 bits of a fill's size. */
    ATTEMPTS = 8
};

/* ---- The list of allocations, with the device's lock ---- */

/* The index of the first allocation that ends after an address. */
static size_t place_of(const rq_device *device, const void *pointer)
{
    size_t low = 0, high = device->allocation_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((uintptr_t)device->allocations[middle].start + device->allocations[middle].bytes > (uintptr_t)pointer) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static bool add_to_list(rq_device *device, const allocation *added)
{
    if (device->allocation_count == device->allocation_room) {
        allocation *larger = reallocarray(device->allocations, 2 * device->allocation_room + 16, sizeof *larger);
        if (!larger) {
            return false;
        }
        device->allocations = larger;
        device->allocation_room = 2 * device->allocation_room + 16;
    }
    const size_t place = place_of(device, added->start);
    memmove(&device->allocations[place + 1], &device->allocations[place],
            (device->allocation_count++ - place) * sizeof *added);
    device->allocations[place] = *added;
    device->device_bytes += added->kind == RQ_MEMORY_DEVICE ? added->bytes : 0;
    device->changes++;
    return true;
}

static allocation take_from_list(rq_device *device, const void *pointer)
{
    const size_t place = place_of(device, pointer);
    const allocation taken = device->allocations[place];
    memmove(&device->allocations[place], &device->allocations[place + 1],
            (--device->allocation_count - place) * sizeof taken);
    device->device_bytes -= taken.kind == RQ_MEMORY_DEVICE ? taken.bytes : 0;
    device->changes++;
    return taken;
}

/* A driver follows the whole list at a launch, and takes no empty one. So a device has an allocation that stays. */
static cl_int list_for_kernel(const rq_device *device, cl_kernel kernel)
{
    void **bases = calloc(device->allocation_count, sizeof *bases);
    if (!bases) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    for (size_t k = 0; k < device->allocation_count; k++) {
        bases[k] = device->allocations[k].base;
    }
    const cl_int result =
        cl.clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, device->allocation_count * sizeof *bases, bases);
    free(bases);
    return result;
}

/* ---- Allocating ---- */

static void *map_new_buffer(rq_device *device, size_t bytes, cl_mem *buffer)
{
    *buffer = cl.clCreateBuffer(device->context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, NULL);
    void *base = *buffer ? cl.clEnqueueMapBuffer(device->mapper, *buffer, CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0,
                                                 bytes, 0, NULL, NULL, NULL)
                         : NULL;
    if (*buffer && !base) {
        cl.clReleaseMemObject(*buffer);
    }
    return base;
}

static void *ask_driver(rq_device *device, rq_memory_kind kind, size_t bytes, cl_mem *buffer)
{
    const unified_functions *unified = &device->unified;
    const device_facts *facts = device->facts;
    if (facts->memory == MEMORY_UNIFIED) {
        return kind == RQ_MEMORY_PINNED
                   ? unified->clHostMemAllocINTEL(device->context, NULL, bytes, 0, NULL)
                   : (kind == RQ_MEMORY_DEVICE ? unified->clDeviceMemAllocINTEL : unified->clSharedMemAllocINTEL)(
                         device->context, facts->id, NULL, bytes, 0, NULL);
    }
    if (facts->memory == MEMORY_MAPPED && kind != RQ_MEMORY_DEVICE) {
        return map_new_buffer(device, bytes, buffer);
    }
    return cl.clSVMAlloc(device->context,
                         CL_MEM_READ_WRITE | (kind == RQ_MEMORY_DEVICE ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER), bytes, 0);
}

/* NVIDIA's driver fails now and then while other threads map memory, for longer on a GPU that is shared. */
static void *insist(rq_device *device, rq_memory_kind kind, size_t bytes, cl_mem *buffer)
{
    static pthread_mutex_t one_at_a_time = PTHREAD_MUTEX_INITIALIZER;
    void *base = NULL;
    pthread_mutex_lock(&one_at_a_time);
    for (int k = 0; k < ATTEMPTS && !base; k++) {
        if (k > 1) {
            nanosleep(&(struct timespec){.tv_nsec = 500000L << k}, NULL); /* An eighth of a second in all. */
        }
        base = ask_driver(device, kind, bytes, buffer);
    }
    pthread_mutex_unlock(&one_at_a_time);
    return base;
}

static void give_back(rq_device *device, const allocation *given)
{
    if (given->buffer) {
        cl.clEnqueueUnmapMemObject(device->mapper, given->buffer, given->base, 0, NULL, NULL);
        cl.clFinish(device->mapper);
        cl.clReleaseMemObject(given->buffer);
    } else if (device->facts->memory == MEMORY_UNIFIED) {
        device->unified.clMemBlockingFreeINTEL(device->context, given->base);
    } else {
        cl.clSVMFree(device->context, given->base);
    }
}

/* A driver may hand out more than the device has, and fail only when a kernel touches it. */
static rq_status check_room(rq_device *device, rq_memory_kind kind, size_t bytes, rq_error *error)
{
    const rq_device_info *info = &device->facts->info;
    if (bytes > info->max_allocation) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                       "cannot allocate %zu bytes: this driver's limit for one allocation is %" PRIu64, bytes,
                       info->max_allocation);
    }
    pthread_mutex_lock(&device->lock);
    const uint64_t taken = device->device_bytes;
    pthread_mutex_unlock(&device->lock);
    if (kind == RQ_MEMORY_DEVICE && taken + bytes > info->total_memory) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY,
                       "cannot allocate %zu bytes: the device has %" PRIu64 ", of which this process holds %" PRIu64,
                       bytes, info->total_memory, taken);
    }
    return RQ_OK;
}

rq_status memory_allocate(rq_device *device, rq_memory_kind kind, size_t bytes, void **out, rq_error *error)
{
    USE_DRIVER(error);
    RQ_TRY(check_room(device, kind, bytes, error));
    allocation made = {.bytes = bytes, .kind = kind};
    made.base = insist(device, kind, bytes + ALIGNMENT, &made.buffer);
    if (!made.base) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes: the driver has no more", bytes);
    }
    made.start = (char *)made.base + -(uintptr_t)made.base % ALIGNMENT;
    pthread_mutex_lock(&device->lock);
    const bool is_listed = add_to_list(device, &made);
    pthread_mutex_unlock(&device->lock);
    if (!is_listed) {
        give_back(device, &made);
        return driver_check(CL_OUT_OF_HOST_MEMORY, "note an allocation", error);
    }
    *out = made.start;
    return RQ_OK;
}

void memory_deallocate(rq_device *device, rq_memory_kind kind, void *pointer, size_t bytes)
{
    (void)kind, (void)bytes;
    HOLD_DRIVER();
    if (pointer && !driver_is_gone()) {
        pthread_mutex_lock(&device->lock);
        const allocation taken = take_from_list(device, pointer);
        pthread_mutex_unlock(&device->lock);
        give_back(device, &taken);
    }
}

rq_memory_kind memory_kind_of(rq_device *device, const void *pointer)
{
    if (driver_is_gone()) {
        return RQ_MEMORY_ORDINARY;
    }
    pthread_mutex_lock(&device->lock);
    const size_t place = place_of(device, pointer);
    const bool is_inside =
        place < device->allocation_count && (uintptr_t)device->allocations[place].start <= (uintptr_t)pointer;
    const rq_memory_kind kind = is_inside ? device->allocations[place].kind : RQ_MEMORY_ORDINARY;
    pthread_mutex_unlock(&device->lock);
    return kind;
}

static cl_int allow_unified(cl_kernel kernel)
{
    static const cl_kernel_exec_info kinds[] = {CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
                                                CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
                                                CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    static const cl_bool yes = CL_TRUE;
    cl_int result = CL_SUCCESS;
    for (size_t k = 0; k < COUNT_OF(kinds) && result == CL_SUCCESS; k++) {
        result = cl.clSetKernelExecInfo(kernel, kinds[k], sizeof yes, &yes);
    }
    return result;
}

/* On NVIDIA's driver a kernel reaches all memory without being told. */
cl_int memory_show_to_kernel(rq_device *device, cl_kernel kernel, uint64_t *known)
{
    cl_int result = CL_SUCCESS;
    if (device->facts->memory == MEMORY_UNIFIED && *known == 0) {
        result = allow_unified(kernel);
    } else if (device->facts->memory == MEMORY_FINE_GRAINED && *known != device->changes) {
        result = list_for_kernel(device, kernel);
    }
    *known = result == CL_SUCCESS ? device->changes : 0;
    return result;
}

/* ---- Copies and fills ---- */

static size_t next_piece(size_t done, size_t bytes)
{
    return bytes - done < LARGEST_PIECE ? bytes - done : LARGEST_PIECE;
}

static cl_int copy_row(const rq_stream *stream, char *to, const char *from, size_t bytes)
{
    const rq_device *device = stream->device;
    __typeof__(clEnqueueSVMMemcpy) *copy =
        device->facts->memory == MEMORY_UNIFIED ? device->unified.clEnqueueMemcpyINTEL : cl.clEnqueueSVMMemcpy;
    cl_int result = CL_SUCCESS;
    for (size_t done = 0; done < bytes && result == CL_SUCCESS; done += LARGEST_PIECE) {
        result = copy(stream->queue, CL_FALSE, to + done, from + done, next_piece(done, bytes), 0, NULL, NULL);
    }
    return result;
}

rq_status memory_copy(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    USE_DRIVER(error);
    cl_int result = CL_SUCCESS;
    for (size_t row = 0; row < copy->rows && result == CL_SUCCESS; row++) {
        result = copy_row(stream, (char *)copy->to + row * copy->to_pitch,
                          (const char *)copy->from + row * copy->from_pitch, copy->row_bytes);
    }
    return driver_check(result == CL_SUCCESS ? cl.clFlush(stream->queue) : result, "copy", error);
}

rq_status memory_fill(rq_stream *stream, void *to, uint8_t byte, size_t bytes, rq_error *error)
{
    USE_DRIVER(error);
    rq_device *device = stream->device;
    if (device->facts->memory == MEMORY_MAPPED && memory_kind_of(device, to) != RQ_MEMORY_DEVICE) {
        RQ_TRY(stream_finish(stream, error));
        memset(to, byte, bytes);
        return RQ_OK;
    }
    __typeof__(clEnqueueSVMMemFill) *fill =
        device->facts->memory == MEMORY_UNIFIED ? device->unified.clEnqueueMemFillINTEL : cl.clEnqueueSVMMemFill;
    cl_int result = CL_SUCCESS;
    for (size_t done = 0; done < bytes && result == CL_SUCCESS; done += LARGEST_PIECE) {
        result = fill(stream->queue, (char *)to + done, &byte, 1, next_piece(done, bytes), 0, NULL, NULL);
    }
    return driver_check(result == CL_SUCCESS ? cl.clFlush(stream->queue) : result, "fill memory", error);
}
