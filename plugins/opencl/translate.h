/* A module's source as OpenCL C, by way of the front end. */
#ifndef RUNQ_OPENCL_TRANSLATE_H
#define RUNQ_OPENCL_TRANSLATE_H

#include <runq/plugin.h>

/* The caller frees each, on failure too. */
typedef struct translation {
    char *code;     /* With the device's header. */
    char *lines;    /* Those of image.h. */
    char *left_out; /* The first kernel that needs double, where that is lacking, or else NULL. */
} translation;

rq_status translate(const rq_compile_request *request, bool has_double, translation *out, rq_error *error);

#endif
