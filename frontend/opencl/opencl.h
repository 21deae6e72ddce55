/*
 * For the opencl backend: rewrites the expressions that OpenCL C lacks as calls of the names in plugins/opencl/device/.
 * lower/ has done what takes statements, and print/ does what is only spelling.
 */
#ifndef RUNQ_FRONTEND_OPENCL_H
#define RUNQ_FRONTEND_OPENCL_H

#include "unit.h"

/* Rewrites a unit that was read with `is_for_opencl`, and if it `lacks_double`, notes who uses that. */
void rewrite_for_opencl(unit *source);

/* Afterwards, for the printer: makes arrays of bytes of a record's own bit-fields, unless they are so already. */
void turn_fields_into_bytes(unit *source, record *holder);

/* ---- What follows is for opencl/ alone. Each takes operands that are rewritten already. ---- */

/* wide.c: a number as another type, either of which may be wide. */
expression *converted_to(unit *source, const type *to, expression *value);

/* A unary or binary operation with a wide operand. */
expression *wide_operation(unit *source, expression *applied);

/* bit_fields.c: the value of a bit-field, after storing `value` in it unless that is NULL. */
expression *access_bit_field(unit *source, const expression *field, expression *value);

/* An initializer as it must be once the bit-fields in its type are bytes. */
initializer *with_fields_as_bytes(unit *source, const type *of, initializer *given);

#endif
