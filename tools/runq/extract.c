#include "extract.h"

#include <ctype.h>
#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Two parts of this size, a number and an extension stay under NAME_MAX. */
#define PART_SIZE 100

/* A name that can neither leave the folder, hide in it, nor pass for an option. */
static void make_safe(const char *name, char safe[PART_SIZE])
{
    snprintf(safe, PART_SIZE, "%s", name[0] ? name : "_");
    for (char *at = safe; *at; at++) {
        if (!isalnum((unsigned char)*at) && (at == safe || !strchr("+-.", *at))) {
            *at = '_';
        }
    }
}

/* The one that the vendor's tools expect. */
static const char *extension_of(const rq_image *image)
{
    Elf64_Ehdr header;
    if (image->size >= sizeof header && memcmp(image->data, ELFMAG, SELFMAG) == 0) {
        memcpy(&header, image->data, sizeof header);
        return header.e_machine == EM_CUDA ? "cubin" : header.e_machine == EM_AMDGPU ? "hsaco" : "elf";
    }
    return memmem(image->data, image->size, "\n.target sm_", strlen("\n.target sm_")) ? "ptx" : "bin";
}

static rq_status make_folder(const char *folder, rq_error *error)
{
    char path[PATH_MAX];
    if (!folder[0] || (size_t)snprintf(path, sizeof path, "%s/", folder) >= sizeof path) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "--extract needs the name of a folder, not '%s'", folder);
    }
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) != 0 && errno != EEXIST) {
            return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot make the folder %s: %s", path, strerror(errno));
        }
        *slash = '/';
    }
    return RQ_OK;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* A path that this run has not used, or NULL if memory ran out. */
static const char *claim_path(extractor *output, const char *module, const rq_image *image)
{
    char stem[PART_SIZE], target[PART_SIZE], suffix[16] = "";
    make_safe(module, stem);
    make_safe(image->target, target);
    for (unsigned number = 2;; number++) {
        char *path;
        if (asprintf(&path, "%s/%s%s.%s.%s", output->folder, stem, suffix, target, extension_of(image)) < 0) {
            return NULL;
        }
        char *const *entry = tsearch(path, &output->written, compare_names);
        if (entry && *entry == path) {
            return path;
        }
        free(path);
        if (!entry) {
            return NULL;
        }
        snprintf(suffix, sizeof suffix, "-%u", number);
    }
}

/* Renaming into place leaves no half-written file, and replaces a link instead of writing through it. */
static rq_status write_whole(const char *path, const rq_image *image, rq_error *error)
{
    char temporary[PATH_MAX + NAME_MAX];
    snprintf(temporary, sizeof temporary, "%s.%ld.part", path, (long)getpid());
    FILE *file = fopen(temporary, "wbx");
    if (!file) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    }
    const bool written = fwrite(image->data, 1, image->size, file) == image->size;
    if (fclose(file) != 0 || !written || rename(temporary, path) != 0) {
        rq_describe(error, "cannot write %s: %s", path, strerror(errno));
        remove(temporary);
        return RQ_ERROR_UNAVAILABLE;
    }
    return RQ_OK;
}

rq_status extract_image(extractor *output, const char *module, const rq_image *image, const char **path,
                        rq_error *error)
{
    RQ_TRY(make_folder(output->folder, error));
    const char *claimed = claim_path(output, module, image);
    if (!claimed) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    RQ_TRY(write_whole(claimed, image, error));
    *path = claimed;
    return RQ_OK;
}

void extractor_finish(extractor *output)
{
    tdestroy(output->written, free);
    output->written = NULL;
}
