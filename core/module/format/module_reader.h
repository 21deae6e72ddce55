/* What the files that decode a module share. Its bytes may come from any file, so none of them is trusted. */
#ifndef RUNQ_FORMAT_MODULE_READER_H
#define RUNQ_FORMAT_MODULE_READER_H

#include "module_format.h"

#include <string.h>

typedef struct reader {
    const unsigned char *bytes;
    size_t size;
    size_t unclaimed; /* What the parts of any length may still add up to, so that overlaps cannot multiply. */
    rq_error *error;
} reader;

static inline rq_status fail_as_damaged(const reader *from, const char *part)
{
    return rq_fail(from->error, RQ_ERROR_INVALID_ARGUMENT, "the module is damaged: %s is not valid", part);
}

static inline rq_status out_of_memory(const reader *from)
{
    return rq_fail(from->error, RQ_ERROR_OUT_OF_MEMORY, "out of memory while reading a module");
}

static inline rq_status read_bytes(const reader *from, module_bytes place, const char *part, const char **out)
{
    const uint64_t end = (uint64_t)place.offset + place.size;
    if (end >= from->size || from->bytes[end] != 0) {
        return fail_as_damaged(from, part);
    }
    *out = (const char *)from->bytes + place.offset;
    return RQ_OK;
}

static inline rq_status read_name(const reader *from, module_bytes place, const char *part, const char **out)
{
    RQ_TRY(read_bytes(from, place, part, out));
    if (place.size > MODULE_MAX_NAME_BYTES || strlen(*out) != place.size) {
        return fail_as_damaged(from, part);
    }
    return RQ_OK;
}

static inline bool table_fits(const reader *from, module_table table, size_t record_size)
{
    return table.offset + (uint64_t)table.count * record_size <= from->size;
}

static inline bool claim_bytes(reader *from, size_t bytes)
{
    return !__builtin_sub_overflow(from->unclaimed, bytes, &from->unclaimed);
}

static inline void read_record(const reader *from, module_table table, size_t index, void *record, size_t record_size)
{
    memcpy(record, from->bytes + table.offset + index * record_size, record_size);
}

/* Copies the record at `*at`, and steps over it. */
static inline void take_record(const char **at, void *record, size_t record_size)
{
    memcpy(record, *at, record_size);
    *at += record_size;
}

/* Text that is no name, and has no limit of its own. */
static inline rq_status read_text(reader *from, module_bytes place, const char *part, const char **out)
{
    RQ_TRY(read_bytes(from, place, part, out));
    if (!claim_bytes(from, place.size) || strlen(*out) != place.size) {
        return fail_as_damaged(from, part);
    }
    return RQ_OK;
}

/* A kernel's parameters, which module_read allocated. */
static inline rq_parameter_info *owned_parameters(const rq_kernel_info *kernel)
{
    const union {
        const rq_parameter_info *shown;
        rq_parameter_info *owned;
    } parameters = {kernel->parameters};
    return parameters.owned;
}

/* Decodes the section of attributes. */
rq_status module_read_attributes(reader *from, const char *records, size_t size, module_contents *contents);

/* Gives the kernels of `contents` their details, from the sections of a module of that version. */
rq_status module_read_details(reader *from, uint32_t version, module_contents *contents);

#endif
