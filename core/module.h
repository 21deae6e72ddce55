/*
 * From a kernel's handle to its code on a device.
 *
 * A module's record lasts for the process. It is known by the module's digest and by every address that the core or a
 * plugin may keep, so a library that is opened again finds its old record, and another in its place never does.
 */
#ifndef RUNQ_CORE_MODULE_H
#define RUNQ_CORE_MODULE_H

#include "runner.h"

#include <module_format.h>

/* A kernel on one device. */
struct loaded_kernel {
    atomic_bool ready; /* Then the rest is filled, and never changes. */
    const rq_kernel_info *info;
    const char *module; /* Its name. */
    rq_device_kernel *handle;
    void *identity; /* Of its reducers' values. */
};

/* A module on one device. */
struct loaded_module {
    const struct device *device;
    struct loaded_module *next;
    struct call_lock lock; /* Held while loading it or finding a kernel. */
    bool is_loaded;
    rq_device_module *handle;
    rq_image compiled; /* Its data is NULL unless it was compiled at run time. */
    struct loaded_kernel kernels[];
};

struct rq_module_state {
    uint8_t key[SHA256_SIZE];
    module_contents contents; /* With each host image's data pointing to its code. */
    _Atomic(struct loaded_module *) loaded;
    struct rq_module_state *next;
};

/* Finds the kernel on the runner's device, loading or compiling its module first if need be. */
rq_status module_load_kernel(rq_runner *runner, const rq_kernel *kernel, const struct loaded_kernel **out,
                             rq_error *error);

/* The same, with no lock and no call after the first time. */
static inline rq_status module_find_kernel(rq_runner *runner, const rq_kernel *kernel, const struct loaded_kernel **out,
                                           rq_error *error)
{
    struct rq_module_state *state =
        kernel && kernel->module ? __atomic_load_n(&kernel->module->state, __ATOMIC_ACQUIRE) : NULL;
    if (state && kernel->index < state->contents.kernel_count) {
        for (struct loaded_module *loaded = state->loaded; loaded; loaded = loaded->next) {
            if (loaded->device == runner->device && loaded->kernels[kernel->index].ready) {
                *out = &loaded->kernels[kernel->index];
                return RQ_OK;
            }
        }
    }
    return module_load_kernel(runner, kernel, out, error);
}

#endif
