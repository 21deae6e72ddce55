/* What the core's tests share: the mock plugins, and a module that is put together by hand. */
#ifndef RUNQ_TESTS_CORE_FIXTURE_H
#define RUNQ_TESTS_CORE_FIXTURE_H

#include "mock.h"

#include <injector.h>
#include <module_format.h>
#include <runq/backend.h>
#include <string.h>
#include <support.h>

/* Fails unless a runq call fails with this status, and with `part` in its message. */
#define assert_refused(call, status, part)      \
    do {                                        \
        assert_int_equal(call, status);         \
        assert_contains(rq_last_error(), part); \
    } while (0)

#define assert_invalid(call, part) assert_refused(call, RQ_ERROR_INVALID_ARGUMENT, part)

/* Empties the environment of settings and launchers, and puts the mock plugins on the search path. */
int reset_environment(void **unused);

/* The state of the plugin "mock" or "bare". */
mock *mock_named(const char *name);

/* For injector_ask: while the count is positive, each of the C library's calls lowers it, and the last one fails. */
extern int calls_to_failure;
bool is_the_call_due(fault_kind kind, const char *function, const void *caller);

/* The kernels of the sample module. */
enum {
    KERNEL_COUNT, /* count(rq_index, rq_sum_i64 *total) */
    KERNEL_PLAIN, /* plain(rq_index, rq_index) */
    KERNEL_TILES, /* tiles(rq_block, char tag, RQ_LOCAL char *flags, RQ_LOCAL double *values) */
    KERNEL_MEET,  /* meet(rq_block), which has a grid barrier */
    KERNELS
};

/* The sample module's contents, with this source and only the host's image. There is room for four images. */
module_contents sample_contents(const char *source);

/* Makes a module as runq-cc would. It lasts for the process. */
rq_module *make_module(const module_contents *contents);

/* Launches `count` over n iterations. */
rq_status launch_count(rq_queue *queue, rq_module *module, rq_index n, int64_t *total);

/* A runner on `mock`, two of its queues, and a sample module that has an image for it. */
extern struct fixture {
    mock *mock;
    rq_runner *runner;
    rq_queue *queue, *other;
    rq_module *module;
} the;

/* Set `the` up, and take it down while checking that the plugin's objects and memory are all gone. */
int open_fixture(void **unused);
int close_fixture(void **unused);

#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, open_fixture, close_fixture)

/* Each file's tests. They return how many failed. */
int test_cache(void);
int test_failures(void);
int test_features(void);
int test_format(void);
int test_graphs(void);
int test_launches(void);
int test_memory(void);
int test_process(void);
int test_profile(void);
int test_sections(void);
int test_settings(void);
int test_variants(void);

/* What this program does when a test runs it again with these words, for what happens once in a process. */
int play_role(char **words);

/* Runs this program in such a role, after words of the form NAME=value. */
#define SELF build_path("tests/bin/test_core")

#endif
