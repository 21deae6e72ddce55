/* What a test and the injector, which is preloaded into the program under test, tell each other through a file. */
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
    atomic_int calls;  /* Of that kind. */
    char function[32]; /* The one that failed, or empty if the program never came so far. */
    int blocks, files; /* Still allocated and open at exit. */
} injection;

/* For the program: while paused, no call is numbered or failed. */
__attribute__((visibility("default"))) void injector_pause(bool paused);

#endif
