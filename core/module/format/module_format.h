/*
 * The bytes that rq_module.data points to: runq-cc writes them, and the core and `runq inspect` read them.
 *
 * Integers are little-endian and nothing is a pointer, so the bytes are the same in an object, a library and a
 * stripped program, where they are found by their magic. They start at a multiple of MODULE_ALIGNMENT, as images do.
 */
#ifndef RUNQ_FORMAT_MODULE_FORMAT_H
#define RUNQ_FORMAT_MODULE_FORMAT_H

#include "module_details.h"
#include "sha256.h"

#include <runq/plugin.h>

#define MODULE_MAGIC "\177RUNQMOD"
#define MODULE_MAGIC_SIZE 8
#define MODULE_ALIGNMENT 16

/* Limits far above real use. They bound the time and memory that a damaged module can cost. */
#define MODULE_MAX_NAME_BYTES 4096
#define MODULE_MAX_VALUE_BYTES (1 << 20) /* Of one kernel's reducers together. */
#define MODULE_MAX_IMAGES 1024

/* Text or an image: `size` bytes at `offset` from the header's start, then a zero byte. */
typedef struct module_bytes {
    uint32_t offset, size;
} module_bytes;

/* `count` records at `offset` from the header's start. */
typedef struct module_table {
    uint32_t offset, count;
} module_table;

/* The same in every version. module_sections.h has what follows it. */
typedef struct module_header {
    char magic[MODULE_MAGIC_SIZE];
    uint32_t version;            /* RQ_MODULE_VERSION when it was written. */
    uint32_t size;               /* Of the whole module. */
    uint8_t digest[SHA256_SIZE]; /* Of every byte after this member. */
    uint32_t source_version;     /* RQ_SOURCE_VERSION */
    uint32_t compile_flags;      /* RQ_COMPILE_STRICT, RQ_COMPILE_FAST and RQ_COMPILE_DEBUG */
    module_bytes name;           /* The kernel file's name, without its folder and its ".rq.c". */
    module_bytes source;
    module_table kernels; /* Of module_kernel. */
    module_table images;  /* Of module_image. The first is the host's "baseline". */
} module_header;

/* As rq_kernel_info. */
typedef struct module_kernel {
    module_bytes name;
    int32_t rank;
    uint32_t flags, argument_size, value_size;
    module_table parameters; /* Of module_parameter. */
} module_kernel;

/* As rq_parameter_info. */
typedef struct module_parameter {
    module_bytes name;
    uint32_t kind, offset, size, alignment, item_size, item_alignment, value_offset, reserved;
} module_parameter;

/* As rq_image. */
typedef struct module_image {
    module_bytes backend, target;
    module_bytes data; /* Empty for the host, whose code is linked into the object. */
    uint32_t layout_version, reserved;
} module_image;

/* A module, decoded. */
typedef struct module_contents {
    const char *name;
    const char *source;
    uint32_t source_version, compile_flags;
    uint32_t kernel_count, image_count;
    rq_kernel_info *kernels;
    rq_image *images;

    /*
     * One for each kernel. The writer takes NULL for a module that has none. The reader always gives them: without
     * effects a kernel has every effect and each pointer every access, and without types each `type` is NULL.
     */
    module_kernel_details *details;
    bool has_effects, has_types;
    const char *bindings;  /* JSON that only bindings read, or NULL: see module_sections.h. */
    uint32_t table_offset; /* Where the source's table of kernels begins, if any has an open variant. */
} module_contents;

/* The shared memory that a kernel's RQ_LOCAL variables take. */
static inline uint64_t module_fixed_local_bytes(const rq_kernel_info *info)
{
    uint64_t used = 0;
    for (uint32_t k = 0; k < info->parameter_count; k++) {
        const rq_parameter_info *next = &info->parameters[k];
        if (next->flags & RQ_PARAMETER_IS_FIXED) {
            used = (used + next->item_alignment - 1) / next->item_alignment * next->item_alignment + next->item_size;
        }
    }
    return used;
}

/* Fails unless this release reads modules of that version: its own, and all before it. */
rq_status module_check_version(uint32_t version, rq_error *error);

/*
 * Decodes the module that starts at `bytes`, at any alignment, checking every offset against `available`. Strings
 * and images in the result point into `bytes`. The digest is not checked.
 */
rq_status module_read(const unsigned char *bytes, size_t available, module_contents *out, rq_error *error);

/* Whether the digest of a module that module_read took is right. */
bool module_is_intact(const unsigned char *bytes);

/* Frees what module_read allocated. */
void module_contents_free(module_contents *contents);

/* Encodes a module into memory from malloc. The same contents give the same bytes. */
rq_status module_write(const module_contents *contents, unsigned char **bytes, size_t *size, rq_error *error);

#endif
