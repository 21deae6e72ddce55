/* Features: the names by which the source dialect grows. A kernel lists those that it needs, and a plugin its own. */
#ifndef RUNQ_FORMAT_MODULE_FEATURES_H
#define RUNQ_FORMAT_MODULE_FEATURES_H

#include "module_format.h"

/* Fails with RQ_ERROR_UNSUPPORTED, and the feature's name, unless the plugin has all that the kernel needs. */
rq_status module_require_features(const module_kernel_details *kernel, const IRunnerRuntime *runtime, rq_error *error);

/*
 * The source of a module that module_read gave, as the plugin can compile it, in memory from malloc. Each feature that
 * the plugin lacks gets a stand-in, so that the kernels which do without it still run. Fails if there is none.
 */
rq_status module_source_for(const module_contents *contents, const IRunnerRuntime *runtime, char **out,
                            rq_error *error);

#endif
