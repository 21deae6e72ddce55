/* What was built or written for a release works with today's runq. */
#include "support.h"

#include <glob.h>
#include <string.h>

/* Twice the sum of the numbers below 1000, and twice the first of the last eight of them. */
#define RESULTS "total 999000, last 1984"

static const char *plugin_path(void)
{
    return text("RUNQ_PLUGIN_PATH=%s:%s", build_path("tests/abi"), build_path("tests/plugins/serial"));
}

static outcome run_old_program(const char *setting)
{
    const outcome result =
        run("-u", "RUNQ_BACKEND", plugin_path(), text("RUNQ_CACHE_DIR=%s", scratch_folder()), setting,
            build_path("tests/bin/frozen_program"), source_path("tests/abi/release-0.1/stored.module"));
    assert_succeeds(result);
    assert_string_equal(result.err, "");
    return result;
}

static void an_old_program_runs_its_host_code(void **state)
{
    (void)state;
    assert_contains(run_old_program("RUNQ_BACKEND=host").out, "host: " RESULTS);
    assert_contains(run_old_program("RUNQ_BACKEND=check").out, "check: " RESULTS);
}

static void an_old_module_compiles_for_a_new_backend(void **state)
{
    (void)state;
    assert_contains(run_old_program("RUNQ_BACKEND=serial").out, "serial: " RESULTS);
}

/* The stored module has a cubin for sm_90, and PTX for other GPUs. */
static void an_old_gpu_image_runs_with_no_compiler(void **state)
{
    (void)state;
    const outcome result = run("RUNQ_BACKEND=cuda", "RUNQ_JIT=off", build_path("tests/bin/frozen_program"),
                               source_path("tests/abi/release-0.1/stored.module"));
    if (strstr(result.err, "cuda: no d") || strstr(result.err, "no backend \"cuda\"")) {
        skip_because(result.err);
    }
    assert_succeeds(result);
    assert_contains(result.out, "cuda: " RESULTS);
}

static void an_old_plugin_runs_an_old_program(void **state)
{
    (void)state;
    assert_string_equal(run_old_program("RUNQ_BACKEND=frozen").out, "frozen: " RESULTS ", 1 s on Release 0.1\n");
    assert_contains(run_old_program("RUNQ_BACKEND=kept").out, "kept: " RESULTS);
}

static void an_old_plugin_runs_a_new_program(void **state)
{
    (void)state;
    const outcome result = run(plugin_path(), "RUNQ_BACKEND=frozen", build_path("tests/bin/plugins_probe"));
    assert_succeeds(result);
    assert_string_equal(result.out, "frozen: 4000 from host code\n");
}

static void an_old_settings_file_is_read_without_complaint(void **state)
{
    (void)state;
    const char *setting = text("RUNQ_CONFIG=%s", source_path("tests/abi/release-0.1/runq.conf"));
    assert_contains(run_old_program(setting).out, "check: " RESULTS);
    setting = text("RUNQ_CONFIG=%s", source_path("tests/abi/release-0.2/runq.conf"));
    assert_contains(run_old_program(setting).out, "check: " RESULTS);
}

/* The files are saved or spelled in different ways, and release 0.1 read these values from each of them. */
static void old_settings_files_give_the_values_that_they_gave(void **state)
{
    (void)state;
    static const char *const values[] = {"backend = check, cpu",
                                         "plugin_path = /opt/site/runq:/opt/more",
                                         "threads = 3",
                                         "isa = baseline",
                                         "jit = force",
                                         u8"cache_dir = /scratch/Zo\u00eb \U0001f600#1",
                                         "cache_size = 1610612736",
                                         "sync = on",
                                         "log = debug",
                                         "profile = off"};
    glob_t files;
    assert_int_equal(glob(source_path("tests/abi/release-0.1/settings/*.conf"), 0, NULL, &files), 0);
    assert_int_equal(files.gl_pathc, 16);
    for (size_t k = 0; k < files.gl_pathc; k++) {
        const char *file = files.gl_pathv[k];
        const outcome result = run("-i", text("RUNQ_CONFIG=%s", file), build_path("tests/bin/plugins_probe"));
        assert_succeeds(result);
        assert_string_equal(result.out, "check: 4000 from host code\n");
        for (size_t which = 0; which < sizeof values / sizeof *values; which++) {
            assert_contains(result.err, text("runq: %s, from %s:", values[which], file));
        }
    }
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_program_runs_its_host_code),
        cmocka_unit_test(an_old_module_compiles_for_a_new_backend),
        cmocka_unit_test(an_old_gpu_image_runs_with_no_compiler),
        cmocka_unit_test(an_old_plugin_runs_an_old_program),
        cmocka_unit_test(an_old_plugin_runs_a_new_program),
        cmocka_unit_test(an_old_settings_file_is_read_without_complaint),
        cmocka_unit_test(old_settings_files_give_the_values_that_they_gave),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
