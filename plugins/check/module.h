/* Modules: watched code where it can be built, and otherwise their own host code. */
#ifndef RUNQ_CHECK_MODULE_H
#define RUNQ_CHECK_MODULE_H

#include <runq/plugin.h>

/* IRunnerRuntime's entries. */
rq_status module_load(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error);
rq_status module_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error);

/* Says why a module has no watched code, unless that was also the last reason. */
void module_warn_unwatched(const char *reason);

/* Whether an address is in the strings or static variables of any watched code. */
bool module_holds(uintptr_t address);

#endif
