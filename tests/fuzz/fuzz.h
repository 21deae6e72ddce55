/* What the libFuzzer targets share. */
#ifndef RUNQ_TESTS_FUZZ_H
#define RUNQ_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines this, and libFuzzer calls it with one input after another. */
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size);

/* Unless a condition holds, ends the run, upon which libFuzzer saves the input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* A copy from malloc with nothing after it, so that reading one byte too many is caught. */
void *exact_copy(const void *bytes, size_t size);

/* The path of a file in memory that holds these bytes until the next call. */
const char *file_holding(const void *bytes, size_t size);

#endif
