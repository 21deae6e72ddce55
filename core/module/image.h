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

/* The same from its source, whatever images it has. The plugin has a compiler. */
rq_status image_compile(const struct device *device, const struct settings *settings, const module_contents *contents,
                        rq_image *compiled, rq_device_module **out, rq_error *error);

#endif
