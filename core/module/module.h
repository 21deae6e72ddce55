/*
 * From a kernel's handle to its code on a device.
 *
 * A module's record lasts for the process. It is known by the module's digest and by every address that the core or a
 * plugin may keep, so a library that is opened again finds its old record, and another in its place never does.
 */
#ifndef RUNQ_CORE_MODULE_H
#define RUNQ_CORE_MODULE_H

#include "loader/device.h"

#include <module_format.h>

/* A kernel on one device. */
struct loaded_kernel {
    atomic_bool ready; /* Then the rest is filled, and never changes. */
    const rq_kernel_info *info;
    const module_kernel_details *details;
    const module_contents *contents;
    struct loaded_module *owner;
    rq_device_kernel *handle;
    void *identity;                              /* Of its reducers' values. */
    _Atomic(struct compiled_variant *) variants; /* The newest first. Additions need its module's lock. */
};

/* A module on one device. */
struct loaded_module {
    const struct device *device;
    struct loaded_module *next;
    struct call_lock lock; /* Held while loading it or finding a kernel. */
    atomic_bool is_loaded;
    bool failed_to_compile_ahead;
    rq_device_module *handle;
    rq_image compiled; /* Its data is NULL unless it was compiled at run time. */
    void *joins;       /* A tree for tsearch: the joined kernels that start with one of these. Needs the lock. */
    struct loaded_kernel kernels[];
};

struct rq_module_state {
    uint8_t key[SHA256_SIZE];
    module_contents contents; /* With each host image's data pointing to its code. */
    _Atomic(struct loaded_module *) loaded;
    struct rq_module_state *next;
};

/* Finds the kernel on the device, loading or compiling its module first if need be. */
rq_status module_load_kernel(const struct device *device, const struct settings *settings, const rq_kernel *kernel,
                             const struct loaded_kernel **out, rq_error *error);

/*
 * The best code for a loaded kernel with special parameters, given its packed arguments: a variant that was built ahead
 * or is compiled now, or else its own. It never fails, since its own code will do.
 */
rq_device_kernel *module_choose_variant(const struct device *device, const struct settings *settings,
                                        const rq_kernel *kernel, const unsigned char *arguments);

/*
 * Loads all the process's modules, for a device on which a later load would wait for running kernels. Without
 * `may_compile` it takes only those with an image that fits. A failure is left for the module's first launch.
 */
void modules_load_ahead(const struct device *device, const struct settings *settings, bool may_compile);

/* Whether the kernel's module is on the device. */
bool module_is_loaded(const struct device *device, const rq_kernel *kernel);

/* Whether the device has been asked for any kernel. If not, it is running none. */
bool modules_are_in_use(const struct device *device);

/* The record of a valid kernel's module on the device, or NULL if there is none yet. It takes no lock. */
static inline struct loaded_module *module_on_device(const struct device *device, const rq_kernel *kernel)
{
    const struct rq_module_state *state =
        kernel && kernel->module ? __atomic_load_n(&kernel->module->state, __ATOMIC_ACQUIRE) : NULL;
    if (!state || kernel->index >= state->contents.kernel_count) {
        return NULL;
    }
    struct loaded_module *loaded = state->loaded;
    while (loaded && loaded->device != device) {
        loaded = loaded->next;
    }
    return loaded;
}

/* The kernel if module_load_kernel has found it before, and otherwise NULL. It takes no lock. */
static inline const struct loaded_kernel *module_known_kernel(const struct device *device, const rq_kernel *kernel)
{
    const struct loaded_module *loaded = module_on_device(device, kernel);
    return loaded && loaded->kernels[kernel->index].ready ? &loaded->kernels[kernel->index] : NULL;
}

#endif
