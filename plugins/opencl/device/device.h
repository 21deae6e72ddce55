/*
 * The kernel language in OpenCL C, which comes before a unit that the front end has printed for it. Every pointer is
 * generic. The plugin may define:
 *
 *     RQ_ON_GPU             as 1, for any device but a CPU
 *     RQ_STRICT             for --fp=strict
 *     RQ_LACKS_DOUBLE       for a device with no `double`
 *     RQ_DIVIDES_EXACTLY    if the compiler's options have it round a float's quotient and root as IEEE does
 */
#ifndef RUNQ_OPENCL_DEVICE_H
#define RUNQ_OPENCL_DEVICE_H

#include "language.h"

#include <runq/exact.h>
#include <runq/kernel/arithmetic.h>
#include <runq/kernel/shapes.h>

#include "bit_fields.h"
#include "launch.h"
#include "library.h"
#include "wide.h"

#include "atomics.h"
#include "thread.h"

#include "fold.h"
#include "frames.h"
#include "printing.h"

#include <runq/kernel/reducers.h>

#include "block.h"
#include "entry.h"
#include "exact_sum.h"

#endif
