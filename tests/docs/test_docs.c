/*
 * The README and the manual work as they are written, against an installation. The whole tree must have been built.
 *
 * Each page gets a folder that starts with the README's files. Then its blocks are taken in order:
 *
 *     c, cmake, fortran   The first comment names a file, which is written, or says "Fragment". A kernel file is
 *                         compiled at once. A later block must use any other, or the folder that it makes a project.
 *     console             Each line that starts with "$ " is run, and the other lines are what they must print.
 *     ini                 It must be a valid runq.conf.
 *     python              tests/python runs it, on the installed wheel.
 *     sh                  It needs a checkout, a GPU or a cluster, so only its syntax is checked.
 *
 * Every kernel file also goes through NVRTC and hipRTC, for one target each.
 */
#include "page.h"
#include "support.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The README, then the manual. */
static glob_t pages;

static int install(void **state)
{
    (void)state;
    const char *prefix = scratch_folder();
    assert_succeeds(run(CMAKE, "--install", build_path("."), "--prefix", prefix));
    /* With no GPU plugin, runq-cc's default targets cost nothing and `auto` takes the host. */
    unlink(text("%s/" LIB_DIR "/runq/librunq_cuda.so", prefix));
    unlink(text("%s/" LIB_DIR "/runq/librunq_hip.so", prefix));
    return setenv("PATH", text("%s/bin:%s", prefix, getenv("PATH")), 1) |
           setenv("PKG_CONFIG_PATH", text("%s/" LIB_DIR "/pkgconfig", prefix), 1) | unsetenv("RUNQ_BACKEND") |
           unsetenv("RUNQ_PLUGIN_PATH");
}

static bool is_in(const block *code, const char *language)
{
    return strcmp(code->language, language) == 0;
}

static void run_session(const char *session)
{
    const char *script = "", *expected = "";
    while (*session) {
        const char *line = take_line(&session);
        if (strncmp(line, "$ ", 2) == 0) {
            script = text("%s%s\n", script, line + 2);
        } else {
            expected = text("%s%s\n", expected, line);
        }
    }
    const outcome result = run("sh", "-ec", script);
    assert_succeeds(result);
    assert_string_equal(text("%s%s", result.out, result.err), expected);
}

/* Its launchers must suit C99 and C++. */
static void compile_kernels(const char *name)
{
    const char *script = "flags='-Wall -Wextra -Werror'\n"
                         "runq-cc $flags -c \"$0.c\"\n"
                         "flags=\"$flags -fsyntax-only $(pkg-config --cflags runq) -include $0.h\"\n"
                         "cc -std=c99 $flags -x c /dev/null\n"
                         "c++ -std=c++11 $flags -x c++ /dev/null";
    assert_succeeds(run("sh", "-ec", script, text("%.*s", (int)(strlen(name) - strlen(".c")), name)));
}

/* `rest` is what follows the block on its page. */
static void check_source(const block *code, const char *rest)
{
    const char *name = file_named_by(code);
    if (!name) {
        assert_contains(code->first_line, "Fragment");
        assert_null(strstr(code->body, "RQ_KERNEL void")); /* No compiler would see it. */
        return;
    }
    write_file(name, code->body);
    if (strstr(name, ".rq.c")) {
        compile_kernels(name);
        return;
    }
    const char *use = is_in(code, "cmake") ? "$ cmake " : name;
    for (block later; next_block(&rest, &later);) {
        if (!is_in(&later, "sh") && strstr(later.body, use)) {
            return;
        }
    }
    fail_msg("nothing on the page builds %s", name);
}

static void check_block(const block *code, const char *rest)
{
    if (is_in(code, "c") || is_in(code, "cmake") || is_in(code, "fortran")) {
        check_source(code, rest);
    } else if (is_in(code, "console")) {
        run_session(code->body);
    } else if (is_in(code, "ini")) {
        write_file("runq.conf", code->body);
        assert_succeeds(run("RUNQ_CONFIG=runq.conf", "RUNQ_BACKEND=host", "runq", "info"));
    } else if (is_in(code, "sh")) {
        assert_succeeds(run("bash", "-n", "-c", code->body));
    }
}

static void enter_folder_with_the_readmes_files(void)
{
    assert_int_equal(chdir(scratch_folder()), 0);
    const char *at = read_file(pages.gl_pathv[0], NULL);
    for (block code; next_block(&at, &code);) {
        if (file_named_by(&code)) {
            write_file(file_named_by(&code), code.body);
        }
    }
}

static void the_code_on_each_page_builds_and_prints_what_the_page_says(void **state)
{
    (void)state;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        print_message("%s\n", strrchr(pages.gl_pathv[k], '/') + 1);
        enter_folder_with_the_readmes_files();
        const char *at = read_file(pages.gl_pathv[k], NULL);
        for (block code; next_block(&at, &code);) {
            check_block(&code, at);
        }
    }
}

/* Skips the test unless the target's plugin is built and finds its vendor's compiler. */
static void need_compiler_for(const char *target)
{
    const char *heading = text("\n%.*s: ", (int)strcspn(target, ":"), target);
    const char *start = strstr(run(program_path("runq"), "info").out, heading);
    const char *end = start ? strstr(start, "\n\n") : NULL;
    const char *plugin = end ? text("%.*s", (int)(end - start), start) : " its plugin is not built";
    if (!strstr(plugin, "compiles for: ")) {
        skip_because(text("there is no compiler for %s:%s", target, plugin));
    }
}

/* Returns how many kernel files the page has. */
static int compile_page_for(const char *target, const char *page)
{
    int count = 0;
    for (block code; next_block(&page, &code);) {
        const char *name = file_named_by(&code);
        if (name) {
            write_file(name, code.body);
        }
        if (name && strstr(name, ".rq.c")) {
            const outcome result =
                run(program_path("runq-cc"), text("--target=%s", target), "-O0", "-c", name, "-o", "kernels.o");
            assert_succeeds(result);
            assert_string_equal(result.err, "");
            assert_contains(run(program_path("runq"), "inspect", "kernels.o").out, target);
            count++;
        }
    }
    return count;
}

static void compile_manual_for(const char *target)
{
    need_compiler_for(target);
    int count = 0;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        enter_folder_with_the_readmes_files();
        count += compile_page_for(target, read_file(pages.gl_pathv[k], NULL));
    }
    print_message("%d kernel files compile for %s\n", count, target);
    assert_true(count > 0);
}

static void each_kernel_compiles_with_nvrtc(void **state)
{
    (void)state;
    compile_manual_for("cuda:sm_90");
}

static void each_kernel_compiles_with_hiprtc(void **state)
{
    (void)state;
    compile_manual_for("hip:gfx90a");
}

static void check_link(const char *page, const char *link)
{
    const int length = (int)strcspn(link, "#"), folder_length = (int)(strrchr(page, '/') - page);
    const char *target = length > 0 ? text("%.*s/%.*s", folder_length, page, length, link) : page;
    if (!file_exists(target) || (link[length] && !has_anchor(read_file(target, NULL), link + length + 1))) {
        fail_msg("%s has a broken link: %s", page, link);
    }
}

static void each_link_leads_somewhere(void **state)
{
    (void)state;
    for (size_t k = 0; k < pages.gl_pathc; k++) {
        for (const char *at = prose_of(read_file(pages.gl_pathv[k], NULL)); (at = strstr(at, "]("));) {
            at += strlen("](");
            const char *link = text("%.*s", (int)strcspn(at, ")"), at);
            if (!strstr(link, "://")) {
                check_link(pages.gl_pathv[k], link);
            }
        }
    }
}

static void the_readme_lists_each_page(void **state)
{
    (void)state;
    const char *readme = read_file(pages.gl_pathv[0], NULL);
    for (size_t k = 1; k < pages.gl_pathc; k++) {
        assert_contains(readme, text("](docs%s) |", strrchr(pages.gl_pathv[k], '/')));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_code_on_each_page_builds_and_prints_what_the_page_says, install),
        cmocka_unit_test(each_kernel_compiles_with_nvrtc),
        cmocka_unit_test(each_kernel_compiles_with_hiprtc),
        cmocka_unit_test(each_link_leads_somewhere),
        cmocka_unit_test(the_readme_lists_each_page),
    };
    if (glob(source_path("README.md"), 0, NULL, &pages) != 0 ||
        glob(source_path("docs/*.md"), GLOB_APPEND, NULL, &pages) != 0) {
        return 1;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
