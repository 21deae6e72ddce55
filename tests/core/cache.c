#include "fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#define MISS "compiled 1, loaded m1:4 from a\n"
#define HIT "compiled 0, loaded m1:4 from a\n"

static const char *folder;

static int new_cache(void **unused)
{
    folder = text("%s/deep/cache", scratch_folder());
    return reset_environment(unused) | setenv("RUNQ_CACHE_DIR", folder, 1);
}

#define CACHE_TEST(name) cmocka_unit_test_setup_teardown(name, new_cache, reset_environment)

static const char *launch_in_child(const char *variable, const char *source)
{
    const outcome result = run(variable ? variable : "MOCK_NOTHING=", SELF, "compile", source);
    assert_succeeds(result);
    assert_string_equal(result.err, "");
    return result.out;
}

/* Counts the files that match, and gives the first. */
static size_t find_files(const char *pattern, const char **first)
{
    glob_t found = {0};
    const size_t count = glob(text("%s/%s", folder, pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (first) {
        *first = count ? text("%s", found.gl_pathv[0]) : "";
    }
    globfree(&found);
    return count;
}

static void assert_one_warning(outcome result, const char *cause)
{
    assert_succeeds(result);
    assert_contains(result.out, "compiled ");
    assert_contains(result.err, cause);
    assert_string_equal(strchr(result.err, '\n'), "\n");
}

static void whatever_changes_the_code_is_a_miss(void **unused)
{
    assert_string_equal(launch_in_child(NULL, "a"), MISS);
    assert_string_equal(launch_in_child(NULL, "a"), HIT);
    assert_contains(launch_in_child(NULL, "b"), "compiled 1, loaded m1:4 from b");
    assert_string_equal(launch_in_child("MOCK_STRICT=1", "a"), "compiled 1, loaded m1:5 from a\n");
    assert_string_equal(launch_in_child("MOCK_TARGET=m2", "a"), "compiled 1, loaded m2:4 from a\n");
    assert_string_equal(launch_in_child("MOCK_COMPILER=2", "a"), MISS);
    assert_string_equal(launch_in_child("RUNQ_BACKEND=mock:2", "a"), HIT);
}

static void moving_the_plugin_and_the_cache_is_a_hit(void **unused)
{
    assert_string_equal(launch_in_child(NULL, "a"), MISS);
    const char *moved = scratch_folder();
    assert_succeeds(run("cp", "-r", folder, getenv("RUNQ_PLUGIN_PATH"), moved));
    setenv("RUNQ_PLUGIN_PATH", text("%s/plugins", moved), 1);
    assert_string_equal(launch_in_child(text("RUNQ_CACHE_DIR=%s/cache", moved), "a"), HIT);
}

static void a_damaged_entry_is_rebuilt(void **unused)
{
    const char *entry = NULL;
    size_t size = 0;
    launch_in_child(NULL, "a");
    assert_int_equal(find_files("*", &entry), 1);
    char *bytes = (char *)read_file(entry, &size);
    const size_t places[] = {0, 12, 16, 30, size - 1};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        write_bytes(entry, bytes, places[k]);
        assert_string_equal(launch_in_child(NULL, "a"), MISS);
        bytes[places[k]] ^= 2;
        write_bytes(entry, bytes, size);
        assert_string_equal(launch_in_child(NULL, "a"), MISS);
        bytes[places[k]] ^= 2;
    }
    assert_string_equal(launch_in_child(NULL, "a"), HIT);
}

static void an_entry_under_anothers_name_is_not_run(void **unused)
{
    const char *of_a = NULL, *of_b = NULL;
    launch_in_child(NULL, "a");
    find_files("*", &of_a);
    assert_int_equal(unlink(of_a), 0);
    launch_in_child(NULL, "b");
    find_files("*", &of_b);
    assert_int_equal(rename(of_b, of_a), 0);
    assert_string_equal(launch_in_child(NULL, "a"), MISS);
}

static void sixty_four_processes_share_a_cold_cache(void **unused)
{
    const outcome result = run("sh", "-c", "for k in $(seq 64); do \"$0\" compile a | cat & done; wait", SELF);
    size_t finished = 0;
    for (const char *line = result.out; (line = strstr(line + 1, "loaded m1:4 from a\n"));) {
        finished++;
    }
    assert_int_equal(finished, 64);
    assert_string_equal(result.err, "");
    assert_int_equal(find_files("*", NULL), 1);
}

static void a_killed_writers_draft_stops_nobody_and_is_swept_later(void **unused)
{
    const char *entry = NULL;
    launch_in_child(NULL, "a");
    find_files("*", &entry);
    const char *draft = text("%s.draft-1-2", entry);
    assert_int_equal(rename(entry, draft), 0);
    assert_string_equal(launch_in_child(NULL, "a"), MISS);
    assert_true(file_exists(draft));
    assert_int_equal(utimensat(AT_FDCWD, draft, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    launch_in_child(NULL, "b");
    assert_false(file_exists(draft));
}

static void the_oldest_entries_go_at_the_limit_and_other_files_stay(void **unused)
{
    const char *oldest = NULL;
    setenv("RUNQ_CACHE_SIZE", "200", 1); /* Two entries. */
    launch_in_child(NULL, "b");
    find_files("*", &oldest);
    assert_int_equal(utimensat(AT_FDCWD, oldest, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    write_file(text("%s/notes.image", folder), "mine");
    launch_in_child(NULL, "a");
    launch_in_child(NULL, "c");
    assert_int_equal(find_files("*.image", NULL), 3);
    assert_false(file_exists(oldest));
    assert_string_equal(launch_in_child(NULL, "a"), HIT);
}

static void with_nowhere_to_write_kernels_run_after_one_warning(void **unused)
{
    assert_one_warning(run("-u", "HOME", "-u", "XDG_CACHE_HOME", "-u", "RUNQ_CACHE_DIR", SELF, "compile", "two"),
                       "no home folder");
    const char *file = text("%s/file", scratch_folder());
    write_file(file, "");
    assert_one_warning(run(text("RUNQ_CACHE_DIR=%s/cache", file), SELF, "compile", "two"), "Not a directory");
    assert_one_warning(run("MOCK_FILE_LIMIT=1", SELF, "compile", text("%0250d", 0)), "File too large");
    assert_int_equal(find_files("*", NULL), 0);
}

static void a_read_only_cache_is_still_read(void **unused)
{
    launch_in_child(NULL, "a");
    assert_int_equal(chmod(folder, 0500), 0);
    assert_string_equal(launch_in_child(NULL, "a"), HIT);
    if (geteuid() != 0) { /* Root writes anyway. */
        assert_one_warning(run(SELF, "compile", "two"), "Permission denied");
    }
    assert_int_equal(chmod(folder, 0700), 0);
}

static void a_cache_that_others_can_write_is_neither_read_nor_written(void **unused)
{
    launch_in_child(NULL, "a");
    assert_int_equal(chmod(folder, 0777), 0);
    assert_string_equal(run(SELF, "compile", "a").out, MISS);
    assert_one_warning(run(SELF, "compile", "two"), "other users can write");
    assert_int_equal(find_files("*", NULL), 1);
}

static void the_default_folder_follows_xdg_then_home(void **unused)
{
    folder = scratch_folder();
    unsetenv("RUNQ_CACHE_DIR");
    setenv("HOME", folder, 1);
    launch_in_child(text("XDG_CACHE_HOME=%s/xdg", folder), "a");
    launch_in_child("XDG_CACHE_HOME=", "a");
    assert_int_equal(find_files("xdg/runq/*.image", NULL), 1);
    assert_int_equal(find_files(".cache/runq/*.image", NULL), 1);
}

static void the_jit_setting_forbids_or_forces_the_compiler(void **unused)
{
    const outcome refused = run("RUNQ_JIT=off", SELF, "compile", "a");
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "needs mock:m1, and no embedded image fits (it has host:baseline)");
    assert_string_equal(launch_in_child("RUNQ_JIT=off", "embedded"), "compiled 0, loaded embedded\n");
    assert_contains(launch_in_child("RUNQ_JIT=force", "embedded"), "compiled 1, loaded m1:4 from source");
}

static void a_tool_finds_what_it_last_stored_under_a_key(void **unused)
{
    void *data = &data;
    size_t size = 0;
    assert_int_equal(rq_cache_find("one", &data, &size), RQ_OK);
    assert_null(data);
    assert_int_equal(rq_cache_store("one", "old", 3), RQ_OK);
    assert_int_equal(rq_cache_store("one", "a\0new", 5), RQ_OK);
    assert_int_equal(rq_cache_store("two", "other", 5), RQ_OK);
    assert_int_equal(rq_cache_find("one", &data, &size), RQ_OK);
    assert_int_equal(size, 5);
    assert_memory_equal(data, "a\0new", 5);
    free(data);

    setenv("RUNQ_CACHE_SIZE", "0", 1);
    assert_int_equal(rq_cache_find("one", &data, &size), RQ_OK);
    assert_null(data);
    setenv("RUNQ_CACHE_SIZE", "vast", 1);
    assert_int_equal(rq_cache_store("one", "x", 1), RQ_ERROR_INVALID_ARGUMENT);
    assert_contains(rq_last_error(), "vast");
}

int test_cache(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(whatever_changes_the_code_is_a_miss),
        CACHE_TEST(moving_the_plugin_and_the_cache_is_a_hit),
        CACHE_TEST(a_damaged_entry_is_rebuilt),
        CACHE_TEST(an_entry_under_anothers_name_is_not_run),
        CACHE_TEST(sixty_four_processes_share_a_cold_cache),
        CACHE_TEST(a_killed_writers_draft_stops_nobody_and_is_swept_later),
        CACHE_TEST(the_oldest_entries_go_at_the_limit_and_other_files_stay),
        CACHE_TEST(with_nowhere_to_write_kernels_run_after_one_warning),
        CACHE_TEST(a_read_only_cache_is_still_read),
        CACHE_TEST(a_cache_that_others_can_write_is_neither_read_nor_written),
        CACHE_TEST(the_default_folder_follows_xdg_then_home),
        CACHE_TEST(the_jit_setting_forbids_or_forces_the_compiler),
        CACHE_TEST(a_tool_finds_what_it_last_stored_under_a_key),
    };
    return cmocka_run_group_tests_name("cache", tests, NULL, NULL);
}
