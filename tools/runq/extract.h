/* Writes modules' source and device images to files, for reading and for the vendors' disassemblers. */
#ifndef RUNQ_TOOL_EXTRACT_H
#define RUNQ_TOOL_EXTRACT_H

#include <runq/plugin.h>

/* One run's output. Start with `folder` set and the rest zero. */
typedef struct extractor {
    const char *folder; /* Made if it is missing. */
    void *written;      /* A tsearch tree of the names used so far. */
    unsigned number;    /* Of the last source, among the modules of its name. */
} extractor;

/*
 * Writes a module's source, whole or not at all, as MODULE.source.c. Odd characters become '_', and a name that this
 * run has used gets a number. `*path` lasts until extractor_finish.
 */
rq_status extract_source(extractor *output, const char *module, const char *source, const char **path, rq_error *error);

/* Likewise writes an image of the last source's module, as MODULE.TARGET.EXTENSION and with that source's number. */
rq_status extract_image(extractor *output, const char *module, const rq_image *image, const char **path,
                        rq_error *error);

/* Frees the names. */
void extractor_finish(extractor *output);

#endif
