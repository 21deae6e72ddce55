/*
 * Plans a call of printf, so that every device prints what glibc does. The devices' own fall short:
 *
 *   CUDA  misreads the lengths hh, j, z and t, a precision of *, the flag ', numbered arguments, %lc, %ls and every
 *         argument after the 32nd. It returns the number of arguments.
 *   HIP   sends a string only if the format is a constant, and has no numbered arguments and no %ls.
 *   Both  may read a string up to its zero, whatever its precision.
 *
 * A call stays one call, so that threads do not mix their lines. It takes one of two forms, on the host as well:
 *
 *   printf(direct_format, (type)argument, ...)
 *   rq_print(format, (const uint64_t[]){wrapper((type)argument), ...}, count)
 *
 * rq_print is in library/printing.h. It takes the user's own format, and a null pointer if `count` is 0. Each wrapper
 * is rq_print_integer, rq_print_double or rq_print_pointer. The library's own calls of printf all come out direct.
 */
#ifndef RUNQ_FRONTEND_FORMATS_H
#define RUNQ_FRONTEND_FORMATS_H

#include "context.h"

/* The type of an argument after the format. */
typedef enum printed_type {
    PRINTED_INT,     /* int */
    PRINTED_LONG,    /* long */
    PRINTED_DOUBLE,  /* double */
    PRINTED_STRING,  /* const char * */
    PRINTED_POINTER, /* const void * */
} printed_type;

/* A call as the user wrote it. */
typedef struct printf_call {
    const char *format; /* Its bytes, or NULL if they are known only at run time. */
    /* For each argument: LONG for any integer, DOUBLE for a float too, POINTER for any pointer or array. The caller
       refuses other types. */
    const printed_type *given;
    size_t count;
    bool result_is_used;
} printf_call;

typedef struct printf_plan {
    const char *error;         /* Why the call is refused, with no place. If this is set, ignore the rest. */
    const char *direct_format; /* The bytes for the first form, or NULL for the second. */
    const printed_type *types; /* What to cast each argument to. All are passed, in their order. */
} printf_plan;

printf_plan plan_printf(context *run, printf_call call);

/* The name of the library's function that makes an argument of rq_print from this type. */
const char *print_wrapper(printed_type type);

#endif
