/* Every function of OpenCL that the plugin calls. The ICD loader is opened at run time. */
#ifndef RUNQ_OPENCL_SYMBOLS_H
#define RUNQ_OPENCL_SYMBOLS_H

#define CL_TARGET_OPENCL_VERSION 300

#include "library.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

#define LOADER_FUNCTIONS(DECLARED, SPELLED)            \
    DECLARED(clGetPlatformIDs)                         \
    DECLARED(clGetDeviceIDs)                           \
    DECLARED(clGetDeviceInfo)                          \
    DECLARED(clGetExtensionFunctionAddressForPlatform) \
    DECLARED(clCreateContext)                          \
    DECLARED(clReleaseContext)                         \
    DECLARED(clSVMAlloc)                               \
    DECLARED(clSVMFree)                                \
    DECLARED(clCreateBuffer)                           \
    DECLARED(clEnqueueMapBuffer)                       \
    DECLARED(clEnqueueUnmapMemObject)                  \
    DECLARED(clReleaseMemObject)                       \
    DECLARED(clCreateCommandQueueWithProperties)       \
    DECLARED(clGetCommandQueueInfo)                    \
    DECLARED(clRetainCommandQueue)                     \
    DECLARED(clReleaseCommandQueue)                    \
    DECLARED(clFlush)                                  \
    DECLARED(clFinish)                                 \
    DECLARED(clEnqueueSVMMemcpy)                       \
    DECLARED(clEnqueueSVMMemFill)                      \
    DECLARED(clEnqueueMarkerWithWaitList)              \
    DECLARED(clEnqueueBarrierWithWaitList)             \
    DECLARED(clWaitForEvents)                          \
    DECLARED(clGetEventInfo)                           \
    DECLARED(clGetEventProfilingInfo)                  \
    DECLARED(clRetainEvent)                            \
    DECLARED(clReleaseEvent)                           \
    DECLARED(clCreateProgramWithSource)                \
    DECLARED(clCreateProgramWithBinary)                \
    DECLARED(clBuildProgram)                           \
    DECLARED(clGetProgramBuildInfo)                    \
    DECLARED(clGetProgramInfo)                         \
    DECLARED(clReleaseProgram)                         \
    DECLARED(clCreateKernel)                           \
    DECLARED(clGetKernelWorkGroupInfo)                 \
    DECLARED(clSetKernelArg)                           \
    DECLARED(clSetKernelExecInfo)                      \
    DECLARED(clReleaseKernel)                          \
    DECLARED(clEnqueueNDRangeKernel)

typedef struct loader_functions {
    LIBRARY_MEMBERS(LOADER_FUNCTIONS)
} loader_functions;

/* Intel's unified memory, which each platform has its own functions for. */
#define UNIFIED_FUNCTIONS(DECLARED)  \
    DECLARED(clDeviceMemAllocINTEL)  \
    DECLARED(clHostMemAllocINTEL)    \
    DECLARED(clSharedMemAllocINTEL)  \
    DECLARED(clMemBlockingFreeINTEL) \
    DECLARED(clEnqueueMemcpyINTEL)   \
    DECLARED(clEnqueueMemFillINTEL)

typedef struct unified_functions {
    UNIFIED_FUNCTIONS(LIBRARY_DECLARED_MEMBER)
} unified_functions;

#endif
