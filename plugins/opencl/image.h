/*
 * An image is a driver's binary, a zero byte, and then a line for each kernel with what a launch must know of it:
 *
 *     NAME IS_LIGHT STOPS PRINTS NEEDS_DOUBLE PRIVATE_BYTES
 */
#ifndef RUNQ_OPENCL_IMAGE_H
#define RUNQ_OPENCL_IMAGE_H

#include <runq/plugin.h>

#include <inttypes.h>

typedef struct kernel_needs {
    bool is_light, stops, prints;
    bool needs_double;      /* And it is left out, since the device has none. */
    uint64_t private_bytes; /* A guess at what each of its threads keeps in memory. */
} kernel_needs;

#define IMAGE_LINE_FORMAT "\n%s %d %d %d %d %" PRIu64

/* The bytes of an image's binary. */
size_t image_binary_size(const rq_image *image);

/* Finds a kernel's line. */
bool image_find_kernel(const rq_image *image, const char *name, kernel_needs *out);

#endif
