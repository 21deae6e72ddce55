/* The objects that release 0.1's runq-cc made link, run and compile for new devices today. */
#include "support.h"

#include <blocks.rq.h>
#include <loops.rq.h>
#include <strict.rq.h>

#include <module_format.h>
#include <runq/backend.h>
#include <string.h>

/*
 * Item n is 2n + 1, negated if n is odd, for n below 999. Then 1000 threads contend; the numbers below 200 are mirrored
 * in two blocks; and 98 ones are added to 1e100 and its negative.
 */
static const char results[] = "sum 999, product 1024, least -1995, peak 1997 at 998, from -1995 to 1997, 499 odd\n"
                              "atomics 2000 999 1 2 9 500 -999\n"
                              "mirrored 99 100, folds 14950 100 199\n"
                              "passed on 1 1\n"
                              "exact 98, lowest 3 at 7, unfused 0\n";

static void assert_prints(const char *program, const char *backend, const char *jit, const char *expected)
{
    const outcome result = run(text("RUNQ_BACKEND=%s", backend), text("RUNQ_JIT=%s", jit),
                               text("RUNQ_CACHE_DIR=%s", scratch_folder()), build_path(text("tests/bin/%s", program)));
    assert_succeeds(result);
    assert_string_equal(result.out, expected);
}

static void their_host_code_runs(void **state)
{
    (void)state;
    assert_prints("stored_program", "host", "off", results);
    assert_prints("stored_program", "check", "off", results);
}

static void check_watches_their_source(void **state)
{
    (void)state;
    const outcome result =
        run("RUNQ_BACKEND=check", text("RUNQ_CACHE_DIR=%s", scratch_folder()), build_path("tests/bin/stored_program"));
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, results);
}

static void their_source_builds_to_the_same_results(void **state)
{
    (void)state;
    assert_prints("rebuilt_program", "host", "off", results);
    assert_prints("rebuilt_program", "check", "off", results);
}

static void their_fortran_launchers_run(void **state)
{
    (void)state;
    if (!file_exists(build_path("tests/bin/stored_fortran"))) {
        skip_because("there is no Fortran compiler");
    }
    assert_prints("stored_fortran", "host", "off", "lowest 3 at 7, unfused T\n");
}

/* Where the stored images fit the GPU, they must do with no compiler. */
static void they_run_on_a_gpu(void **state)
{
    rq_runner *runner = NULL;
    if (rq_runner_create(*state, &runner) != RQ_OK) {
        skip_because(rq_last_error());
    }
    const char *target = rq_runner_device(runner)->target;
    if (strcmp(target, "sm_90") == 0 || strncmp(target, "gfx942", strlen("gfx942")) == 0) {
        assert_prints("stored_program", *state, "off", results);
    }
    assert_prints("stored_program", *state, "force", results);
    rq_runner_destroy(runner);
}

/* OpenCL has no cooperative launch, so the program ends there, and the kernel that follows it is launched from here. */
static void they_run_on_opencl(void **state)
{
    (void)state;
    rq_runner *runner = NULL;
    if (rq_runner_create("opencl", &runner) != RQ_OK) {
        skip_because(rq_last_error());
    }
    const outcome result = run("RUNQ_BACKEND=opencl", build_path("tests/bin/stored_program"));
    assert_string_equal(result.out, text("%.*s", (int)(strstr(results, "passed on") - results), results));
    assert_contains(result.err, "cooperative");

    rq_queue *queue = NULL;
    rq_exact exact;
    rq_loc_i32 lowest;
    double unfused;
    assert_ok(rq_queue_create(runner, RQ_PRIORITY_DEFAULT, &queue));
    assert_ok(strict_residue_launch(queue, rq_range1(100), 1 + 0x1p-30, -(1 + 0x1p-29), &exact, &lowest, &unfused));
    assert_string_equal(text("exact %g, lowest %d at %d, unfused %g\n", rq_exact_value(&exact), lowest.value,
                             (int)lowest.index, unfused),
                        strstr(results, "exact"));
    rq_queue_destroy(queue);
    rq_runner_destroy(runner);
}

static void compile_stored(const IRunnerRuntime *runtime, const char *target, const rq_module *module)
{
    module_contents contents;
    rq_error error;
    assert_int_equal(module_read(module->data, module->size, &contents, &error), RQ_OK);
    const rq_compile_request request = {contents.name, contents.source, contents.source_version, contents.compile_flags,
                                        target};
    rq_compile_result result = {0};
    if (runtime->compile(&request, &result, &error) != RQ_OK) {
        fail_msg("%s for %s: %s\n%s", contents.name, target, error.message, result.log ? result.log : "");
    }
    assert_memory_equal(result.data, "\177ELF", 4);
    free(result.data);
    free(result.log);
    module_contents_free(&contents);
}

/* The objects have no image for these targets. */
static void their_source_compiles_for_another_gpu(void **state)
{
    const rq_backend *backend = NULL;
    rq_text targets;
    rq_error error;
    if (rq_backend_find(*state, &backend) != RQ_OK) {
        skip_because(rq_last_error());
    }
    if (backend->runtime->targets(&targets, &error) != RQ_OK) {
        skip_because(error.message);
    }
    const char *target = strcmp(*state, "cuda") == 0 ? "sm_80" : "gfx90a";
    compile_stored(backend->runtime, target, draw_kernel.module);
    compile_stored(backend->runtime, target, mirror_kernel.module);
    compile_stored(backend->runtime, target, strict_residue_kernel.module);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_host_code_runs),
        cmocka_unit_test(check_watches_their_source),
        cmocka_unit_test(their_source_builds_to_the_same_results),
        cmocka_unit_test(their_fortran_launchers_run),
        {"they_run_on_cuda", they_run_on_a_gpu, NULL, NULL, "cuda"},
        {"they_run_on_hip", they_run_on_a_gpu, NULL, NULL, "hip"},
        cmocka_unit_test(they_run_on_opencl),
        {"their_source_compiles_with_nvrtc", their_source_compiles_for_another_gpu, NULL, NULL, "cuda"},
        {"their_source_compiles_with_hiprtc", their_source_compiles_for_another_gpu, NULL, NULL, "hip"},
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
