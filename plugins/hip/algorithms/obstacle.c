#include "companion.h"
#include "gpu.h"

#include <string.h>

/* Whether the companion has code for a target, whatever features follow its name. */
static bool is_built_for(const char *target)
{
    char name[sizeof((rq_device_info){0}.target) + 2];
    snprintf(name, sizeof name, ",%.*s,", (int)strcspn(target, ":"), target);
    return strstr("," COMPANION_TARGETS ",", name) != NULL;
}

/*
 * The companion links the HIP runtime that it was built with. Beside another version it would bring in a second one,
 * and HIP can abort on loading code that does not cover every visible device.
 */
const char *companion_obstacle(void)
{
    library loaded;
    if (!*COMPANION_TARGETS) {
        return "this plugin was built without rocPRIM";
    }
    if (!library_open_loaded(COMPANION_RUNTIME, &loaded)) {
        return "it was built for " COMPANION_RUNTIME ", and another HIP is in use";
    }
    int32_t count = 0;
    if (gpu_count_devices(&count, NULL) != RQ_OK) {
        return "the devices cannot be counted";
    }
    for (int32_t index = 0; index < count; index++) {
        rq_device_info info = {0};
        if (gpu_describe_device(index, &info, NULL) != RQ_OK || !is_built_for(info.target)) {
            return "a visible device is not among its targets, " COMPANION_TARGETS;
        }
    }
    return NULL;
}

/* HIP loads a code object whole. */
void companion_load_all_kernels(void *kernel)
{
    (void)kernel;
}
