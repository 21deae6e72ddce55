/* Turns a module's source into an image: through the front end, and then a device's driver or Intel's libocloc. */
#ifndef RUNQ_OPENCL_COMPILE_H
#define RUNQ_OPENCL_COMPILE_H

#include "devices.h"

/* From a kernel's name and a device's. */
#define COMPILE_NO_DOUBLE "the kernel %s uses double, which %s lacks: use float, or another device"

/* IRunnerRuntime's entries. */
rq_status compile_module(const rq_compile_request *request, rq_compile_result *result, rq_error *error);
rq_status compile_identity(rq_text *out, rq_error *error);

/* The options with which a driver builds a binary. */
const char *compile_loading_options(const device_facts *facts);

/* What a compiler said and made. The caller frees both, on failure too. */
typedef struct compiled {
    char *log;
    void *binary;
    size_t size;
} compiled;

/* offline.c: builds for one of Intel's GPUs, by its name in ocloc, with no device. */
rq_status compile_offline(const char *target, const char *source, const char *options, compiled *out, rq_error *error);

#endif
