/* Which code of a module a device gets: an embedded image, a cached one, or one compiled now. */
#ifndef RUNQ_CORE_IMAGE_H
#define RUNQ_CORE_IMAGE_H

#include "loader/device.h"

#include <module_format.h>
#include <string.h>

/* Whether the image stands for code that the user's C compiler put into the object. */
static inline bool image_is_host_code(const rq_image *image)
{
    return strcmp(image->backend, "host") == 0;
}

/* Loads the module. An image that was not embedded goes to `compiled`, which must last for the process. */
rq_status image_load(const struct device *device, const struct settings *settings, const module_contents *contents,
                     rq_image *compiled, rq_device_module **out, rq_error *error);

/* A kernel that was compiled at run time as a module of its own. All of it must last for the process. */
struct lone_kernel {
    rq_image image;
    rq_device_module *module;
    rq_device_kernel *handle; /* NULL if it could not be had. */
};

/* Compiles `source` in place of the module's own, and finds the kernel in it. The plugin has a compiler. */
rq_status image_compile_kernel(const struct device *device, const struct settings *settings, module_contents contents,
                               const char *source, const rq_kernel_info *info, struct lone_kernel *out,
                               rq_error *error);

#endif
