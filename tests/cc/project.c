#include "project.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char sum_program[] = "#include \"k.rq.h\"\n"
                           "int main(void)\n"
                           "{\n"
                           "    rq_runner *runner;\n"
                           "    rq_queue *queue;\n"
                           "    double total;\n"
                           "    RQ_CHECK(rq_runner_create(NULL, &runner));\n"
                           "    RQ_CHECK(rq_queue_create(runner, 0, &queue));\n"
                           "    RQ_CHECK(sum_launch(queue, rq_range1(10), 3, &total));\n"
                           "    printf(\"%g\", total);\n"
                           "    rq_queue_destroy(queue);\n"
                           "    rq_runner_destroy(runner);\n"
                           "    return 0;\n"
                           "}\n";

int enter_new_folder(void **state)
{
    (void)state;
    return setenv("RUNQ_BACKEND", "host", 1) || setenv("CC", C_COMPILER, 1) || chdir(scratch_folder());
}

void link_words(const char *const *words)
{
    const char *command[64];
    size_t count = 0;
    for (; words[count]; count++) {
        command[count] = words[count];
    }
    /* A program needs the sanitizers that the library has. */
    for (const char *flags = SANITIZER_FLAGS; *flags; flags += strspn(flags, " ")) {
        command[count] = text("%.*s", (int)strcspn(flags, " "), flags);
        flags += strlen(command[count++]);
    }
    const char *const rest[] = {text("-I%s", source_path("core/include")),
                                text("-L%s", library_path("")),
                                text("-Wl,-rpath,%s", library_path("")),
                                "-lrunq",
                                "-lm",
                                "-o",
                                "program",
                                NULL};
    memcpy(command + count, rest, sizeof rest);
    assert_succeeds(run_words(command));
}

void assert_sum_is(const char *expected)
{
    write_file("main.c", sum_program);
    link_program(C_COMPILER, "main.c", "k.o");
    const outcome result = run("./program");
    assert_succeeds(result);
    assert_string_equal(result.out, expected);
}

void leave_earlier_outputs(void)
{
    size_t size = 0;
    const char *object = read_file(source_path("tests/abi/release-0.1/built/strict.o"), &size);
    write_bytes("k.o", object, size);
    write_file("k.rq.h", read_file(source_path("tests/abi/release-0.1/built/strict.rq.h"), NULL));
}

void write_script(const char *path, const char *command)
{
    write_file(path, text("#!/bin/sh\n%s\n", command));
    assert_int_equal(chmod(path, 0700), 0);
}

void assert_fails_with(outcome result, const char *message)
{
    assert_contains(result.err, message);
    assert_int_equal(result.status, 1);
}

int enter_sum_folder(void **state)
{
    const int failed = enter_new_folder(state);
    write_file("k.rq.c", INCLUDE_KERNEL_H SUM_KERNEL);
    return failed;
}
