#include "fixture.h"

#include <limits.h>
#include <unistd.h>

/* The choice, as "name:device", or the error. */
static const char *choose(const char *request)
{
    rq_backend_choice choice;
    return rq_backend_choose(request, &choice) == RQ_OK ? text("%s:%d", choice.backend->name, choice.device)
                                                        : rq_last_error();
}

static const char *choose_with(const char *variable, const char *value)
{
    setenv(variable, value, 1);
    return choose(NULL);
}

static const char *use_bytes(const void *bytes, size_t size)
{
    const char *path = text("%s/runq.conf", scratch_folder());
    write_bytes(path, bytes, size);
    return choose_with("RUNQ_CONFIG", path);
}

static const char *use_file(const char *contents)
{
    return use_bytes(contents, strlen(contents));
}

static const char *setting(const char *name)
{
    const char *value = the.mock->core->setting(name, NULL);
    return value ? value : "not set";
}

static void a_backend_is_found_however_it_is_typed(void **unused)
{
    const char *const cases[][2] = {{"BARE", "bare:0"},     {" bare ", "bare:0"},     {"bare, mock", "bare:0"},
                                    {"bare : 2", "bare:2"}, {"\"bare:1\"", "bare:1"}, {"bare\r", "bare:0"},
                                    {",bare,", "bare:0"},   {"", "mock:0"},           {" ", "mock:0"},
                                    {"Auto", "mock:0"},     {"auto:2", "mock:2"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_string_equal(choose_with("RUNQ_BACKEND", cases[k][0]), cases[k][1]);
    }
    setenv("RUNQ_PLUGIN_PATH", library_path("runq"), 1);
    assert_string_equal(choose("CPU"), "host:0");
}

static void a_plugin_gives_its_other_names_and_a_file_of_that_name_comes_first(void **unused)
{
    assert_string_equal(choose_with("RUNQ_BACKEND", " Other-Bare:1 "), "bare:1");

    const char *folder = scratch_folder();
    write_file(text("%s/librunq_other-bare.so", folder), "");
    setenv("RUNQ_PLUGIN_PATH", text("%s:%s", getenv("RUNQ_PLUGIN_PATH"), folder), 1);
    assert_contains(choose("other-bare"), text("the plugin %s/librunq_other-bare.so is refused", folder));
}

static void auto_never_takes_check(void **unused)
{
    const char *folder = scratch_folder();
    assert_int_equal(symlink(library_path("runq/librunq_check.so"), text("%s/librunq_check.so", folder)), 0);
    assert_contains(choose_with("RUNQ_PLUGIN_PATH", folder), "auto found no backend with a device");
    assert_string_equal(choose("check"), "check:0");
}

static void a_list_passes_over_a_backend_with_no_driver_but_a_name_does_not(void **unused)
{
    setenv("RUNQ_PLUGIN_PATH", text("%s:%s", getenv("RUNQ_PLUGIN_PATH"), library_path("runq")), 1);
    setenv("MOCK_ABSENT", "1", 1);
    assert_string_equal(choose("mock, host"), "host:0");
    assert_contains(choose("mock"), "mock: no driver");
    assert_contains(choose("mock,bare"), "mock: no driver; bare: no driver");
}

static void a_mistake_is_named_with_its_origin_and_the_choices(void **unused)
{
    const char *const cases[][3] = {{"RUNQ_BACKEND", "mcok", "bare or mock"},
                                    {"RUNQ_BACKEND", "mock:3", "from 0 to 2"},
                                    {"RUNQ_BACKEND", "mock:-1", "whole number"},
                                    {"RUNQ_BACKEND", "mock:", "whole number"},
                                    {"RUNQ_BACKEND", "../mock", "letters"},
                                    {"RUNQ_THREADS", "0", "from 1"},
                                    {"RUNQ_THREADS", "4x", "from 1"},
                                    {"RUNQ_THREADS", "18446744073709551620", "from 1"},
                                    {"RUNQ_ISA", "sse", "avx2"},
                                    {"RUNQ_JIT", "always", "on, off or force"},
                                    {"RUNQ_SYNC", "2", "on or off"},
                                    {"RUNQ_LOG", "loud", "debug"},
                                    {"RUNQ_PROFILE", "out.txt", ".json"},
                                    {"RUNQ_CACHE_SIZE", "1,5G", "64M"},
                                    {"RUNQ_CACHE_SIZE", "1.000K", "64M"},
                                    {"RUNQ_CACHE_SIZE", "99999999T", "64M"},
                                    {"RUNQ_CONFIG", "/no/such/file", "No such file"},
                                    {"SLURM_LOCALID", "first", "whole number"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        const char *message = choose_with(cases[k][0], cases[k][1]);
        for (size_t part = 0; part < 3; part++) {
            assert_contains(message, cases[k][part]);
        }
        unsetenv(cases[k][0]);
    }
}

static void values_reach_plugins_in_their_plain_spelling(void **unused)
{
    const char *const cases[][4] = {{"RUNQ_THREADS", " +08 ", "threads", "8"},
                                    {"RUNQ_THREADS", "AUTO", "threads", "not set"},
                                    {"RUNQ_ISA", "AVX2", "isa", "avx2"},
                                    {"RUNQ_ISA", "auto", "isa", "not set"},
                                    {"RUNQ_SYNC", "True", "sync", "on"},
                                    {"RUNQ_JIT", "0", "jit", "off"},
                                    {"RUNQ_CACHE_SIZE", "1.5 GiB", "cache_size", "1610612736"},
                                    {"RUNQ_CACHE_SIZE", "64m", "cache_size", "67108864"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        assert_string_equal(choose_with(cases[k][0], cases[k][1]), "mock:0");
        assert_string_equal(setting(cases[k][2]), cases[k][3]);
    }
}

static void a_file_reads_the_same_however_it_was_saved(void **unused)
{
    const char *const files[] = {"backend = bare:1\nthreads = 3\n",
                                 "\xef\xbb\xbf"
                                 "backend=bare:1\r\n\r\nthreads=3",
                                 "backend = bare:1\rthreads = 3\r",
                                 "# caf\xe9\n\t Backend\t=\t\"bare:1\"  # ours\n; old\nTHREADS = '3'\n",
                                 "export RUNQ_BACKEND=bare:1\nRUNQ_THREADS=3 # all\n",
                                 "backend\xc2\xa0=\xc2\xa0\xe2\x80\x9c"
                                 "bare:1\xe2\x80\x9d\nthreads = 9\nthreads = 3\ncache-dir =\n"};
    for (size_t k = 0; k < sizeof files / sizeof *files; k++) {
        assert_string_equal(use_file(files[k]), "bare:1");
        assert_string_equal(setting("threads"), "3");
    }
    static const uint16_t wide[] = u"\ufeffbackend = bare:2\r\ncache_dir = /\u00e9\U0001f600#1";
    assert_string_equal(use_bytes(wide, sizeof wide - sizeof *wide), "bare:2");
    assert_string_equal(setting("cache_dir"), "/\xc3\xa9\xf0\x9f\x98\x80#1");
}

static void a_files_mistakes_name_their_line(void **unused)
{
    assert_contains(use_file("# one\r\n\r\nbakend = mock\r\n"),
                    "runq.conf:3: there is no setting \"bakend\": use backend, ");
    assert_contains(use_file("\nthreads = many"), "runq.conf:2: \"many\" is not valid for threads");
    assert_contains(use_file("backend: mock"), "runq.conf:1: \"backend: mock\" is not a setting");
    assert_contains(use_file("backend = \"mock"), "runq.conf:1: \"mock is not quoted");
    assert_contains(use_file("\nbackend = mcok"), "runq.conf:2 asks for \"mcok\"");
    assert_contains(use_bytes("a\0b", 3), "zero byte");
}

static void an_argument_beats_the_environment_which_beats_the_file(void **unused)
{
    assert_string_equal(use_file("backend = bare:1"), "bare:1");
    assert_string_equal(choose_with("RUNQ_BACKEND", ""), "bare:1");
    assert_string_equal(choose_with("RUNQ_BACKEND", "bare:2"), "bare:2");
    assert_string_equal(choose("mock:1"), "mock:1");
}

static void a_files_paths_start_from_its_folder_or_the_home(void **unused)
{
    use_file("cache_dir = kept");
    assert_contains(setting("cache_dir"), "/runq-test-");
    setenv("HOME", "/home/someone", 1);
    use_file("cache_dir = ~/kept");
    assert_string_equal(setting("cache_dir"), "/home/someone/kept");
}

static void a_pipes_paths_start_from_the_working_directory(void **unused)
{
    static const char line[] = "cache_dir = kept";
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], line, strlen(line)), strlen(line));
    close(ends[1]);
    assert_string_equal(choose_with("RUNQ_CONFIG", text("/dev/fd/%d", ends[0])), "mock:0");
    close(ends[0]);
    char folder[PATH_MAX];
    assert_string_equal(setting("cache_dir"), text("%s/kept", getcwd(folder, sizeof folder)));
}

static void the_default_file_sets_nothing_and_its_examples_are_valid(void **unused)
{
    assert_string_equal(choose_with("RUNQ_CONFIG", source_path("config/runq.conf")), "mock:0");
    assert_string_equal(setting("jit"), "not set");
    char *contents = (char *)read_file(getenv("RUNQ_CONFIG"), NULL);
    for (char *line = strstr(contents, "\n#"); line; line = strstr(line + 1, "\n#")) {
        line[1] = line[2] >= 'a' ? ' ' : '#';
    }
    assert_string_equal(use_file(contents), "mock:0");
    assert_string_equal(setting("jit"), "on");
}

static void the_device_is_the_local_rank_modulo_the_devices(void **unused)
{
    const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                     "MV2_COMM_WORLD_LOCAL_RANK",
                                     "MPI_LOCALRANKID",
                                     "PALS_LOCAL_RANKID",
                                     "PMI_LOCAL_RANK",
                                     "FLUX_TASK_LOCAL_ID"};
    assert_string_equal(choose_with("SLURM_LOCALID", "4"), "mock:1");
    for (size_t k = 0; k < sizeof variables / sizeof *variables; k++) {
        assert_string_equal(choose_with(variables[k], "5"), "mock:2");
        assert_string_equal(choose("mock:0"), "mock:0");
        unsetenv(variables[k]);
    }
    rq_runner *runner = NULL;
    assert_ok(rq_runner_create_for_rank(NULL, 8, &runner));
    assert_int_equal(rq_runner_device(runner)->index, 2);
    rq_runner_destroy(runner);
}

static void the_ranks_on_a_node_come_from_the_jobs_starter(void **unused)
{
    int32_t (*const count)(void) = the.mock->core->local_rank_count;
    assert_int_equal(count(), 1);
    setenv("SLURM_STEP_TASKS_PER_NODE", "4(x2),3,7(x9)", 1);
    const int32_t expected[] = {4, 4, 3, 7};
    for (int node = 0; node < 4; node++) {
        setenv("SLURM_NODEID", text("%d", node), 1);
        assert_int_equal(count(), expected[node]);
    }
    setenv("OMPI_COMM_WORLD_LOCAL_SIZE", "6", 1);
    assert_int_equal(count(), 6);
}

int test_settings(void)
{
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_backend_is_found_however_it_is_typed),
        FIXTURE_TEST(a_plugin_gives_its_other_names_and_a_file_of_that_name_comes_first),
        FIXTURE_TEST(auto_never_takes_check),
        FIXTURE_TEST(a_list_passes_over_a_backend_with_no_driver_but_a_name_does_not),
        FIXTURE_TEST(a_mistake_is_named_with_its_origin_and_the_choices),
        FIXTURE_TEST(values_reach_plugins_in_their_plain_spelling),
        FIXTURE_TEST(a_file_reads_the_same_however_it_was_saved),
        FIXTURE_TEST(a_files_mistakes_name_their_line),
        FIXTURE_TEST(an_argument_beats_the_environment_which_beats_the_file),
        FIXTURE_TEST(a_files_paths_start_from_its_folder_or_the_home),
        FIXTURE_TEST(a_pipes_paths_start_from_the_working_directory),
        FIXTURE_TEST(the_default_file_sets_nothing_and_its_examples_are_valid),
        FIXTURE_TEST(the_device_is_the_local_rank_modulo_the_devices),
        FIXTURE_TEST(the_ranks_on_a_node_come_from_the_jobs_starter),
    };
    return cmocka_run_group_tests_name("settings", tests, NULL, NULL);
}
