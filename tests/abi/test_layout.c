/* The layouts, constants, signatures and symbols that binaries which are already built rely on. */
#include "support.h"

#include "module_sections.h"

#include <runq/algorithms.h>
#include <runq/algorithms_plugin.h>
#include <runq/backend.h>
#include <runq/gpu/launch.h>

#include <glob.h>
#include <string.h>

/* A number as it is today, and as it was promised. */
typedef struct promise {
    const char *what;
    long long today, promised;
} promise;

#define STRUCT(type, size, alignment) \
    {"the size of " #type, sizeof(type), size}, {"the alignment of " #type, _Alignof(type), alignment},
#define MEMBER(type, member, offset, size)                                \
    {"the offset of " #type "." #member, offsetof(type, member), offset}, \
        {"the size of " #type "." #member, sizeof(((type *)0)->member), size},
#define VALUE(constant, value) {#constant, constant, value},

static const promise promises[] = {
#include "layout.def"
};

static void offsets_sizes_and_constants_are_as_promised(void **state)
{
    (void)state;
    int broken = 0;
    for (const promise *each = promises; each < promises + sizeof promises / sizeof *promises; each++) {
        if (each->today != each->promised) {
            print_error("%s is %lld, but was promised to be %lld\n", each->what, each->today, each->promised);
            broken++;
        }
    }
    assert_int_equal(broken, 0);
}

static void assert_structs_are_listed(const char *header)
{
    const char *listed = read_file(source_path("tests/abi/layout.def"), NULL);
    for (const char *at = read_file(header, NULL); (at = strstr(at, "\ntypedef struct ")); at++) {
        char name[64], next;
        if (sscanf(at, " typedef struct %63s %c", name, &next) == 2 && next == '{' &&
            !strstr(listed, text("STRUCT(%s,", name)) && strcmp(name, "rq_exact_term") != 0) { /* Never passed. */
            fail_msg("%s of %s is not in layout.def", name, header);
        }
    }
}

static void every_public_struct_has_its_promise(void **state)
{
    (void)state;
    glob_t headers;
    assert_int_equal(glob(source_path("{core,algorithms}/include/runq/*.h"), GLOB_BRACE, NULL, &headers), 0);
    for (size_t k = 0; k < headers.gl_pathc; k++) {
        assert_structs_are_listed(headers.gl_pathv[k]);
    }
    globfree(&headers);
}

/* C refuses a second declaration of a function that differs from the first. */
static void assert_signatures_hold(const char *release, const char *header, const char *a_function)
{
    const outcome old = run(C_COMPILER, "-E", "-P", "-I", release, text("%s/runq/%s", release, header));
    assert_succeeds(old);
    const char *source = text("#include <runq/%s>\n", header);
    for (const char *at = old.out; (at = strstr(at + 1, "__attribute__((visibility"));) {
        source = text("%s%.*s;\n", source, (int)strcspn(at, ";"), at);
    }
    assert_contains(source, a_function);

    const char *path = text("%s/signatures.c", scratch_folder());
    write_file(path, source);
    assert_succeeds(run(C_COMPILER, "-fsyntax-only", "-I", source_path("core/include"), "-I",
                        source_path("algorithms/include"), path));
}

static void functions_keep_the_signatures_of_each_release(void **state)
{
    (void)state;
    const char *const releases[] = {source_path("tests/abi/release-0.1"), source_path("tests/abi/release-0.2")};
    for (size_t k = 0; k < sizeof releases / sizeof *releases; k++) {
        assert_signatures_hold(releases[k], "runq.h", "rq_runner_create(");
        assert_signatures_hold(releases[k], "backend.h", "rq_queue_submit(");
        assert_signatures_hold(releases[k], "algorithms.h", "rq_sort_u64(");
    }
}

/* One name a line, in order. A sanitizer's own symbols begin with an underscore. */
static const char *exports_of(const char *library)
{
    const outcome listing = run("LC_ALL=C", NM, "--dynamic", "--defined-only", "--portability", library);
    assert_succeeds(listing);
    const char *names = "";
    for (const char *line = listing.out; *line; line = strchr(line, '\n') + 1) {
        if (*line != '_') {
            names = text("%s%.*s\n", names, (int)strcspn(line, " @"), line);
        }
    }
    return names;
}

static void the_libraries_export_the_listed_symbols_and_no_others(void **state)
{
    (void)state;
    const char *libraries[] = {"librunq", "librunq-algorithms"};
    for (size_t k = 0; k < sizeof libraries / sizeof *libraries; k++) {
        assert_string_equal(exports_of(library_path(text("%s.so.0", libraries[k]))),
                            read_file(source_path(text("tests/abi/%s.symbols", libraries[k])), NULL));
    }
}

static void a_plugin_exports_its_factory_and_imports_nothing_from_the_core(void **state)
{
    (void)state;
    glob_t plugins;
    assert_int_equal(glob(library_path("runq/librunq_*.so"), 0, NULL, &plugins), 0);
    for (size_t k = 0; k < plugins.gl_pathc; k++) {
        assert_string_equal(exports_of(plugins.gl_pathv[k]), "rq_plugin_create\n");
        assert_null(strstr(run(NM, "--dynamic", "--undefined-only", plugins.gl_pathv[k]).out, " rq_"));
    }
    globfree(&plugins);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_sizes_and_constants_are_as_promised),
        cmocka_unit_test(every_public_struct_has_its_promise),
        cmocka_unit_test(functions_keep_the_signatures_of_each_release),
        cmocka_unit_test(the_libraries_export_the_listed_symbols_and_no_others),
        cmocka_unit_test(a_plugin_exports_its_factory_and_imports_nothing_from_the_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
