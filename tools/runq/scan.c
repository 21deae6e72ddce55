#include "scan.h"

#include <string.h>

/* No release will count its versions past this. */
#define MAX_PLAUSIBLE_VERSION 255

/* The magic alone proves nothing: every program that reads modules, librunq too, holds it as a constant. */
static bool looks_like_a_module(const module_header *header)
{
    const bool has_version = header->version >= 1 && header->version <= MAX_PLAUSIBLE_VERSION;
    const bool has_source_version = header->source_version >= 1 && header->source_version <= RQ_SOURCE_VERSION;
    const bool has_tables = header->kernels.offset < header->size && header->images.offset < header->size &&
                            header->images.offset >= sizeof *header && header->images.offset % 4 == 0;
    return has_version || (has_source_version && has_tables);
}

/* Reads the module at the scanner's position, and moves past it. */
static void take_module(scanner *scan, uint32_t size, found_module *out)
{
    const unsigned char *start = scan->bytes + scan->position;
    memset(out, 0, sizeof *out);
    out->offset = scan->position;
    out->readable = module_read(start, scan->size - scan->position, &out->contents, &out->problem) == RQ_OK;
    if (out->readable && !module_is_intact(start)) {
        rq_describe(&out->problem, "module %s is damaged: its bytes do not match its digest", out->contents.name);
        module_contents_free(&out->contents);
        out->readable = false;
    }
    scan->position += out->readable ? size : MODULE_MAGIC_SIZE;
    scan->unreadable += !out->readable;
}

bool scan_next(scanner *scan, found_module *out)
{
    while (scan->position < scan->size && scan->unreadable < SCAN_MAX_UNREADABLE) {
        const unsigned char *start =
            memmem(scan->bytes + scan->position, scan->size - scan->position, MODULE_MAGIC, MODULE_MAGIC_SIZE);
        if (!start) {
            break;
        }
        scan->position = (size_t)(start - scan->bytes);
        const size_t available = scan->size - scan->position;
        module_header header = {0};
        memcpy(&header, start, available < sizeof header ? available : sizeof header);
        if (looks_like_a_module(&header)) {
            take_module(scan, header.size, out);
            return true;
        }
        scan->position += MODULE_MAGIC_SIZE;
    }
    return false;
}
