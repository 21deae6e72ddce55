#include "image.h"

#include <string.h>

size_t image_binary_size(const rq_image *image)
{
    const char *end = memrchr(image->data, '\0', image->size);
    return end ? (size_t)(end - (const char *)image->data) : 0;
}

bool image_find_kernel(const rq_image *image, const char *name, kernel_needs *out)
{
    const size_t length = strlen(name);
    const char *line = (const char *)image->data + image_binary_size(image) + 1;
    while ((line = strchr(line, '\n')) && (strncmp(++line, name, length) != 0 || line[length] != ' ')) {
    }
    if (line) {
        char *rest = NULL;
        out->is_light = strtoul(line + length, &rest, 10) != 0;
        out->stops = strtoul(rest, &rest, 10) != 0;
        out->prints = strtoul(rest, &rest, 10) != 0;
        out->needs_double = strtoul(rest, &rest, 10) != 0;
        out->private_bytes = strtoul(rest, NULL, 10);
    }
    return line != NULL;
}
