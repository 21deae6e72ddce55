/* What a layer for the ICD loader is made of. OPENCL_LAYERS names the library. */
#ifndef RUNQ_TESTS_OPENCL_LAYER_H
#define RUNQ_TESTS_OPENCL_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300

#include <CL/cl_layer.h>

/* What lies below the layer. */
__attribute__((visibility("hidden"))) extern const cl_icd_dispatch *driver;

/* Each layer defines this, and fills in the entries that it takes over. */
__attribute__((visibility("hidden"))) void layer_start(cl_icd_dispatch *own);

#endif
