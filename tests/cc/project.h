/* A user's folder, in which the tests call runq-cc and the C compiler. */
#ifndef RUNQ_TESTS_CC_PROJECT_H
#define RUNQ_TESTS_CC_PROJECT_H

#include "support.h"

/* The first line of a kernel file. */
#define INCLUDE_KERNEL_H "#include <runq/kernel.h>\n"

/* A kernel whose result, over 10 iterations with a factor of 3, is 135. */
#define SUM_KERNEL \
    "RQ_KERNEL void sum(rq_index i, double factor, rq_sum_f64 *total) { rq_combine(total, factor * i); }\n"

/* A program that includes k.rq.h and prints that result. It is both C99 and C++. */
extern const char sum_program[];

/* A cmocka set-up: makes an empty folder the working one, and has programs use the host. */
int enter_new_folder(void **state);

/* A test that starts in such a folder. */
#define test_in_new_folder(test) cmocka_unit_test_setup(test, enter_new_folder)

/* The same, with SUM_KERNEL in k.rq.c. */
int enter_sum_folder(void **state);
#define test_with_sum(test) cmocka_unit_test_setup(test, enter_sum_folder)

/* Runs runq-cc. */
#define runq_cc(...) run(program_path("runq-cc"), __VA_ARGS__)

/* The same, quickly: for the host alone, and not optimised. */
#define quick_runq_cc(...) runq_cc("--target=none", "-O0", __VA_ARGS__)

/* Builds ./program with a compiler, its flags and inputs, against this build's librunq. */
#define link_program(...) link_words((const char *const[]){__VA_ARGS__, NULL})
void link_words(const char *const *words);

/* Builds sum_program with k.o, runs it, and fails unless it prints `expected`. */
void assert_sum_is(const char *expected);

/* Copies k.o and k.rq.h from release 0.1's stored outputs, as if it had built k.rq.c here. */
void leave_earlier_outputs(void);

/* Writes a shell script that can be run. */
void write_script(const char *path, const char *command);

/* Fails unless runq-cc or another tool failed, and said this. */
void assert_fails_with(outcome result, const char *message);

#endif
