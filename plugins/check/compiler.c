#include "compiler.h"

#include "tables.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdatomic.h>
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

/* A batch job's folder may be gone. */
static const char *temporary_base(void)
{
    const char *named = getenv("TMPDIR");
    return named && *named == '/' && access(named, W_OK) == 0 ? named : "/tmp";
}

/* One call of read_all. */
typedef struct reading {
    int file;
    text *out;
} reading;

static void read_pieces(void *data)
{
    const reading *job = data;
    char piece[4096];
    ssize_t got;
    for (ssize_t done = 0; (got = pread(job->file, piece, sizeof piece, done)) > 0; done += got) {
        put_bytes(job->out, piece, (size_t)got);
    }
    if (got < 0) {
        fail(job->out->run, "", "cannot read what the C compiler wrote: %s", strerror(errno));
    }
}

/* Reads a whole file, and closes it whatever happens. */
static void read_all(int file, text *out)
{
    const bool succeeded = attempt(out->run, read_pieces, &(reading){file, out});
    close(file);
    if (!succeeded) {
        fail_again(out->run);
    }
}

/* What the program preloads, such as a sanitizer, is not meant for the compiler. */
static string_list environment_for(context *run, const char *folder)
{
    string_list variables = {0};
    for (char **next = environ; next && *next; next++) {
        if (!is_one_of(*next, "LD_PRELOAD=... TMPDIR=...")) {
            APPEND(run, variables, *next);
        }
    }
    APPEND(run, variables, format(run, "TMPDIR=%s", folder));
    return variables;
}

/* For posix_spawnp, which changes none of them. */
static char *const *as_words(string_list strings)
{
    char *const *words;
    memcpy(&words, &strings.items, sizeof words);
    return words;
}

/* Starts a command with no input, and with both its outputs going to a descriptor. Returns 0, or an errno. */
static int start(char *const *words, char *const *variables, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure) {
        return failure;
    }
    failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    failure = failure ? failure : posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    failure = failure ? failure : posix_spawnp(child, words[0], &actions, NULL, words, variables);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* A program that ignores SIGCHLD, or reaps every child, leaves no status to judge by. That passes for success. */
static void run_compiler(context *run, string_list arguments, const char *folder, text *said)
{
    if (getauxval(AT_SECURE)) {
        fail(run, "", "a set-uid program runs no compiler");
    }
    const char *name = compiler_name();
    const string_list variables = environment_for(run, folder);
    string_list command = {0};
    APPEND(run, command, name);
    append_all(run, &command, arguments);

    /* Not a pipe, which a process that another thread forks meanwhile would hold open. */
    const int output = memfd_create("runq-check", MFD_CLOEXEC);
    pid_t child = 0;
    int status = 0;
    const int failure = output < 0 ? errno : start(as_words(command), as_words(variables), output, &child);
    if (failure) {
        close(output);
        fail(run, "", "cannot run the C compiler '%s': %s (RUNQ_CC names another)", name, strerror(failure));
    }
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    read_all(output, said);
    if (status != 0) {
        fail(run, "", "the C compiler '%s' failed (RUNQ_LOG=info shows its output, and RUNQ_CC names another)", name);
    }
}

/* The first compiler's answer is kept, since each module needs it. */
const char *compiler_version(context *run)
{
    static atomic_flag is_claimed = ATOMIC_FLAG_INIT;
    static _Atomic(const char *) known_name;
    static rq_text known;
    const char *name = compiler_name(), *answered = known_name;
    if (answered && same(answered, name)) {
        return known.text;
    }
    text said = new_text(run);
    put(&said, "%s: ", name);
    run_compiler(run, split(run, "--version", " "), temporary_base(), &said);
    if (!atomic_flag_test_and_set(&is_claimed)) {
        snprintf(known.text, sizeof known.text, "%s", said.bytes);
        known_name = name;
    }
    return said.bytes;
}

/* One call of compiler_build. */
typedef struct build {
    context *run;
    const char *code, *flags, *folder;
    char input[PATH_MAX], output[PATH_MAX];
    text *said, library;
} build;

static void build_in_folder(void *data)
{
    build *job = data;
    context *run = job->run;
    job->library = new_text(run);
    FILE *input = fopen(job->input, "we");
    const bool is_written = input && fputs(job->code, input) >= 0;
    if (!input || fclose(input) != 0 || !is_written) {
        fail(run, "", "cannot write '%s': %s (TMPDIR names another folder)", job->input, strerror(errno));
    }

    string_list arguments = split(run, format(run, "-shared -fPIC -pipe %s -o", job->flags), " ");
    APPEND(run, arguments, job->output);
    APPEND(run, arguments, job->input);
    APPEND(run, arguments, "-lm");
    run_compiler(run, arguments, job->folder, job->said);

    const int output = open(job->output, O_RDONLY | O_CLOEXEC);
    if (output < 0) {
        fail(run, "", "the C compiler '%s' made nothing (RUNQ_CC names another)", compiler_name());
    }
    read_all(output, &job->library);
}

text compiler_build(context *run, const char *code, const char *flags, text *said)
{
    text folder = new_text(run);
    put(&folder, "%s/runq-check-XXXXXX", temporary_base());
    if (!mkdtemp(folder.bytes)) {
        fail(run, "", "cannot make the folder '%s': %s (TMPDIR names another)", folder.bytes, strerror(errno));
    }
    build job = {.run = run, .code = code, .flags = flags, .folder = folder.bytes, .said = said};
    snprintf(job.input, sizeof job.input, "%s/watched.c", job.folder);
    snprintf(job.output, sizeof job.output, "%s/watched.so", job.folder);
    const bool succeeded = attempt(run, build_in_folder, &job);
    unlink(job.input);
    unlink(job.output);
    rmdir(job.folder);
    if (!succeeded) {
        fail_again(run);
    }
    return job.library;
}
