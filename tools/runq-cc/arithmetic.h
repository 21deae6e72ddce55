/* What --fp means for the printed code and for the host's compiler, beyond whether it fuses. */
#ifndef RUNQ_CC_ARITHMETIC_H
#define RUNQ_CC_ARITHMETIC_H

#include "build.h"

/* Keeps the functions of --fp=strict from being inlined, if the file that was read calls them too often for that. */
void limit_inlining(build *state);

/* The text that lets loops over exp, log, pow, sin and cos vectorise, or none. It goes before the printed code. */
const char *vector_math(build *state);

/* The flags that allow the host's compiler what --fp=fast does, or none. */
const char *fast_math_flags(const build *state);

#endif
