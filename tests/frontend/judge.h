/* Turns a preprocessed file into a program that compiles, and exits with 0, only if the front end typed it right. */
#ifndef RUNQ_TESTS_FRONTEND_JUDGE_H
#define RUNQ_TESTS_FRONTEND_JUDGE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct judge_options {
    const char *stub_folder;
    bool is_for_gcc;     /* Which gives the values of bit-fields types of their own width. */
    const char *planted; /* An expression that is said to be a `short`, or NULL. */
} judge_options;

typedef struct judged_file {
    char *program; /* From malloc. The error's message if there are no assertions. */
    size_t assertions, expressions, records, bit_fields;
} judged_file;

judged_file write_judged_file(const char *preprocessed, judge_options options);

#endif
