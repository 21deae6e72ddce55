/* Finds the modules in any bytes, such as those of an object, a library or a stripped program. */
#ifndef RUNQ_TOOL_SCAN_H
#define RUNQ_TOOL_SCAN_H

#include "module_format.h"

/* The scan ends after this many modules that cannot be read, since each may cost a pass over all the bytes. */
#define SCAN_MAX_UNREADABLE 100

/* A scan under way. Start with `bytes` and `size` set, and the rest zero. */
typedef struct scanner {
    const unsigned char *bytes;
    size_t size;
    size_t position;
    int unreadable;
} scanner;

/* A module, or the remains of one. */
typedef struct found_module {
    size_t offset;
    bool readable;
    module_contents contents; /* If it is readable. The caller gives it to module_contents_free. */
    rq_error problem;         /* If it is not. */
} found_module;

/* Finds the next module, and returns false if there is none. */
bool scan_next(scanner *scan, found_module *out);

#endif
