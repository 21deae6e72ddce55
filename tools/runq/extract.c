#include "extract.h"

#include "support/files.h"

#include <ctype.h>
#include <elf.h>
#include <search.h>
#include <string.h>
#include <sys/stat.h>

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
        if (header.e_machine == EM_CUDA) {
            return "cubin";
        }
        return header.e_machine == EM_AMDGPU ? "hsaco" : "elf";
    }
    return memmem(image->data, image->size, "\n.target sm_", strlen("\n.target sm_")) ? "ptx" : "bin";
}

static rq_status make_folder(const char *folder, rq_error *error)
{
    if (!folder[0]) {
        return rq_fail(error, RQ_ERROR_INVALID_ARGUMENT, "--extract needs the name of a folder, not ''");
    }
    const int failure = folder_create(folder, ACCESSPERMS);
    if (failure) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot make the folder %.1000s: %s", folder, strerror(failure));
    }
    return RQ_OK;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* A file to write, as MODULE-NUMBER.PART.EXTENSION. The number 1 is left out. */
typedef struct extracted_file {
    const char *module, *part, *extension;
    unsigned number;
    const void *data;
    size_t size;
} extracted_file;

/* Raises the file's number until this run has not used its path. NULL if memory ran out. */
static const char *claim_path(extractor *output, extracted_file *file)
{
    char stem[PART_SIZE], part[PART_SIZE], suffix[16] = "";
    make_safe(file->module, stem);
    make_safe(file->part, part);
    for (;; file->number++) {
        if (file->number > 1) {
            snprintf(suffix, sizeof suffix, "-%u", file->number);
        }
        char *path;
        if (asprintf(&path, "%s/%s%s.%s.%s", output->folder, stem, suffix, part, file->extension) < 0) {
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
    }
}

static rq_status extract_file(extractor *output, extracted_file *file, const char **path, rq_error *error)
{
    RQ_TRY(make_folder(output->folder, error));
    const char *claimed = claim_path(output, file);
    if (!claimed) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of memory");
    }
    const int failure = file_replace(claimed, file->data, file->size);
    if (failure) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot write %s: %s", claimed, strerror(failure));
    }
    *path = claimed;
    return RQ_OK;
}

rq_status extract_source(extractor *output, const char *module, const char *source, const char **path, rq_error *error)
{
    extracted_file file = {module, "source", "c", 1, source, strlen(source)};
    RQ_TRY(extract_file(output, &file, path, error));
    output->number = file.number;
    return RQ_OK;
}

rq_status extract_image(extractor *output, const char *module, const rq_image *image, const char **path,
                        rq_error *error)
{
    extracted_file file = {module, image->target, extension_of(image), output->number, image->data, image->size};
    return extract_file(output, &file, path, error);
}

void extractor_finish(extractor *output)
{
    tdestroy(output->written, free);
    output->written = NULL;
}
