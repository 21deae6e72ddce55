/* What each kernel takes of a device, as the plugin of each image reads it. No driver or compiler is opened. */
#ifndef RUNQ_TOOL_RESOURCES_H
#define RUNQ_TOOL_RESOURCES_H

#include "json.h"
#include "module_format.h"

/* Prints a table with a column for each device image that has figures, and says why the others have none. */
void resources_print(const module_contents *module);

/* Writes the same for one image, as members of the object that is open. */
void resources_write_json(json *out, const module_contents *module, const rq_image *image);

#endif
