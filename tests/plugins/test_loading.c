/* How the core finds, accepts and refuses plugins, as a user's program sees it. */
#include "common.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static outcome run_probe(const char *plugin_path, const char *backend)
{
    return run(text("RUNQ_PLUGIN_PATH=%s", plugin_path), text("RUNQ_BACKEND=%s", backend), probe_path());
}

static void assert_ran_on(outcome result, const char *backend)
{
    assert_succeeds(result);
    assert_string_equal(result.out, text("%s: 4000 from host code\n", backend));
}

/* An error that the program reported, and no crash. */
static void assert_error(outcome result, const char *part)
{
    assert_contains(result.err, part);
    assert_int_equal(result.status, 1);
    assert_string_equal(result.out, "");
}

/* Asked for by name, the plugin fails with its path and the reason. Otherwise the plugins beside it work. */
static void assert_refused(const char *folder, const char *name, const char *reason)
{
    const outcome named = run_probe(folder, name);
    assert_error(named, plugin_file(folder, name));
    assert_error(named, reason);

    const char *both = text("%s:%s", folder, plant(scratch_folder(), "fastest"));
    assert_ran_on(run_probe(both, "host"), "host");
    assert_ran_on(run_probe(both, "auto"), "fastest");
}

static void assert_planted_is_refused(const char *name, const char *reason)
{
    assert_refused(plant(scratch_folder(), name), name, reason);
}

/* ---- Files that are no plugin ---- */

static void a_file_that_is_no_library_is_refused(void **state)
{
    (void)state;
    const char *folder = scratch_folder();
    write_file(plugin_file(folder, "script"), text("#!/bin/sh\n%0200d\n", 0));
    assert_refused(folder, "script", "not a shared library");
    write_file(plugin_file(folder, "empty"), "");
    assert_refused(folder, "empty", "not a shared library");
}

static void a_library_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    size_t size;
    const char *whole = read_file(plugin_file(plugin_folder("example"), "example"), &size);
    const size_t lengths[] = {100, 1000, 4096, 8192, 10000};
    for (size_t k = 0; k < sizeof lengths / sizeof *lengths; k++) {
        const char *folder = scratch_folder();
        assert_true(lengths[k] < size);
        write_bytes(plugin_file(folder, "example"), whole, lengths[k]);
        assert_refused(folder, "example", "cut short");
    }
}

static void a_library_with_no_factory_is_refused(void **state)
{
    (void)state;
    assert_refused(plugin_folder("nofactory"), "nofactory", "rq_plugin_create");
}

static void an_unresolved_symbol_is_refused_by_name(void **state)
{
    (void)state;
    assert_refused(plugin_folder("unresolved"), "unresolved", "vendor_count_devices");
}

/* ---- Tables ---- */

static void a_factory_that_gives_no_table_is_refused(void **state)
{
    (void)state;
    assert_planted_is_refused("notable", "NULL");
}

static void another_abi_version_is_refused(void **state)
{
    (void)state;
    assert_planted_is_refused("otherabi", "977");
}

static void an_empty_required_entry_is_refused_by_name(void **state)
{
    (void)state;
    assert_planted_is_refused("noallocate", "IRunnerRuntime lacks the required entry `allocate`");
    assert_planted_is_refused("nostream", "IRunnerRuntime lacks the required entry `stream`");
    assert_planted_is_refused("nobarrier", "IRunQueueStream lacks the required entry `barrier`");
    assert_planted_is_refused("noquery", "IRunQueueEvent lacks the required entry `query`");
    assert_planted_is_refused("norelease", "IReduceMemory lacks the required entry `release`");
    assert_planted_is_refused("tooshort", "IRunnerRuntime lacks the required entry `create_stream`");
}

static void shorter_and_longer_tables_work(void **state)
{
    (void)state;
    assert_ran_on(run_probe(plant(scratch_folder(), "shorter"), "shorter"), "shorter");
    assert_ran_on(run_probe(plant(scratch_folder(), "longer"), "longer"), "longer");
}

/* ---- The search ---- */

static void the_same_plugin_twice_works(void **state)
{
    (void)state;
    const char *folder = plant(scratch_folder(), "fastest"), *copy = plant(scratch_folder(), "fastest");
    const char *twice = text("%s:%s:%s:%s", folder, folder, copy, library_path("runq"));
    assert_ran_on(run_probe(twice, "fastest"), "fastest");
    assert_ran_on(run_probe(twice, "auto"), "fastest");
    assert_ran_on(run_probe(twice, "host,host"), "host");
}

static void the_first_folder_with_the_name_decides(void **state)
{
    (void)state;
    const char *broken = scratch_folder(), *sound = plugin_folder("example");
    write_file(plugin_file(broken, "example"), "");
    assert_ran_on(run_probe(text("%s:%s", sound, broken), "example"), "example");
    assert_error(run_probe(text("%s:%s", broken, sound), "example"), plugin_file(broken, "example"));
}

static void a_moved_installation_finds_its_plugins(void **state)
{
    (void)state;
    const char *folder = text("%s/moved here", scratch_folder());
    assert_succeeds(run("mkdir", "-p", text("%s/runq", folder)));
    assert_succeeds(run("find", library_path(""), "-maxdepth", "1", "-name", "librunq.so*", "-exec", "cp", "-P", "{}",
                        folder, ";"));
    plant(text("%s/runq", folder), "moved");
    const char *libraries = text("LD_LIBRARY_PATH=%s", folder);
    assert_ran_on(run(libraries, "RUNQ_PLUGIN_PATH=", "RUNQ_BACKEND=moved", probe_path()), "moved");
    assert_error(run(libraries, "RUNQ_PLUGIN_PATH=", "RUNQ_BACKEND=host", probe_path()), "host");
}

static void the_working_directory_is_never_searched(void **state)
{
    (void)state;
    const char *here = plant(scratch_folder(), "nearby"), *sound = plugin_folder("example");
    const char *paths[] = {"", ":", text(":%s", sound), text("%s:", sound), text("/nowhere::%s", sound)};
    for (size_t k = 0; k < sizeof paths / sizeof *paths; k++) {
        const char *path = text("RUNQ_PLUGIN_PATH=%s", paths[k]);
        assert_error(run("-C", here, path, "RUNQ_BACKEND=nearby", probe_path()), "nearby");
        if (strstr(path, sound)) {
            assert_ran_on(run("-C", here, path, "RUNQ_BACKEND=example", probe_path()), "example");
        }
    }
}

static void a_name_with_a_slash_is_refused(void **state)
{
    (void)state;
    const char *folder = scratch_folder(), *inner = text("%s/librunq_inner", folder);
    assert_int_equal(mkdir(inner, 0700), 0);
    plant(inner, "hidden");
    assert_error(run_probe(folder, "inner/librunq_hidden"), "inner/librunq_hidden");
    assert_error(run_probe(folder, "../host"), "../host");
}

/* Gives a file some group other than this process's own. */
static bool change_group(const char *path)
{
    gid_t groups[64] = {getgid() + 1}; /* Any will do for root. */
    const int count = 1 + getgroups(63, groups + 1);
    for (int k = 0; k < count; k++) {
        if (groups[k] != getgid() && chown(path, (uid_t)-1, groups[k]) == 0) {
            return true;
        }
    }
    return false;
}

/* The C library treats set-gid as it does set-uid, and any user with a second group can make such a program. */
static void a_set_id_program_ignores_paths_in_the_environment(void **state)
{
    (void)state;
    const char *folder = plant(scratch_folder(), "fastest"), *program = text("%s/probe", folder);
    copy_file(probe_path(), program);
    write_file(text("%s/runq.conf", folder), text("plugin_path = %s\n", folder));
    const char *settings[] = {text("RUNQ_PLUGIN_PATH=%s", folder), text("RUNQ_CONFIG=%s/runq.conf", folder)};
    for (size_t k = 0; k < 2; k++) {
        assert_ran_on(run(settings[k], "RUNQ_BACKEND=fastest", program), "fastest");
    }

    if (!change_group(program) || chmod(program, S_ISGID | 0750) != 0 || run(program, "--is-set-id").status != 0) {
        skip_because("this user cannot make a set-id program here");
    }
    for (size_t k = 0; k < 2; k++) {
        assert_error(run(settings[k], "RUNQ_BACKEND=fastest", program), "fastest");
        assert_ran_on(run(settings[k], "RUNQ_BACKEND=host", program), "host");
    }
}

/* ---- Choosing ---- */

static void auto_passes_over_a_missing_driver(void **state)
{
    (void)state;
    const char *folder = plant(plant(scratch_folder(), "missingdriver"), "fastest");
    assert_ran_on(run_probe(folder, "auto"), "fastest");
    assert_ran_on(run_probe(folder, "missingdriver,host"), "host");
    assert_error(run_probe(folder, "missingdriver"), "the driver is not installed");
}

static void auto_stops_at_a_broken_driver(void **state)
{
    (void)state;
    const char *folder = plant(plant(scratch_folder(), "brokendriver"), "fastest");
    assert_error(run_probe(folder, "auto"), "brokendriver: the driver does not match its kernel module");
    assert_ran_on(run_probe(folder, "host"), "host");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_no_library_is_refused),
        cmocka_unit_test(a_library_that_is_cut_short_is_refused),
        cmocka_unit_test(a_library_with_no_factory_is_refused),
        cmocka_unit_test(an_unresolved_symbol_is_refused_by_name),
        cmocka_unit_test(a_factory_that_gives_no_table_is_refused),
        cmocka_unit_test(another_abi_version_is_refused),
        cmocka_unit_test(an_empty_required_entry_is_refused_by_name),
        cmocka_unit_test(shorter_and_longer_tables_work),
        cmocka_unit_test(the_same_plugin_twice_works),
        cmocka_unit_test(the_first_folder_with_the_name_decides),
        cmocka_unit_test(a_moved_installation_finds_its_plugins),
        cmocka_unit_test(the_working_directory_is_never_searched),
        cmocka_unit_test(a_name_with_a_slash_is_refused),
        cmocka_unit_test(a_set_id_program_ignores_paths_in_the_environment),
        cmocka_unit_test(auto_passes_over_a_missing_driver),
        cmocka_unit_test(auto_stops_at_a_broken_driver),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
