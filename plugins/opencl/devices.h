/* What each device can do, which of them runq can use, and in what order. */
#ifndef RUNQ_OPENCL_DEVICES_H
#define RUNQ_OPENCL_DEVICES_H

#include "driver.h"

enum {
    MAX_DEVICES = 64
};

/* Where a device's memory comes from. */
typedef enum memory_source {
    MEMORY_NONE,
    MEMORY_UNIFIED,      /* Intel's unified memory. */
    MEMORY_FINE_GRAINED, /* Shared virtual memory, which the host may touch if it is asked for so. */
    MEMORY_MAPPED        /* NVIDIA's: the host cannot touch that, but kernels reach a buffer where it is mapped. */
} memory_source;

typedef struct device_facts {
    cl_platform_id platform;
    cl_device_id id;
    rq_device_info info;
    rq_text driver; /* Its platform's and its own versions. */
    memory_source memory;
    bool is_gpu, is_nvidias, is_intels, suits_auto;
    bool has_double, divides_exactly, is_version_3;
} device_facts;

/* IRunnerRuntime's entries. */
rq_status devices_count(int32_t *count, rq_error *error);
rq_status devices_count_for_auto(int32_t *count, rq_error *error);
rq_status devices_describe(int32_t index, rq_device_info *info, rq_error *error);

/* One of those that were counted. */
const device_facts *devices_at(int32_t index);

#endif
