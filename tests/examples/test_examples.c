/* Runs the examples as a user would. Each checks its own answer. */
#include "support.h"

#include <runq/runq.h>
#include <string.h>
#include <strings.h>

/* Skips a GPU that is not there, unless RUNQ_BACKEND asks for it. */
static void require_gpu(const char *backend)
{
    rq_runner *runner = NULL;
    const char *asked = getenv("RUNQ_BACKEND");
    if (rq_runner_create(backend, &runner) == RQ_OK) {
        rq_runner_destroy(runner);
    } else if (rq_last_status() != RQ_ERROR_UNAVAILABLE &&
               file_exists(library_path(text("runq/librunq_%s.so", backend)))) {
        fail_msg("%s", rq_last_error());
    } else if (asked && strncasecmp(asked, backend, strlen(backend)) == 0) {
        fail_msg("RUNQ_BACKEND asks for %s", rq_last_error());
    } else {
        skip_because(rq_last_error());
    }
}

static void assert_prints(const char *backend, const char *example, const char *line)
{
    const outcome result = run(text("RUNQ_BACKEND=%s", backend), program_path(example));
    assert_succeeds(result);
    assert_string_equal(result.out, text("%s: %s\n", backend, line));
}

static const char *particles_checksum(const char *backend, const char *isa)
{
    const outcome result =
        run(text("RUNQ_BACKEND=%s", backend), text("RUNQ_ISA=%s", isa), program_path("particles"), "3000");
    assert_succeeds(result);
    assert_contains(result.out, text("%s: energy is conserved: ok\nchecksum ", backend));
    return strstr(result.out, "checksum ");
}

static void assert_examples_are_right(const char *backend)
{
    assert_string_equal(particles_checksum(backend, "auto"), particles_checksum("host", "baseline"));
    assert_prints(backend, "hello", "4e+06");
    assert_prints(backend, "histogram", "1000003 bytes in 256 bins: ok");
    assert_prints(backend, "matmul", "200 x 150 times 150 x 300: ok");
    assert_prints(backend, "heat", "5 snapshots of a 256 x 256 plate: ok");
}

/* tests/cg has the CPU backends. */
static void assert_cg_gives_the_known_value(const char *backend)
{
    const outcome result =
        run(text("RUNQ_BACKEND=%s", backend), program_path("runq-cg"), "--size=64", "--iterations=50");
    assert_succeeds(result);
    assert_contains(result.out, "r.r = 10582.4076");
}

static void examples_are_right_on_host(void **state)
{
    (void)state;
    assert_examples_are_right("host");
}

static void examples_are_right_on_check(void **state)
{
    (void)state;
    assert_examples_are_right("check");
}

static void examples_are_right_on_cuda(void **state)
{
    (void)state;
    require_gpu("cuda");
    assert_examples_are_right("cuda");
    assert_cg_gives_the_known_value("cuda");
}

static void examples_are_right_on_hip(void **state)
{
    (void)state;
    require_gpu("hip");
    assert_examples_are_right("hip");
    assert_cg_gives_the_known_value("hip");
}

static void runq_and_cublas_share_memory_and_streams(void **state)
{
    (void)state;
    require_gpu("cuda");
    if (!file_exists(program_path("interop"))) {
        skip_because("the interop example needs cuBLAS to build");
    }
    const outcome result = run(program_path("interop"));
    assert_succeeds(result);
    assert_contains(result.out, "cuBLAS after runq: ok");
}

static void examples_name_a_misspelt_backend(void **state)
{
    (void)state;
    const char *const examples[] = {"hello", "histogram", "matmul", "heat", "particles"};
    for (size_t k = 0; k < sizeof examples / sizeof *examples; k++) {
        const outcome result = run("RUNQ_BACKEND=hots", program_path(examples[k]));
        assert_int_equal(result.status, 1);
        assert_contains(result.err, "hots");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(examples_are_right_on_host),
        cmocka_unit_test(examples_are_right_on_check),
        cmocka_unit_test(examples_are_right_on_cuda),
        cmocka_unit_test(examples_are_right_on_hip),
        cmocka_unit_test(runq_and_cublas_share_memory_and_streams),
        cmocka_unit_test(examples_name_a_misspelt_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
