/*
 * The part of the C library whose bodies travel in a module. The front end reads this file, preprocessed, as a scope
 * around the user's, and prints the functions that a kernel reaches under prefixed names.
 *
 * So these files include no system header, and use the names of the source dialect (docs/plugins.md) undeclared. They
 * have no writable statics, no long double and no recursion. Their own helpers start with rq_.
 */
#ifndef RUNQ_LIBRARY_PORTABLE_H
#define RUNQ_LIBRARY_PORTABLE_H

#include "bits.h"
#include "complex.h"
#include "language.h"
#include "numbers.h"
#include "printing.h"
#include "string.h"

#endif
