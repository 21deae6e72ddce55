/* What --fp means for the host's code, beyond whether it is fused. */
#ifndef RUNQ_CC_ARITHMETIC_H
#define RUNQ_CC_ARITHMETIC_H

#include "build.h"

/* The flags that allow the compiler what --fp=fast does, or none. The kernel file must have been read. */
const char *fast_math_flags(build *state);

/* The text that lets loops over exp, log, pow, sin and cos vectorise, or none. It goes before the printed code. */
const char *vector_math(const build *state);

#endif
