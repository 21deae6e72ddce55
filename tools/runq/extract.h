/* Writes device images to files, for the vendors' disassemblers. */
#ifndef RUNQ_TOOL_EXTRACT_H
#define RUNQ_TOOL_EXTRACT_H

#include <runq/plugin.h>

/* One run's output. Start with `folder` set and the rest NULL. */
typedef struct extractor {
    const char *folder; /* Made if it is missing. */
    void *written;      /* A tsearch tree of the names used so far. */
} extractor;

/*
 * Writes an image, whole or not at all, as MODULE.TARGET.EXTENSION. Odd characters become '_', and a name that this run
 * has used gets a number. `*path` lasts until extractor_finish.
 */
rq_status extract_image(extractor *output, const char *module, const rq_image *image, const char **path,
                        rq_error *error);

/* Frees the names. */
void extractor_finish(extractor *output);

#endif
