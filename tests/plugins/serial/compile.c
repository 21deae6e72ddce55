#include "compile.h"

#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The files of one compilation. */
typedef struct workshop {
    char folder[PATH_MAX - 16];
    char source[PATH_MAX], image[PATH_MAX], log[PATH_MAX];
} workshop;

static rq_status open_workshop(workshop *files, rq_error *error)
{
    const char *base = getenv("TMPDIR");
    snprintf(files->folder, sizeof files->folder, "%s/runq-serial-XXXXXX", base && *base ? base : "/tmp");
    if (!mkdtemp(files->folder)) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot make %.1000s: %s", files->folder, strerror(errno));
    }
    snprintf(files->source, sizeof files->source, "%s/module.c", files->folder);
    snprintf(files->image, sizeof files->image, "%s/module.so", files->folder);
    snprintf(files->log, sizeof files->log, "%s/log", files->folder);
    return RQ_OK;
}

static void close_workshop(const workshop *files)
{
    unlink(files->source);
    unlink(files->image);
    unlink(files->log);
    rmdir(files->folder);
}

static bool save_file(const char *path, const char *contents)
{
    FILE *file = fopen(path, "w");
    const bool written = file && fputs(contents, file) >= 0;
    return file && fclose(file) == 0 && written;
}

/* A file's bytes and a zero, from malloc, or NULL. */
static char *load_file(const char *path, size_t *size)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    if (!file) {
        return NULL;
    }
    char *bytes = fstat(fileno(file), &status) == 0 ? calloc((size_t)status.st_size + 1, 1) : NULL;
    if (bytes && (*size = fread(bytes, 1, (size_t)status.st_size, file)) != (size_t)status.st_size) {
        free(bytes);
        bytes = NULL;
    }
    fclose(file);
    return bytes;
}

static bool run_compiler(const workshop *files, uint32_t flags)
{
    const char *contract = flags & RQ_COMPILE_STRICT ? "-ffp-contract=off" : "-ffp-contract=fast";
    const char *debug = flags & RQ_COMPILE_DEBUG ? "-g" : "-g0";
    const char *age = flags & SERIAL_COMPILE_AS_FIRST_RELEASE ? "-DSERIAL_IS_OLD" : "-USERIAL_IS_OLD";
    const char *words[] = {
        C_COMPILER,       "-std=c11", "-O1",        contract,   debug,         "-shared",     "-fPIC",
        "-Wl,-Bsymbolic", "-I",       RUNQ_HEADERS, "-include", DEVICE_HEADER, files->source, "-o",
        files->image,     "-lm",      age,          NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return false;
    }
    pid_t child;
    int status = 0;
    const bool has_run =
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, files->log, O_WRONLY | O_CREAT, 0600) == 0 &&
        posix_spawn(&child, words[0], &actions, NULL, (char *const *)words, environ) == 0 &&
        waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    return has_run && status == 0;
}

rq_status serial_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    if (strcmp(request->target, SERIAL_TARGET) != 0 || request->source_version > RQ_SOURCE_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "cannot compile source of version %u for %s",
                       request->source_version, request->target);
    }
    workshop files;
    RQ_TRY(open_workshop(&files, error));
    if (save_file(files.source, request->source) && run_compiler(&files, request->flags)) {
        result->data = load_file(files.image, &result->size);
        result->layout_version = RQ_SERIAL_LAYOUT_VERSION;
    }
    size_t log_size;
    result->log = load_file(files.log, &log_size);
    close_workshop(&files);
    return result->data ? RQ_OK : rq_fail(error, RQ_ERROR_COMPILE, "%s did not compile %s", C_COMPILER, request->name);
}

/* The digest covers the device header and those of runq that it may include. */
rq_status serial_compiler_identity(rq_text *out, rq_error *error)
{
    (void)error;
    snprintf(out->text, sizeof out->text, "%s %s %s", C_COMPILER, __VERSION__, HEADER_DIGEST);
    return RQ_OK;
}
