/*
 * A companion is the shared object that holds a vendor's C++ algorithms. Its plugin opens it on first use, and so
 * stays small and loads where the vendor's libraries are missing. The two are built and installed together.
 */
#ifndef RUNQ_GPU_COMPANION_H
#define RUNQ_GPU_COMPANION_H

#include <runq/algorithms_plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a companion offers. The plugin makes the device current around each call. */
typedef struct gpu_companion {
    const char *library;
    int version;        /* 100000 times the major number, plus 100 times the minor one, plus the patch. */
    rq_index max_count; /* The most items that the library is trusted with. */

    /* Returns NULL if the companion has code that the device and its driver can run, or else why not. */
    const char *(*probe)(void);

    /* Issues the call or, if it has no scratch, only sets its scratch_bytes. Returns NULL, or why it failed. */
    const char *(*issue)(rq_algorithm_call *call, void *native_stream);

    /* The driver's handle of one of its kernels, or NULL. It is left out if `probe` loads them all. */
    void *(*any_kernel)(void);
} gpu_companion;

/* The one symbol that a companion exports. It is not const, or hipcc would make a copy for the device too. */
RQ_API extern gpu_companion rq_gpu_companion;

/* In the plugin, from the vendor's folder: NULL if this process may load the companion, or else why not. */
const char *companion_obstacle(void);

/* Likewise: loads every kernel of the module that holds this one, which may be NULL. */
void companion_load_all_kernels(void *kernel);

#ifdef __cplusplus
}
#endif

#endif
