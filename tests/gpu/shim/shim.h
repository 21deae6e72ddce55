/*
 * A libamdhip64, libhiprtc and libamd_comgr that forward to CUDA, so that the hip plugin's own file can be tested on an
 * NVIDIA GPU. They follow HIP's headers, and keep HIP's limits where CUDA's are wider.
 *
 * An sm_90 device has the target gfx0090, which no real image has, so every kernel goes through the plugin's compiler.
 * SHIM_TARGET names another target, and with SHIM_LACKS_HOST_ATOMICS set the link to the host has no atomics.
 */
#ifndef RUNQ_TESTS_SHIM_H
#define RUNQ_TESTS_SHIM_H

#include "symbols.h" /* The cuda plugin's. */

#define __HIP_PLATFORM_AMD__ 1
#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#pragma GCC visibility pop

#include <string.h>

/* Exports a function under a symbol that HIP's headers lack, or declare in more than one way. */
#define EXPORTED_AS(symbol) __asm__(symbol) __attribute__((visibility("default")))

/* The most shared memory that a block has on an AMD device. */
#define SHIM_SHARED_MEMORY 65536

/* What comes before the cubin in an image. */
typedef struct shim_image_header {
    char magic[64];
} shim_image_header;

#define SHIM_MAGIC "HIP on CUDA"

/* Which ROCm this copy of the runtime passes for. */
extern const int shim_major;

/* Starts CUDA if need be, and makes the context of this thread's HIP device current. */
vendor_result shim_enter(vendor_scope *scope);

/* HIP's code for a result of CUDA's, which also becomes this thread's last error. */
hipError_t shim_result(int result);

/* Makes a call of CUDA's on this thread's HIP device. */
#define FORWARD(call)                                    \
    __extension__({                                      \
        vendor_scope forward_scope = 0;                  \
        int forward_result = shim_enter(&forward_scope); \
        if (forward_result == 0) {                       \
            forward_result = (int)(call);                \
            vendor_leave(forward_scope);                 \
        }                                                \
        shim_result(forward_result);                     \
    })

/* Writes a device's gcnArchName. */
hipError_t shim_name_target(char name[256], int device);

#endif
