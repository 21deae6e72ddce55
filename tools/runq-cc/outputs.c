/*
 * runq-cc knows its own files by what they hold, so nothing is lost when a tree is moved or copied. A header or Fortran
 * module also names its kernel file, by the way from its own folder, and is that file's for as long as the file exists.
 *
 * Runs whose headers share a folder take turns at writing, by a lock on the folder, and look again once they hold it.
 */
#include "outputs.h"

#include "files.h"
#include "module_format.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FIRST_WORDS "Written by runq-cc"
#define ORIGIN_LABEL "Kernel file: "

/* Any other byte of a path is written as %XX, so that the path cannot end its comment. */
static const char plain_path_characters[] = NAME_CHARACTERS "./-+";

static const char *escape_path(context *run, const char *path)
{
    text out = new_text(run);
    for (; *path; path++) {
        put(&out, strchr(plain_path_characters, *path) ? "%c" : "%%%02x", (unsigned char)*path);
    }
    return out.bytes;
}

/* Reads what escape_path wrote, up to whatever follows it. */
static const char *unescape_path(context *run, const char *at)
{
    text out = new_text(run);
    for (const char *end = at + strcspn(at, " \r\n"); at < end; at++) {
        char byte = *at;
        if (byte == '%' && end - at > 2) {
            byte = (char)strtoul(format(run, "%.2s", at + 1), NULL, 16);
            at += 2;
        }
        put_bytes(&out, &byte, 1);
    }
    return out.bytes;
}

static bool is_kernel_object(const text *contents)
{
    Elf64_Ehdr header = {0};
    if (contents->size >= sizeof header) {
        memcpy(&header, contents->bytes, sizeof header);
    }
    return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_type == ET_REL &&
           memmem(contents->bytes, contents->size, MODULE_MAGIC, MODULE_MAGIC_SIZE) &&
           memmem(contents->bytes, contents->size, "rq_module_", strlen("rq_module_"));
}

static bool is_written_by_runq_cc(output_kind kind, const text *contents)
{
    switch (kind) {
    case OUTPUT_HEADER:
        return starts_with(contents->bytes, "/* " FIRST_WORDS);
    case OUTPUT_FORTRAN:
        return starts_with(contents->bytes, "! " FIRST_WORDS);
    case OUTPUT_DEPFILE: /* It has no place for a comment, but every kernel file depends on this stub. */
        return strstr(contents->bytes, "/stubs/runq/math_constants.h");
    default:
        return is_kernel_object(contents);
    }
}

static void refuse_takeover(const output_set *set, const char *path, const text *contents)
{
    const char *label = strstr(contents->bytes, ORIGIN_LABEL);
    if (!label) {
        return;
    }
    const char *way = unescape_path(set->run, label + strlen(ORIGIN_LABEL));
    const char *owner = resolved_path(set->run, format(set->run, "%s/%s", real_folder_of(set->run, path), way));
    if (access(owner, F_OK) == 0 && !is_same_file(owner, set->asked->input)) {
        fail(set->run, TOOL_NAME,
             "'%s' holds the launchers of another kernel file, '%s': put the objects in different folders, rename one "
             "of the files, or remove it if it is left over",
             path, owner);
    }
}

/* Whether a file of runq-cc's is there. Fails if it is another's. An empty one, as mktemp makes, has nothing to lose.
 */
static bool check_owner(const output_set *set, output_kind kind)
{
    const char *path = set->paths[kind];
    struct stat status;
    if (lstat(path, &status) != 0) {
        return false;
    }
    if (!S_ISREG(status.st_mode)) {
        fail(set->run, TOOL_NAME, "cannot write '%s': it is not a regular file", path);
    }
    if (status.st_size == 0) {
        return false;
    }
    const text contents = read_whole_file(set->run, path, SIZE_MAX);
    if (!is_written_by_runq_cc(kind, &contents)) {
        fail(set->run, TOOL_NAME,
             "'%s' is in the way, and runq-cc did not write it: rename or remove it, or put the object elsewhere",
             path);
    }
    if (kind == OUTPUT_HEADER || kind == OUTPUT_FORTRAN) {
        refuse_takeover(set, path, &contents);
    }
    return true;
}

/* Until all have passed, none counts as ours. */
static void check_owners(output_set *set)
{
    bool found[OUTPUT_KINDS] = {false};
    memset(set->is_ours, 0, sizeof set->is_ours);
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        found[kind] = set->paths[kind] && check_owner(set, kind);
    }
    memcpy(set->is_ours, found, sizeof found);
}

static void place_output(output_set *set, output_kind kind, const char *path)
{
    context *run = set->run;
    if (is_same_file(path, set->asked->input) || ends_with(path, ".c")) {
        fail(run, TOOL_NAME, "the output '%s' would replace a source file", path);
    }
    set->paths[kind] = resolved_path(run, format(run, "%s/%s", real_folder_of(run, path), base_name(path)));
    for (output_kind earlier = 0; earlier < kind; earlier++) {
        if (set->paths[earlier] && same(set->paths[earlier], set->paths[kind])) {
            fail(run, TOOL_NAME, "two of the outputs would both be '%s'", path);
        }
    }
}

void claim_outputs(output_set *set, context *run, const options *asked)
{
    const char *const paths[OUTPUT_KINDS] = {asked->header, asked->fortran_module, asked->depfile, asked->object};
    *set = (output_set){.run = run, .asked = asked};
    real_folder_of(run, asked->object); /* If the folder is missing, the message names what the user typed. */
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (paths[kind]) {
            place_output(set, kind, paths[kind]);
        }
    }
    check_owners(set);
    if (set->is_ours[OUTPUT_OBJECT]) {
        unlink(set->paths[OUTPUT_OBJECT]); /* Not even SIGKILL can then leave an old object beside a new header. */
    }
}

/* Puts the lines before a header or Fortran module by which a later run knows it. */
static text signed_launchers(const output_set *set, output_kind kind, const text *body)
{
    context *run = set->run;
    const char *folder = real_folder_of(run, set->paths[kind]);
    const char *way = escape_path(run, relative_path(run, folder, set->asked->input));
    const char *start = kind == OUTPUT_HEADER ? "/*" : "!", *end = kind == OUTPUT_HEADER ? " */" : "";
    text out = new_text(run);
    put(&out, "%s " FIRST_WORDS ". Edit the kernel file, not this one.%s\n", start, end);
    put(&out, "%s " ORIGIN_LABEL "%s%s\n%s", start, way, end, body->bytes);
    return out;
}

static void write_output(const output_set *set, output_kind kind, const text *contents)
{
    if (kind == OUTPUT_DEPFILE || kind == OUTPUT_OBJECT) {
        write_whole_file(set->run, set->paths[kind], contents->bytes, contents->size);
        return;
    }
    /* To make, a target that is older than its kernel file is never done. So only on request is one left alone. */
    const text whole = signed_launchers(set, kind, contents);
    if (!set->asked->keeps_unchanged || !file_holds(set->run, set->paths[kind], &whole)) {
        write_whole_file(set->run, set->paths[kind], whole.bytes, whole.size);
    }
}

/*
 * The end of the process lets the lock go. A turn is short, so the wait is too: the holder may be no runq-cc at all,
 * but a `flock . make` that is waiting for this one.
 */
static void lock_header_folder(const output_set *set)
{
    const struct timespec pause = {.tv_nsec = 5000000};
    const int folder = open(format(set->run, "%s/", real_folder_of(set->run, set->paths[OUTPUT_HEADER])), O_RDONLY);
    for (int tries = 0; folder >= 0 && tries < 50 && flock(folder, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
         tries++) {
        nanosleep(&pause, NULL);
    }
}

void write_outputs(output_set *set, const text *contents)
{
    if (set->paths[OUTPUT_HEADER]) {
        lock_header_folder(set);
    }
    check_owners(set);
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        if (set->paths[kind]) {
            write_output(set, kind, &contents[kind]);
            set->is_ours[kind] = true;
        }
    }
}

void discard_outputs(const output_set *set)
{
    for (output_kind kind = 0; kind < OUTPUT_KINDS; kind++) {
        const bool holds_launchers = kind == OUTPUT_HEADER || kind == OUTPUT_FORTRAN;
        if (set->is_ours[kind] && !(holds_launchers && set->asked->keeps_unchanged)) {
            unlink(set->paths[kind]);
        }
    }
}
