/* Writes what the front end believes of a type as C that a compiler checks. */
#ifndef RUNQ_TESTS_FRONTEND_ASSERTIONS_H
#define RUNQ_TESTS_FRONTEND_ASSERTIONS_H

#include "unit.h"

typedef struct asserter {
    text out;
    const char *subject; /* What a failed assertion says, as a string literal. */
    size_t assertion_count, name_count, bit_field_count;
    LIST(const record *) records; /* Those whose members have had their turn. */
    bool will_run;                /* So the places of bit-fields can be checked too. */
} asserter;

/* The function that the checks of bit-fields call. It counts those that fail in `rq_misplaced`. */
extern const char bit_field_checker[];

/* Adds a _Static_assert. */
__attribute__((format(printf, 2, 3))) void assert_that(asserter *writer, const char *pattern, ...);

/* Adds the assertions that `operand`, an expression or a type's name, has a type. An rvalue's qualifiers mean nothing.
 */
void assert_type(asserter *writer, const char *operand, const type *of, bool with_qualifiers);

/* Adds the assertion that an integer has a value, if the compiler takes it for a constant too. */
void assert_value(asserter *writer, const char *operand, wide bits);

#endif
