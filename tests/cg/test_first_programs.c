/* The programs that a newcomer meets first: what they print, and what they need in order to start. */
#include "support.h"

#include <glob.h>
#include <string.h>

static const char *const backends[] = {"host", "check"};

static void hello_prints_its_dot_product(void **state)
{
    (void)state;
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = run(text("RUNQ_BACKEND=%s", backends[k]), program_path("hello"));
        assert_succeeds(result);
        assert_string_equal(result.out, text("%s: 4e+06\n", backends[k]));
    }
}

static void the_fortran_example_runs_and_reports_errors(void **state)
{
    (void)state;
    const char *program = program_path("axpy-fortran");
    if (!file_exists(program)) {
        skip_because("the Fortran example is not built");
    }
    for (size_t k = 0; k < sizeof backends / sizeof *backends; k++) {
        const outcome result = run(text("RUNQ_BACKEND=%s", backends[k]), program);
        assert_succeeds(result);
        /* The odd squares up to 2001^2 add up to 1001 * 2001 * 2003 / 3, and y lacks the first. */
        assert_string_equal(result.out, text("%s: y(n) = 2001.0, y.y = 1337337000.0\n", backends[k]));
    }
    const outcome refused = run("RUNQ_BACKEND=cdua", program);
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err, "cdua");
}

/* Fails if the file links anything but the C library's parts, a sanitizer's runtime, librunq or `also`. */
static void assert_links_little(const char *path, const char *also)
{
    const char *allowed = text(" libc libm libdl libpthread librt libgcc_s libasan libubsan libtsan librunq %s ", also);
    const outcome result = run("LC_ALL=C", "readelf", "--dynamic", path);
    assert_succeeds(result);
    assert_contains(result.out, "[libc.so");
    static const char marker[] = "Shared library: [";
    for (const char *at = strstr(result.out, marker); at; at = strstr(at, marker)) {
        at += strlen(marker);
        if (strncmp(at, "ld-", 3) != 0) {
            assert_contains(allowed, text(" %.*s ", (int)strcspn(at, "."), at));
        }
    }
}

static void nothing_links_a_vendor_library(void **state)
{
    (void)state;
    assert_links_little(program_path("runq-cg"), "");
    assert_links_little(library_path("librunq.so"), "");
    glob_t plugins;
    assert_int_equal(glob(library_path("runq/librunq_*.so"), 0, NULL, &plugins), 0);
    for (size_t k = 0; k < plugins.gl_pathc; k++) {
        assert_links_little(plugins.gl_pathv[k], "libstdc++");
    }
    globfree(&plugins);
}

static void the_library_has_a_soname_and_exports_only_its_own_names(void **state)
{
    (void)state;
    assert_contains(run("LC_ALL=C", "readelf", "--dynamic", library_path("librunq.so")).out, "soname: [librunq.so.0]");
    const outcome result = run("nm", "--dynamic", "--defined-only", "--portability", library_path("librunq.so"));
    assert_contains(result.out, "rq_runner_create");
    for (const char *line = result.out; *line; line += strcspn(line, "\n") + 1) {
        if (strncmp(line, "rq_", 3) != 0) {
            fail_msg("librunq exports %.*s", (int)strcspn(line, " "), line);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hello_prints_its_dot_product),
        cmocka_unit_test(the_fortran_example_runs_and_reports_errors),
        cmocka_unit_test(nothing_links_a_vendor_library),
        cmocka_unit_test(the_library_has_a_soname_and_exports_only_its_own_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
