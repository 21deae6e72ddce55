/*
 * Drives a GPU plugin through <runq/plugin.h>, with no core.
 *
 * A plugin starts its driver and finds its compiler once for the process, so each test runs in a child of its own.
 */
#ifndef RUNQ_TESTS_GPU_HARNESS_H
#define RUNQ_TESTS_GPU_HARNESS_H

#include "fake/fake.h"
#include "support.h"

#include <runq/plugin.h>

#include <string.h>

/* A plugin, and what it runs on. */
typedef struct platform {
    const char *name;
    const char *backend;
    int rocm;            /* The major version that the shim passes for, or 0. */
    bool uses_rocm_path; /* A real ROCm: the one that ROCM_PATH names, and otherwise the system's. */
} platform;

/* The platforms over the fake driver that this build has, then one with no name. */
extern const platform fake_platforms[];

/* Those over the vendors' own libraries. */
extern const platform real_platforms[];

/* The cuda plugin alone, if this build has it. */
extern const platform cuda_platform[];

extern const platform *under_test;
extern const IRunnerRuntime *runtime; /* Set by open_plugin. */
extern fake_driver *fake;             /* Set by open_fake_driver. */
extern rq_error error;                /* For every call. */

/* Whether the plugin under test is cuda, and not hip. */
bool is_cuda(void);

/* A test, and its entry in a list. */
typedef struct child_test {
    const char *name;
    void (*body)(void);
} child_test;

#define CHILD_TEST(body) \
    {                    \
#body, body      \
    }

/* Runs each test on each platform, and gives the program's exit status. Both lists end in an entry with no name. */
int run_in_children(const child_test *tests, const platform *platforms);

/* Runs a function in a child, and gives its exit status. A failed assertion there fails the test. */
int in_child(void (*body)(void));

/* Ends a test that cannot run here, and says why. */
__attribute__((noreturn)) void skip_child(const char *reason);

/* Opens the file as a plugin, or the platform's own. */
void open_plugin_at(const char *path);
void open_plugin(void);

/* The same for a real platform. Skips the test if this machine lacks it. */
void open_real_plugin(void);

/* Loads the fake driver, which plugins then take for libcuda.so.1, and points ROCM_PATH to the platform's shim. */
void open_fake_driver(void);

/* Whether the process has a file mapped whose path holds `name`. */
bool is_mapped(const char *name);

/* Fails unless a plugin's entry gives that status, and shows its message. */
#define assert_status(call, wanted) check_status(call, wanted, #call, __FILE__, __LINE__)
#define assert_works(call) assert_status(call, RQ_OK)
void check_status(rq_status got, rq_status wanted, const char *call, const char *file, int line);

/* ---- On the fake driver ---- */

/* Kernels of two arguments of 8 bytes. The first has a reducer of 8 bytes. */
extern const rq_kernel_info reducing_loop, plain_blocks;

/* Keeps what a plugin opens for the life of the process within a leak checker's sight. */
void keep_for_good(const void *object);

/* Each of these fails the test if it fails. */
rq_device *open_device(int32_t index);
rq_stream *create_stream(rq_device *device);
rq_device_kernel *find_kernel(rq_device *device, const rq_kernel_info *info);
void *allocate(rq_device *device, rq_memory_kind kind, size_t bytes);

/* An image that the platform's driver loads. */
rq_image loadable_image(void);

/* A planned launch of `count` iterations or blocks. */
rq_launch plan(rq_device_kernel *kernel, const rq_kernel_info *info, rq_index count, int32_t threads);

/* Gives a launch its reduce memory, as the core does. */
rq_status attach(rq_launch *launch, rq_reduce_memory *memory);

/* A copy of one row. */
rq_status copy(rq_stream *stream, void *to, const void *from, size_t bytes);

/* A host function that adds one to an int. */
void increment(void *counter);

#endif
