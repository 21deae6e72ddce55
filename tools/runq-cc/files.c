#include "files.h"

#include "support/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static _Noreturn void fail_on_file(context *run, const char *action, const char *path, int cause)
{
    fail(run, TOOL_NAME, "cannot %s '%s': %s", action, path, strerror(cause));
}

text read_whole_file(context *run, const char *path, size_t limit)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        fail_on_file(run, "read", path, errno);
    }
    if (!S_ISREG(status.st_mode)) {
        fail(run, TOOL_NAME, "'%s' is not a regular file", path);
    }
    const size_t size = (size_t)status.st_size;
    if (size > limit) {
        fail(run, TOOL_NAME, "'%s' is larger than the limit of %zu MiB", path, limit >> 20);
    }

    text contents = {.run = run, .bytes = allocate(run, size + 1), .capacity = size};
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail_on_file(run, "read", path, errno);
    }
    contents.size = fread(contents.bytes, 1, size, file);
    const int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) {
        fail_on_file(run, "read", path, cause);
    }
    return contents;
}

void write_whole_file(context *run, const char *path, const void *bytes, size_t size)
{
    const int cause = file_replace(path, bytes, size);
    if (cause) {
        fail_on_file(run, "write", path, cause);
    }
}

bool file_holds(context *run, const char *path, const text *contents)
{
    struct stat status;
    return stat(path, &status) == 0 && (size_t)status.st_size == contents->size &&
           same(read_whole_file(run, path, contents->size).bytes, contents->bytes);
}

bool is_same_file(const char *left, const char *right)
{
    struct stat first, second;
    return stat(left, &first) == 0 && stat(right, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

const char *real_folder_of(context *run, const char *path)
{
    char *folder = allocate(run, PATH_MAX);
    if (!realpath(format(run, "%.*s.", (int)(base_name(path) - path), path), folder)) {
        fail_on_file(run, "find the folder of", path, errno);
    }
    return same(folder, "/") ? "" : folder;
}

const char *resolved_path(context *run, const char *path)
{
    char real[PATH_MAX];
    if (realpath(path, real)) {
        return format(run, "%s", real);
    }
    if (errno == ENOMEM) {
        fail(run, TOOL_NAME, "out of memory");
    }
    return path;
}

const char *relative_path(context *run, const char *folder, const char *path)
{
    const string_list from = split(run, folder, "/"), to = split(run, real_folder_of(run, path), "/");
    size_t shared = 0;
    while (shared < from.count && shared < to.count && same(from.items[shared], to.items[shared])) {
        shared++;
    }
    text way = new_text(run);
    for (size_t k = shared; k < from.count; k++) {
        put(&way, "../");
    }
    for (size_t k = shared; k < to.count; k++) {
        put(&way, "%s/", to.items[k]);
    }
    put(&way, "%s", base_name(path));
    return way.bytes;
}

/* A line that is continued between two question marks holds no trigraph, and is joined again afterwards. */
static const char *without_trigraphs(context *run, const char *path)
{
    text out = new_text(run);
    for (; *path; path++) {
        put(&out, "%c%s", *path, starts_with(path, "??") ? "\\\n" : "");
    }
    return out.bytes;
}

const char *include_line(context *run, const char *path)
{
    if (!strpbrk(path, "\"\r\n")) {
        return format(run, "#include \"%s\"\n", without_trigraphs(run, path));
    }
    /* C has no escapes here, and angle brackets do not search beside the including file. */
    const char *absolute = format(run, "%s/%s", real_folder_of(run, path), base_name(path));
    if (strpbrk(absolute, ">\r\n")) {
        fail(run, TOOL_NAME, "C cannot include '%s': its path holds a line break, or both \" and >", path);
    }
    return format(run, "#include <%s>\n", without_trigraphs(run, absolute));
}

const char *make_scratch_folder(context *run)
{
    const char *base = getenv("TMPDIR");
    if (!base || !*base || access(format(run, "%s/.", base), W_OK) != 0) {
        base = "/tmp"; /* As a C compiler does, when a batch job's folder is gone. */
    }
    text path = new_text(run);
    put(&path, "%s/runq-cc-XXXXXX", real_folder_of(run, format(run, "%s/", base)));
    if (!mkdtemp(path.bytes)) {
        fail(run, TOOL_NAME, "cannot make a scratch folder in '%s': %s (TMPDIR names another)", base, strerror(errno));
    }
    return path.bytes;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_folder(const char *path)
{
    const int open_folders = 8;
    nftw(path, remove_entry, open_folders, FTW_DEPTH | FTW_PHYS);
}
