/* runq-bench at its --quick sizes, and the script that reads its JSON. No time is asserted. */
#include "json_check.h"
#include "support.h"

#include <string.h>

#define BENCH program_path("runq-bench")

/* A row's line in the JSON. */
static const char *row_named(const char *name, const char *json)
{
    const char *key = text("\"name\": \"%s\"", name);
    assert_contains(json, key);
    const char *row = strstr(json, key);
    return text("%.*s", (int)strcspn(row, "\n"), row);
}

static const char *report_script(void)
{
    need_program("python3");
    return source_path("bench/report.py");
}

static const char *file_with(const char *content)
{
    const char *file = text("%s/file", scratch_folder());
    write_file(file, content);
    return file;
}

/* Runs bench/report.py on that JSON, which also shows that a real parser takes it. */
static outcome report(const char *form, const char *json)
{
    return run("python3", report_script(), form, file_with(json));
}

/* A copy of the program in a tree of its own, whose only baselines are the faulty ones. */
static const char *bench_with_faulty_baselines(void)
{
    const char *root = scratch_folder();
    const char *modules = text("%s/" LIB_DIR "/runq-bench", root), *programs = text("%s/" BIN_DIR, root);
    assert_succeeds(run("mkdir", "-p", modules, programs));
    assert_succeeds(run("cp", BENCH, programs));
    assert_succeeds(run("cp", build_path("tests/lib/bench_faulty_baselines.so"), text("%s/host-faulty.so", modules)));
    return text("%s/runq-bench", programs);
}

static void every_listed_row_is_measured_and_right(void **state)
{
    (void)state;
    const outcome list = run(BENCH, "--list");
    const outcome result = run(BENCH, "--quick", "--json", "--backend", "check,host");
    assert_succeeds(list);
    assert_succeeds(result);
    assert_contains(list.out, "gpu/transpose");
    assert_contains(list.out, "gpu/cg6-fused-256");
    assert_contains(list.out, "host/exact-60");
    assert_contains(list.out, "host/lennard-jones");
    assert_int_equal(occurrences(result.out, "\"outcome\": \"measured\""), occurrences(list.out, "\n"));
    assert_contains(row_named("dot-cached", result.out), "\"threads\": 1,");
}

static void the_table_has_a_line_for_each_chosen_row(void **state)
{
    (void)state;
    const outcome result =
        run("RUNQ_THREADS=2", BENCH, "--quick", "--backend", " CPU ", "--only", "Dot-1e?, host/launch");
    assert_succeeds(result);
    assert_contains(result.out, "2 threads\nrow ");
    assert_contains(result.out, "\ndot-1e5, size 100 ");
    assert_contains(result.out, "\nlaunch, size 1 ");
    assert_int_equal(occurrences(result.out, "\n"), 4);
}

static void host_rows_have_openmp_baselines(void **state)
{
    (void)state;
    if (!file_exists(library_path("runq-bench/host-openmp.so"))) {
        skip_because("the compiler has no OpenMP");
    }
    const outcome result = run("OMP_DISPLAY_ENV=true", BENCH, "--quick", "--json", "--backend", "host");
    assert_succeeds(result);
    assert_int_equal(occurrences(result.out, "\"ratio\": null"), 0);
    assert_contains(result.err, "'ACTIVE'");
}

static void gpu_rows_are_skipped_when_the_settings_choose_the_host(void **state)
{
    (void)state;
    const outcome result = run("RUNQ_BACKEND=host", BENCH, "--quick", "--only", "launch");
    assert_succeeds(result);
    assert_contains(result.out, "gpu rows, from launch, skipped: the settings choose no GPU");
    assert_contains(result.out, "launch, size 1");
    assert_int_equal(run("RUNQ_BACKEND=host", BENCH, "--quick", "--only", "gpu/*").status, 1);
}

static void a_row_that_goes_wrong_fails_and_the_others_still_run(void **state)
{
    (void)state;
    const outcome result = run(text("LD_LIBRARY_PATH=%s", library_path("")), bench_with_faulty_baselines(), "--quick",
                               "--json", "--backend", "host", "--only", "triad-f64,dot,stencil,launch,*-cached");
    assert_int_equal(result.status, 1);
    assert_contains(row_named("triad-f64", result.out), "wrong answer: the count of right items is 4999, not 5000");
    assert_contains(row_named("dot", result.out), "the baseline gave a wrong answer: the sum");
    assert_contains(row_named("stencil", result.out), "signal 9");
    assert_contains(row_named("launch", result.out), "a \\\"quoted\\\"\\u000areason");
    assert_contains(row_named("dot-cached", result.out), "an idle thread keeps running");
    assert_contains(row_named("max-cached", result.out), "\"outcome\": \"measured\"");
    assert_contains(report("tables", result.out).err, "the row triad-f64 failed");
}

static void every_part_of_an_answer_is_checked(void **state)
{
    (void)state;
    const outcome result = run(text("LD_LIBRARY_PATH=%s", library_path("")), bench_with_faulty_baselines(), "--quick",
                               "--json", "--backend", "host", "--only", "pointwise-26,sin,search,sgemm");
    assert_int_equal(occurrences(result.out, "the baseline gave a wrong answer"), 4);
    assert_contains(row_named("pointwise-26", result.out), "the count of right items is 0, not 5000");
    assert_contains(row_named("sin", result.out), "an item is 1.");
    assert_contains(row_named("search", result.out), "the sum is 0,");
    assert_contains(row_named("sgemm", result.out), "that are numbers is 65535, not 65536");
}

static void mistakes_on_the_command_line_are_named(void **state)
{
    (void)state;
    const char *const mistakes[][3] = {
        {"--only", "dot,trias", "no row matches 'trias'"},
        {"--only", ",", "no row to run"},
        {"--backend", "cdua", "cdua"},
        {"--fast", "--list", "--fast"},
        {"dot", "--list", "use --only"},
        {"--only=dot", "--only=sum", "given twice"},
    };
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        const outcome result = run(BENCH, "--quick", mistakes[k][0], mistakes[k][1]);
        assert_in_range(result.status, 1, 2);
        assert_contains(result.err, mistakes[k][2]);
    }
}

static void any_backend_name_stays_text_in_the_json(void **state)
{
    (void)state;
    const outcome result = run(BENCH, "--quick", "--json", "--only", "dot", "--backend", "a\"}\\\n\xff%s\xc3\xa9");
    assert_int_equal(result.status, 1);
    assert_true(json_holds(result.out, "a\"}\\\n?%s\xc3\xa9"));
}

static void a_sweep_becomes_a_chart(void **state)
{
    (void)state;
    assert_contains(run(BENCH, "--sweep", "--list").out, "dot, size 1000000000\n");
    const outcome sweep = run(BENCH, "--quick", "--sweep", "--json", "--backend", "host");
    assert_succeeds(sweep);
    assert_int_equal(occurrences(sweep.out, "\"size\": 300,"), 2);
    const outcome chart = report("chart", sweep.out);
    assert_succeeds(chart);
    assert_contains(chart.out, "triad f64 on ");
    assert_contains(chart.out, "dot f64 on ");
}

static void a_run_becomes_markdown_but_no_chart(void **state)
{
    (void)state;
    const outcome result = run(BENCH, "--quick", "--json", "--backend", "host", "--only", "launch");
    assert_succeeds(result);
    const outcome tables = report("tables", result.out);
    assert_contains(tables.out, "| Ratio | Spread |\n");
    assert_contains(tables.out, "\n| a launch of one iteration | ");
    assert_contains(tables.err, "--quick");
    assert_contains(report("chart", result.out).err, "--sweep");
    assert_contains(report("tables", "[1]").err, "not what a run of runq-bench --json prints");
}

static void publishing_replaces_the_pages_figures_and_nothing_else(void **state)
{
    (void)state;
    const char *rows = file_with(run(BENCH, "--quick", "--json", "--backend", "host", "--only", "dot-1e5").out);
    const char *sweep = file_with(run(BENCH, "--quick", "--json", "--backend", "host", "--only", "dot", "--sweep").out);
    const char *manual = read_file(source_path("docs/performance.md"), NULL), *page = file_with(manual);
    assert_contains(run("python3", report_script(), "publish", sweep, sweep, "--page", page).err, "without --sweep");
    assert_contains(run("python3", report_script(), "publish", rows, sweep, "--page", rows).err, "between the lines");
    assert_string_equal(read_file(page, NULL), manual);

    const outcome result = run("python3", report_script(), "publish", rows, sweep, "--page", page);
    assert_succeeds(result);
    assert_contains(result.out, " | dot, 10^5 | ");
    const char *published = read_file(page, NULL);
    assert_int_equal(occurrences(published, "| Ratio | Spread |"), 1);
    assert_contains(published, "\n| dot, 10^5 | ");
    assert_memory_equal(published, manual, (size_t)(strstr(manual, "<!--") - manual));
    assert_contains(published, strstr(manual, "<!-- to here"));
    assert_contains(read_file(text("%.*s/sweep.svg", (int)(strrchr(page, '/') - page), page), NULL), "dot f64 on ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_listed_row_is_measured_and_right),
        cmocka_unit_test(the_table_has_a_line_for_each_chosen_row),
        cmocka_unit_test(host_rows_have_openmp_baselines),
        cmocka_unit_test(gpu_rows_are_skipped_when_the_settings_choose_the_host),
        cmocka_unit_test(a_row_that_goes_wrong_fails_and_the_others_still_run),
        cmocka_unit_test(every_part_of_an_answer_is_checked),
        cmocka_unit_test(mistakes_on_the_command_line_are_named),
        cmocka_unit_test(any_backend_name_stays_text_in_the_json),
        cmocka_unit_test(a_sweep_becomes_a_chart),
        cmocka_unit_test(a_run_becomes_markdown_but_no_chart),
        cmocka_unit_test(publishing_replaces_the_pages_figures_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
