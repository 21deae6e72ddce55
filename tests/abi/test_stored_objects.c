/* The objects that each release's runq-cc made link, run and compile for new devices today. */
#include "support.h"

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

/*
 * A hundred slopes of 3; the even and the odd numbers below 100, and five bits; two blocks that scan the eight numbers
 * from 0 and from 1, falling.
 */
static const char results_0_2[] = "slopes 300+600i, squares 900, cubes 2700\n"
                                  "tally 2450 2500 31, scanned 64063, e + sin 1 = 3.55975281326694\n"
                                  "stopped\n";

static void assert_prints(const char *program, const char *backend, const char *jit, const char *expected)
{
    const outcome result = run(text("RUNQ_BACKEND=%s", backend), text("RUNQ_JIT=%s", jit),
                               text("RUNQ_PLUGIN_PATH=%s", build_path("tests/abi")),
                               text("RUNQ_CACHE_DIR=%s", scratch_folder()), build_path(text("tests/bin/%s", program)));
    assert_succeeds(result);
    assert_string_equal(result.out, expected);
}

static void their_host_code_runs(void **state)
{
    (void)state;
    assert_prints("stored_program", "host", "off", results);
    assert_prints("stored_program", "check", "off", results);
    assert_prints("stored_program_0_2", "host", "off", results_0_2);
    assert_prints("stored_program_0_2", "kept", "off", results_0_2);
}

static void check_watches_their_source(void **state)
{
    (void)state;
    const outcome result =
        run("RUNQ_BACKEND=check", text("RUNQ_CACHE_DIR=%s", scratch_folder()), build_path("tests/bin/stored_program"));
    assert_string_equal(result.err, "");
    assert_string_equal(result.out, results);
    assert_prints("stored_program_0_2", "check", "on", results_0_2);
}

static void their_source_builds_to_the_same_results(void **state)
{
    (void)state;
    assert_prints("rebuilt_program", "host", "off", results);
    assert_prints("rebuilt_program", "check", "off", results);
    assert_prints("rebuilt_program_0_2", "host", "off", results_0_2);
    assert_prints("rebuilt_program_0_2", "kept", "off", results_0_2);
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
        assert_prints("stored_program_0_2", *state, "off", results_0_2);
    }
    assert_prints("stored_program", *state, "force", results);
    assert_prints("stored_program_0_2", *state, "force", results_0_2);
    rq_runner_destroy(runner);
}

/* OpenCL has no cooperative launch, so 0.1's program ends there, and the kernel that follows is launched from here. */
static void they_run_on_opencl(void **state)
{
    (void)state;
    rq_runner *runner = NULL;
    if (rq_runner_create("opencl", &runner) != RQ_OK) {
        skip_because(rq_last_error());
    }
    assert_prints("stored_program_0_2", "opencl", "on", results_0_2);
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

static void compile_stored(const IRunnerRuntime *runtime, const char *target, const char *object)
{
    module_contents contents;
    rq_error error;
    size_t size = 0;
    const char *bytes = read_file(source_path(text("tests/abi/%s", object)), &size);
    const char *start = memmem(bytes, size, MODULE_MAGIC, MODULE_MAGIC_SIZE);
    assert_int_equal(module_read((const void *)start, (size_t)(bytes + size - start), &contents, &error), RQ_OK);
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
    static const char *const objects[] = {"release-0.1/built/loops.o", "release-0.1/built/blocks.o",
                                          "release-0.1/built/strict.o", "release-0.2/built/forms.o",
                                          "release-0.2/built/strict.o"};
    for (size_t k = 0; k < sizeof objects / sizeof *objects; k++) {
        compile_stored(backend->runtime, target, objects[k]);
    }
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
