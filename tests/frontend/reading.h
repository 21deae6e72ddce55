/* What the front end makes of a text. Each result is from malloc, and is the error's message if the text is refused. */
#ifndef RUNQ_TESTS_FRONTEND_READING_H
#define RUNQ_TESTS_FRONTEND_READING_H

#include <stdbool.h>

/*
 * The effects of the last kernel in a preprocessed file, as "x:rW y:RWA prints". After a pointer's name, r and w read
 * and write the own item, R and W any, and A is atomic. Pointers that are not touched are left out.
 */
char *effects_in_file(const char *file);

/* What else a planner knows of it, as "x:8*i+[-8,16) heavy": each span of reads, and "heavy" or "rounds-alike". */
char *traits_in_file(const char *file);

/* The kernels in a module's source, as describe_signatures() has them. */
char *signatures_in_module(const char *source);

/* A module's source, read and printed again. */
char *reprint_module(const char *source, bool *succeeded);

#endif
