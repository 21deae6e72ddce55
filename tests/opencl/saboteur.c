/*
 * A layer for the ICD loader, which is preloaded too. It numbers the plugin's calls of the driver and its own
 * allocations by the way that leads to each, and fails the first call by way number SABOTAGE. At the exit it prints how
 * many of the driver's objects are left.
 */
#include "layer.h"

#include <execinfo.h>
#include <injector.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_WAYS 4096
#define FRAMES 6 /* Of which two or three are the layer's and the loader's. */
#define NONE (-1)

/*
 * FAILS(name, status, event): `status` is the argument through which it gives its status, if it returns an object, and
 * `event` the one through which it may give an event.
 */
#define FALLIBLE(FAILS)                                \
    FAILS(clGetDeviceInfo, NONE, NONE)                 \
    FAILS(clCreateContext, 5, NONE)                    \
    FAILS(clCreateBuffer, 4, NONE)                     \
    FAILS(clCreateCommandQueueWithProperties, 3, NONE) \
    FAILS(clCreateProgramWithSource, 4, NONE)          \
    FAILS(clCreateProgramWithBinary, 6, NONE)          \
    FAILS(clCreateKernel, 2, NONE)                     \
    FAILS(clBuildProgram, NONE, NONE)                  \
    FAILS(clGetProgramInfo, NONE, NONE)                \
    FAILS(clGetKernelWorkGroupInfo, NONE, NONE)        \
    FAILS(clSetKernelArg, NONE, NONE)                  \
    FAILS(clSetKernelExecInfo, NONE, NONE)             \
    FAILS(clFlush, NONE, NONE)                         \
    FAILS(clGetEventInfo, NONE, NONE)                  \
    FAILS(clGetEventProfilingInfo, NONE, NONE)         \
    FAILS(clEnqueueSVMMemcpy, NONE, 7)                 \
    FAILS(clEnqueueSVMMemFill, NONE, 7)                \
    FAILS(clEnqueueMarkerWithWaitList, NONE, 3)        \
    FAILS(clEnqueueBarrierWithWaitList, NONE, 3)       \
    FAILS(clEnqueueNDRangeKernel, NONE, 8)

/* COUNTS(name, change), for those that only keep or free an object. */
#define COUNTED(COUNTS)               \
    COUNTS(clRetainEvent, 1)          \
    COUNTS(clRetainCommandQueue, 1)   \
    COUNTS(clReleaseEvent, -1)        \
    COUNTS(clReleaseCommandQueue, -1) \
    COUNTS(clReleaseMemObject, -1)    \
    COUNTS(clReleaseContext, -1)      \
    COUNTS(clReleaseProgram, -1)      \
    COUNTS(clReleaseKernel, -1)       \
    COUNTS(clSVMFree, -1)

static atomic_long objects;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *ways[MOST_WAYS][FRAMES];
static long way_count, doomed_way;

static bool is_doomed(const char *function)
{
    void *frames[FRAMES] = {0};
    backtrace(frames, FRAMES);
    pthread_mutex_lock(&lock);
    long way = 0;
    while (way < way_count && memcmp(ways[way], frames, sizeof frames) != 0) {
        way++;
    }
    const bool is_new = way == way_count && way < MOST_WAYS;
    if (is_new) {
        memcpy(ways[way_count++], frames, sizeof frames);
    }
    pthread_mutex_unlock(&lock);
    if (is_new && way + 1 == doomed_way) {
        fprintf(stderr, "%s is made to fail\n", function);
    }
    return is_new && way + 1 == doomed_way;
}

/* Every argument of these functions is an integer or a pointer, so on a 64-bit machine one type serves for all. */
#define WORDS void *a, void *b, void *c, void *d, void *e, void *f, void *g, void *h, void *i
typedef intptr_t any_function(WORDS);

static intptr_t call_or_fail(const char *name, any_function *real, int status, int event, void **words)
{
    if (is_doomed(name)) {
        if (status != NONE && words[status]) {
            *(cl_int *)words[status] = CL_OUT_OF_HOST_MEMORY;
        }
        return status == NONE ? CL_OUT_OF_HOST_MEMORY : 0;
    }
    const intptr_t result =
        real(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8]);
    objects += status != NONE ? result != 0 : event != NONE && words[event] && (cl_int)result == CL_SUCCESS;
    return result;
}

#define AS(type, function) ((type)(void (*)(void))(function))
#define DEFINE_FALLIBLE(name, status, event)                                        \
    static intptr_t own_##name(WORDS)                                               \
    {                                                                               \
        return call_or_fail(#name, AS(any_function *, driver->name), status, event, \
                            (void *[]){a, b, c, d, e, f, g, h, i});                 \
    }
#define DEFINE_COUNTED(name, change)                                        \
    static intptr_t own_##name(WORDS)                                       \
    {                                                                       \
        objects += (change);                                                \
        return AS(any_function *, driver->name)(a, b, c, d, e, f, g, h, i); \
    }
#define INSTALL(name, ...) own->name = AS(__typeof__(own->name), own_##name);

FALLIBLE(DEFINE_FALLIBLE)
COUNTED(DEFINE_COUNTED)

static void *own_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    void *memory = is_doomed("clSVMAlloc") ? NULL : driver->clSVMAlloc(context, flags, size, alignment);
    objects += memory != NULL;
    return memory;
}

static bool is_the_plugins_allocation_doomed(fault_kind kind, const char *function, const void *caller)
{
    return kind == FAULT_ALLOCATION && injector_is_called_by(caller, "librunq_opencl.so") && is_doomed(function);
}

void layer_start(cl_icd_dispatch *own)
{
    FALLIBLE(INSTALL)
    COUNTED(INSTALL)
    own->clSVMAlloc = own_clSVMAlloc;
    const char *number = getenv("SABOTAGE");
    doomed_way = number ? strtol(number, NULL, 10) : 0;
    backtrace((void *[1]){0}, 1); /* Its first call allocates. */
    injector_ask(is_the_plugins_allocation_doomed);
}

__attribute__((destructor)) static void print_what_is_left(void)
{
    printf("%ld objects are left\n", objects);
}
