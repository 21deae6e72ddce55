#include "compiler.h"

#include "tables.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *compiler_name(void)
{
    const char *named = check_core->setting("cc", NULL);
    return named ? named : "cc";
}

/* Reads a whole file, and closes it. */
static void read_all(int file, text *out)
{
    char piece[4096];
    for (ssize_t done = 0, got; (got = pread(file, piece, sizeof piece, done)) > 0; done += got) {
        put_bytes(out, piece, (size_t)got);
    }
    close(file);
}

/* Starts a command with no input, and with both its outputs going to a descriptor. Returns 0, or an errno. */
static int start(string_list command, int output, pid_t *child)
{
    char *const *words;
    memcpy(&words, &command.items, sizeof words); /* posix_spawnp changes none of them. */
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    failure = failure ? failure : posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* A program that ignores SIGCHLD, or reaps every child, leaves no status to judge by. That passes for success. */
static void run_compiler(context *run, string_list arguments, text *said)
{
    if (getauxval(AT_SECURE)) {
        fail(run, "", "a set-uid program runs no compiler");
    }
    string_list command = {0};
    APPEND(run, command, compiler_name());
    append_all(run, &command, arguments);

    /* Not a pipe, which a process that another thread forks meanwhile would hold open. */
    const int output = memfd_create("runq-check", MFD_CLOEXEC);
    pid_t child = 0;
    int status = 0;
    const int failure = output < 0 ? errno : start(command, output, &child);
    while (!failure && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    read_all(output, said);
    if (failure) {
        fail(run, "", "cannot run the C compiler '%s': %s (RUNQ_CC names another)", command.items[0],
             strerror(failure));
    }
    if (status != 0) {
        fail(run, "", "the C compiler '%s' failed (RUNQ_LOG=info shows its output, and RUNQ_CC names another)",
             command.items[0]);
    }
}

const char *compiler_version(context *run)
{
    text said = new_text(run);
    put(&said, "%s: ", compiler_name());
    run_compiler(run, split(run, "--version", " "), &said);
    return said.bytes;
}

/* One call of compiler_build. */
typedef struct build {
    context *run;
    const char *code, *flags, *input, *output;
    text *said, library;
} build;

static void build_in_folder(void *data)
{
    build *job = data;
    context *run = job->run;
    FILE *input = fopen(job->input, "we");
    const bool is_written = input && fputs(job->code, input) >= 0;
    if (!input || fclose(input) != 0 || !is_written) {
        fail(run, "", "cannot write '%s': %s (TMPDIR names another folder)", job->input, strerror(errno));
    }

    string_list arguments = split(run, format(run, "-shared -fPIC -pipe %s -o", job->flags), " ");
    APPEND(run, arguments, job->output);
    APPEND(run, arguments, job->input);
    APPEND(run, arguments, "-lm");
    run_compiler(run, arguments, job->said);

    const int output = open(job->output, O_RDONLY | O_CLOEXEC);
    if (output < 0) {
        fail(run, "", "the C compiler '%s' made nothing (RUNQ_CC names another)", compiler_name());
    }
    read_all(output, &job->library);
}

text compiler_build(context *run, const char *code, const char *flags, text *said)
{
    const char *base = getenv("TMPDIR");
    text folder = new_text(run);
    put(&folder, "%s/runq-check-XXXXXX", base && *base == '/' && access(base, W_OK) == 0 ? base : "/tmp");
    if (!mkdtemp(folder.bytes)) {
        fail(run, "", "cannot make the folder '%s': %s (TMPDIR names another)", folder.bytes, strerror(errno));
    }
    build job = {run,
                 code,
                 flags,
                 format(run, "%s/watched.c", folder.bytes),
                 format(run, "%s/watched.so", folder.bytes),
                 said,
                 new_text(run)};
    const bool succeeded = attempt(run, build_in_folder, &job);
    unlink(job.input);
    unlink(job.output);
    rmdir(folder.bytes);
    if (!succeeded) {
        fail_again(run);
    }
    return job.library;
}
