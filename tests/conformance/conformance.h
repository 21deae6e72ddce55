/*
 * What a conformance test has to work with.
 *
 * A file defines AREA as one of the names in driver/catalog.c, includes this header, and writes its tests with TEST.
 * A failed assertion ends the worker process, so assertions work on any thread and nothing needs cleaning up.
 *
 * A test must hold on every correct backend. Commands may run inside their call or as late as the rules allow, the
 * host may not touch device memory, and kernels may not touch ordinary memory.
 */
#ifndef RUNQ_CONFORMANCE_H
#define RUNQ_CONFORMANCE_H

#include "support.h"

#include <runq/runq.h>

/* ---- Declaring tests ---- */

/* What sets a test apart from the usual. */
enum {
    TEST_LARGE = 1 << 0,       /* --quick skips it. */
    TEST_OWN_PROCESS = 1 << 1, /* Its process has not used runq, has no `runner`, and must exit in silence. */
    TEST_FAULTS = 1 << 2 /* It makes a kernel fault. --quick skips it, and no test runs after it in its process. */
};

typedef struct test_case {
    const char *area, *name, *file;
    int line;
    unsigned flags;
    void (*body)(void);
} test_case;

/* Adds a test to the catalog. TEST calls it before main starts. */
void register_test(const test_case *test);

/* Defines a test, whose body follows. Its name states the behaviour. */
#define TEST(name) TEST_WITH(0, name)
#define TEST_WITH(flags, name)                                                        \
    static void name(void);                                                           \
    __attribute__((constructor)) static void register_##name(void)                    \
    {                                                                                 \
        static const test_case test = {AREA, #name, __FILE__, __LINE__, flags, name}; \
        register_test(&test);                                                         \
    }                                                                                 \
    static void name(void)

/* ---- The backend under test ---- */

extern const char *backend;          /* For rq_runner_create. NULL leaves the choice to the settings. */
extern bool quick;                   /* --quick: keep sizes small. */
extern rq_runner *runner;            /* New for each test. */
extern rq_queue *queue;              /* Likewise. It must be free of faults when the test ends. */
extern const rq_device_info *device; /* The runner's. */

/* Whether kernels run on the program's own processor. */
bool device_is_a_cpu(void);

/* ---- Verdicts ---- */

/* Fails, with a message in printf's manner, unless the condition holds. */
#define expect(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
__attribute__((noreturn, format(printf, 3, 4))) void fail_at(const char *file, int line, const char *format, ...);

/* Fails unless the call returns `status`, and leaves it and a message as the last error. */
#define assert_fails(call, status) check_fails(call, status, #call, __FILE__, __LINE__)
#define assert_invalid(call) assert_fails(call, RQ_ERROR_INVALID_ARGUMENT)
void check_fails(rq_status got, rq_status wanted, const char *call, const char *file, int line);

/* Whether two numbers have the same bits, or are both NaN. */
bool same_number(double a, double b);

/* Fails unless they do. */
#define assert_same(got, wanted) check_same(got, wanted, #got, __FILE__, __LINE__)
void check_same(double got, double wanted, const char *expression, const char *file, int line);

/* ---- Things that last until the test ends ---- */

/* Zeroed arrays. Those on the device are ready for any queue. */
#define host_array(type, count) ((type *)zeroed(RQ_MEMORY_ORDINARY, (size_t)(count) * sizeof(type)))
#define device_array(type, count) ((type *)zeroed(RQ_MEMORY_DEVICE, (size_t)(count) * sizeof(type)))
#define pinned_array(type, count) ((type *)zeroed(RQ_MEMORY_PINNED, (size_t)(count) * sizeof(type)))
void *zeroed(rq_memory_kind kind, size_t bytes);

/* A copy of an array in device memory, or in ordinary memory. Both wait for `queue`. */
#define upload(array, count) copy_to(RQ_MEMORY_DEVICE, array, (size_t)(count) * sizeof *(array))
#define download(array, count) copy_to(RQ_MEMORY_ORDINARY, array, (size_t)(count) * sizeof *(array))
void *copy_to(rq_memory_kind kind, const void *from, size_t bytes);

rq_queue *new_queue(void);
rq_event *new_event(void);

/* Ends the queue's recording, which must succeed. */
rq_graph *end_graph(rq_queue *recording);

/* ---- Tools ---- */

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The next number of a sequence that any seed starts. */
uint64_t next_random(uint64_t *state);

/* The next number from 0 to limit - 1. */
rq_index random_below(uint64_t *state, rq_index limit);

/* Runs work(0) to work(count - 1) at once, each on a thread of its own, and waits for them. */
void run_on_threads(int count, void (*work)(int thread));

/* Whether a sanitizer has replaced malloc, so that the process's size says little. */
bool under_sanitizer(void);

/* The bytes of this process's address space, or those of them that are in RAM. */
size_t process_size(bool resident);

/* Collects what the process writes to a descriptor between the two calls. */
void begin_capture(int descriptor);
const char *end_capture(void);

#endif
