/* A program that uses a GPU through the core, beside code of its own that calls the CUDA driver. */
#ifndef RUNQ_TESTS_GPU_PROGRAM_H
#define RUNQ_TESTS_GPU_PROGRAM_H

#include "harness.h"

extern rq_runner *runner;
extern rq_queue *queue, *other;

/* Opens the platform's first device and both queues, or skips the test. */
void start_program(void);
void end_program(void);

/* Runs tests on the fake driver, on an NVIDIA GPU if there is one, or on both. A list may be NULL. */
int run_programs(const child_test *everywhere, const child_test *on_fake, const child_test *on_gpu);

/* Zeroed memory, from rq_alloc. */
void *zeros(rq_memory_kind kind, size_t bytes);

/* Keep `other` busy, and let it go. A wait for it in between never ends on a GPU, and the fake driver counts it. */
void hold_other_queue(void);
void release_other_queue(void);

/* Fails unless a number that kernels made is as expected. The fake driver's kernels make nothing. */
#define assert_computed(number, expected) assert_int_equal(number, fake ? 0 : (expected))

/* The program's own streams and graphs. It captures in the default mode, and a spoilt capture fails the test. */
void *create_own_stream(void);
void destroy_own_stream(void *stream);
void begin_capture(void *stream);
void *end_capture(void *stream);
void replay_capture(void *graph, void *stream);
void wait_for_own_stream(void *stream);
void destroy_capture(void *graph);

#endif
