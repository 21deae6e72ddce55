/* gcc and clang judge the front end's types, constants and layouts. judge.c says how. */
#include "judge.h"
#include "project.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char system_headers[] =
    "aio.h arpa/inet.h arpa/nameser.h complex.h dirent.h dlfcn.h elf.h fcntl.h fenv.h glob.h grp.h ifaddrs.h "
    "inttypes.h link.h locale.h math.h mqueue.h net/ethernet.h net/if.h netdb.h netinet/icmp6.h netinet/in.h "
    "netinet/ip.h netinet/ip6.h netinet/ip_icmp.h netinet/tcp.h netinet/udp.h poll.h printf.h pthread.h pwd.h regex.h "
    "resolv.h sched.h search.h semaphore.h setjmp.h signal.h spawn.h stdarg.h stdatomic.h stddef.h stdio.h stdlib.h "
    "string.h sys/epoll.h sys/inotify.h sys/mman.h sys/msg.h sys/procfs.h sys/resource.h sys/sem.h sys/shm.h "
    "sys/socket.h sys/stat.h sys/statvfs.h sys/sysinfo.h sys/timex.h sys/un.h sys/utsname.h sys/wait.h termios.h "
    "threads.h time.h ucontext.h unistd.h utmpx.h wchar.h linux/bpf.h linux/cdrom.h linux/input.h linux/perf_event.h "
    "linux/usb/ch9.h linux/videodev2.h";

/* Writes judged.c from a file, as runq-cc would have this compiler preprocess it. */
static judged_file write_judged(const char *compiler, const char *path, const char *planted)
{
    const char *stubs = text("%s/", build_path(STUB_DIR));
    need_program(compiler);
    const outcome preprocessed = run(compiler, "-std=c11", "-O1", "-E", "-dD", "-w", "-includerunq/math_constants.h",
                                     text("-I%s", stubs), text("-I%s", source_path("tests/language/harness")), path);
    assert_succeeds(preprocessed);
    const judged_file judged =
        write_judged_file(preprocessed.out, (judge_options){stubs, strcmp(compiler, "gcc") == 0, planted});
    if (judged.assertions == 0) {
        fail_msg("%s", judged.program);
    }
    write_file("judged.c", judged.program);
    free(judged.program);
    return judged;
}

/* Returns what was asserted, which is nothing if the compiler disagrees. */
static judged_file agreed(const char *compiler, const char *path)
{
    const judged_file judged = write_judged(compiler, path, NULL);
    outcome verdict = run(compiler, "-std=c11", "-w", "judged.c", judged.bit_fields ? "-lm" : "-fsyntax-only");
    if (verdict.status == 0 && judged.bit_fields > 0) {
        verdict = run("./a.out");
    }
    print_message("%s: %zu assertions on %zu expressions and %zu records, and %zu bit-fields\n", strrchr(path, '/') + 1,
                  judged.assertions, judged.expressions, judged.records, judged.bit_fields);
    fprintf(stderr, "%s%s", verdict.out, verdict.err);
    return verdict.status == 0 ? judged : (judged_file){0};
}

static void it_agrees_on_the_cases(void **state)
{
    glob_t files;
    assert_int_equal(glob(build_path("tests/language/cases_of_*.rq.c"), 0, NULL, &files), 0);
    size_t failed = 0;
    for (size_t k = 0; k < files.gl_pathc; k++) {
        failed += agreed(*state, files.gl_pathv[k]).expressions < 300;
    }
    globfree(&files);
    assert_int_equal(failed, 0);
}

static void it_agrees_on_odd_layouts(void **state)
{
    write_file("./layouts.c", text("#include \"%s\"\n", source_path("tests/frontend/layouts.h")));
    assert_true(agreed(*state, "./layouts.c").bit_fields > 20);
}

static void it_agrees_on_the_systems_headers(void **state)
{
    const char *includes = "#define _GNU_SOURCE\n";
    for (const char *name = system_headers; *name; name += strspn(name, " ")) {
        const int length = (int)strcspn(name, " ");
        includes = text("%s#if __has_include(<%.*s>)\n#include <%.*s>\n#endif\n", includes, length, name, length, name);
        name += length;
    }
    write_file("./system.c", includes);
    const judged_file judged = agreed(*state, "./system.c");
    assert_true(judged.records > 200 && judged.bit_fields > 50);
}

static void it_objects_to_a_wrong_type(void **state)
{
    write_file("k.rq.c", INCLUDE_KERNEL_H "RQ_KERNEL void k(rq_index i, short *x) { x[i] = x[0] + x[1]; }\n");
    assert_true(agreed(*state, "./k.rq.c").expressions > 5);
    write_judged(*state, "k.rq.c", "x [ 0 ] + x [ 1 ]");
    assert_fails_with(run(*state, "-std=c11", "-w", "-fsyntax-only", "judged.c"), "x [ 0 ] + x [ 1 ]");
}

// clang-format off
#define WITH_BOTH(test) {#test " by gcc", test, enter_new_folder, NULL, "gcc"}, \
                        {#test " by clang", test, enter_new_folder, NULL, "clang"}
// clang-format on

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_BOTH(it_agrees_on_the_cases),
        WITH_BOTH(it_agrees_on_odd_layouts),
        WITH_BOTH(it_agrees_on_the_systems_headers),
        WITH_BOTH(it_objects_to_a_wrong_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
