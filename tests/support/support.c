#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct kept_string {
    struct kept_string *next;
    char bytes[];
} kept_string;

static _Atomic(kept_string *) kept_strings;

static char *keep_string(size_t size)
{
    kept_string *string = calloc(1, sizeof *string + size + 1);
    if (!string) {
        abort();
    }
    string->next = kept_strings;
    kept_strings = string;
    return string->bytes;
}

const char *text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, values);
    va_end(values);

    char *bytes = keep_string(size);
    va_start(values, format);
    vsnprintf(bytes, size + 1, format, values);
    va_end(values);
    return bytes;
}

void check_contains(const char *whole, const char *part, const char *file, int line)
{
    if (!whole || !strstr(whole, part)) {
        fprintf(stderr, "expected \"%s\" in:\n%s\n", part, whole ? whole : "(null)");
        _fail(file, line);
    }
}

size_t occurrences(const char *whole, const char *part)
{
    size_t count = 0;
    for (const char *at = whole; (at = strstr(at, part)); at++) {
        count++;
    }
    return count;
}

const char *build_path(const char *relative)
{
    char *root = keep_string(PATH_MAX);
    assert_non_null(realpath("/proc/self/exe", root));
    for (int level = 0; level < 3; level++) { /* ROOT/tests/bin/PROGRAM */
        *strrchr(root, '/') = '\0';
    }
    return text("%s/%s", root, relative);
}

const char *program_path(const char *name)
{
    return build_path(text("%s/%s", BIN_DIR, name));
}

const char *library_path(const char *relative)
{
    return build_path(text("%s/%s", LIB_DIR, relative));
}

const char *source_path(const char *relative)
{
    return text("%s/%s", SOURCE_DIR, relative);
}

static char scratch_root[PATH_MAX];
static pid_t scratch_owner;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner) { /* A forked child leaves its parent's files alone. */
        nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_folder(void)
{
    if (!scratch_root[0]) {
        const char *base = getenv("TMPDIR");
        snprintf(scratch_root, sizeof scratch_root, "%s/runq-test-XXXXXX", base && *base ? base : "/tmp");
        assert_non_null(mkdtemp(scratch_root));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    char *path = keep_string(PATH_MAX + 8);
    snprintf(path, PATH_MAX + 8, "%s/XXXXXX", scratch_root);
    assert_non_null(mkdtemp(path));
    return path;
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *contents)
{
    write_bytes(path, contents, strlen(contents));
}

const char *read_file(const char *path, size_t *size)
{
    struct stat status = {0};
    if (stat(path, &status) != 0) {
        fail_msg("there is no file %s", path);
    }
    char *bytes = keep_string((size_t)status.st_size);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    assert_int_equal(fread(bytes, 1, (size_t)status.st_size, file), status.st_size);
    fclose(file);
    if (size) {
        *size = (size_t)status.st_size;
    }
    return bytes;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

outcome run_words(const char *const *words)
{
    const char *command[256] = {"env"};
    for (size_t k = 0; words[k]; k++) {
        assert_in_range(k, 0, 253);
        command[k + 1] = words[k];
    }

    const char *folder = scratch_folder();
    const char *out = text("%s/out", folder), *err = text("%s/err", folder);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY | O_CREAT, 0600);

    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawnp(&child, command[0], &files, NULL, (char *const *)command, environ), 0);
    posix_spawn_file_actions_destroy(&files);
    assert_int_equal(waitpid(child, &status, 0), child);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(out, NULL),
                     read_file(err, NULL)};
}

void check_succeeds(outcome result, const char *file, int line)
{
    if (result.status != 0) {
        fprintf(stderr, "the command ended with %d:\n%s%s\n", result.status, result.out, result.err);
        _fail(file, line);
    }
}

void need_program(const char *name)
{
    if (run(name, "--version").status != 0) {
        skip_because(text("%s is not installed", name));
    }
}
