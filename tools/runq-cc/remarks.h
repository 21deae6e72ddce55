/* Reads what gcc or clang says of the loops that it vectorises, and of those that it does not. */
#ifndef RUNQ_CC_REMARKS_H
#define RUNQ_CC_REMARKS_H

#include "unit.h"

/* The loops that are asked about stand in a file of this name, each on the line of its number, from 1. */
#define NUMBERED_LOOPS "runq-loop"

/* What became of the copies of one loop. */
typedef struct verdict {
    bool some_are_vectorised, some_are_scalar;
    const char *reason; /* The compiler's own words, or NULL. */
    const char *place;  /* "file:line", if those are about a line of the user's. Otherwise NULL. */
} verdict;

/* The flags that make a compiler say it. */
const char *remark_flags(bool is_clang);

/* Returns a verdict for each number below `count`. That for 0 is for all other loops. */
verdict *read_remarks(const unit *source, const char *output, size_t count);

#endif
