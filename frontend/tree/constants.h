/* What constants.c and evaluation.c share. */
#ifndef RUNQ_FRONTEND_CONSTANTS_H
#define RUNQ_FRONTEND_CONSTANTS_H

#include "unit.h"

/* One of the four operations of arithmetic, in the operands' own type. */
#define APPLY(applied, left, right)                 \
    ((applied) == OPERATION_MULTIPLY ? left * right \
     : (applied) == OPERATION_DIVIDE ? left / right \
     : (applied) == OPERATION_ADD    ? left + right \
                                     : left - right)

bool is_constant(const expression *asked);
bool is_complex_constant(const expression *asked);

/* A quotient that wraps where C's would overflow. */
wide quotient(wide left, wide right, bool has_sign);

#endif
