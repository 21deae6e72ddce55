/*
 * Some drivers wait for all running kernels when they load a module, so a first launch on one queue would wait for
 * another queue, perhaps for ever. On their devices the process's modules are loaded together, before any kernel runs.
 *
 * Compiling takes much longer than loading, so modules with no image are included only if there are several queues.
 */
#ifndef RUNQ_CORE_LOAD_AHEAD_H
#define RUNQ_CORE_LOAD_AHEAD_H

#include "runner.h"

/* Count the runner's queues. A new one loads what it can, unless kernels may be running. */
void load_ahead_add_queue(const rq_runner *runner);
void load_ahead_remove_queue(const rq_runner *runner);

/* Call it before a kernel is looked up. If that has to load its module, this loads the others in the same wait. */
void load_ahead_with_kernel(const rq_runner *runner, const rq_kernel *kernel);

#endif
