/*
 * The manual's whole programs work as they are written, against an installation. The whole tree must have been built.
 *
 * Each page gets a folder that starts with the README's files. Then its blocks are taken in order. One whose
 * first comment names a file is written there, and a kernel file is compiled at once. In a `console` block, each line
 * that starts with "$ " is run, and the other lines are what they must print.
 *
 * Every kernel file also goes through NVRTC and hipRTC, for one target each.
 */
#include "page.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

static void check_block(const block *code)
{
    const char *name = file_named_by(code);
    if (name) {
        write_file(name, code->body);
    }
    if (name && strstr(name, ".rq.c")) {
        compile_kernels(name);
    } else if (is_in(code, "console")) {
        run_session(code->body);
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
            check_block(&code);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_code_on_each_page_builds_and_prints_what_the_page_says, install),
        cmocka_unit_test(each_kernel_compiles_with_nvrtc),
        cmocka_unit_test(each_kernel_compiles_with_hiprtc),
    };
    pages = find_pages();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
