/*
 * The injector makes calls of the C library fail. It is preloaded into a program under test, and told what to fail
 * through a file. Or a test links it and decides call by call, which works under the sanitizers too.
 */
#ifndef RUNQ_TESTS_FAULTS_INJECTOR_H
#define RUNQ_TESTS_FAULTS_INJECTOR_H

#include <stdatomic.h>
#include <stdbool.h>

/* The variable that names the file. */
#define INJECTION_VARIABLE "FAULT_INJECTION"

typedef enum fault_kind {
    FAULT_ALLOCATION, /* ENOMEM, inside the C library's own functions too. */
    FAULT_THREAD,     /* EAGAIN, for a thread or a process. */
    FAULT_FILE,       /* EIO, or ENOSPC for a stream that is written. */
    FAULT_KINDS
} fault_kind;

typedef struct injection {
    /* The test's order: of the calls of this kind, fail the one with this number, from 1. */
    fault_kind kind;
    int number;

    /* The injector's report. */
    atomic_int calls;       /* Of that kind. */
    char function[32];      /* The one that failed, or empty if the program never came so far. */
    int allocations, files; /* Still allocated and open at exit. */
} injection;

/* For the program: while paused, no call is numbered or failed. */
__attribute__((visibility("default"))) void injector_pause(bool paused);

/* Tells whether a call fails. `caller` is an address in the code that makes it. It must not allocate. */
typedef bool (*fault_chooser)(fault_kind kind, const char *function, const void *caller);

/* For a test that links the injector: has it ask about each of this thread's calls, or about none for NULL. */
void injector_ask(fault_chooser chooser);

/* For a chooser: whether its `caller` is in a library whose file's name starts so, such as "librunq.so". */
bool injector_is_called_by(const void *caller, const char *library);

#endif
