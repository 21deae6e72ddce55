/* A libFuzzer target for the module scanner. The input is XORed over a good module, so it needs no corpus. */
#include "scan.h"

#include <string.h>

static void require(bool condition)
{
    if (!condition) {
        abort();
    }
}

static void scan_all(const unsigned char *bytes, size_t size)
{
    scanner scan = {.bytes = bytes, .size = size};
    found_module module;
    while (scan_next(&scan, &module)) {
        require(module.offset < scan.position && scan.position <= size);
        require(module.readable ? strlen(module.contents.source) < size : module.problem.message[0] != '\0');
        if (module.readable) {
            module_contents_free(&module.contents);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    const rq_parameter_info parameter = {.name = "x", .kind = RQ_PARAMETER_POINTER, .size = 8, .alignment = 8};
    rq_kernel_info kernel = {
        .name = "k", .rank = 1, .argument_size = 8, .parameter_count = 1, .parameters = &parameter};
    rq_image images[] = {{"host", "baseline", 1, NULL, 0}, {"cuda", "sm_90", 1, "code", 4}};
    const module_contents contents = {"m", "source", RQ_SOURCE_VERSION, 0, 1, 2, &kernel, images};
    unsigned char *bytes = NULL;
    size_t length = 0;
    require(module_write(&contents, &bytes, &length, NULL) == RQ_OK);
    for (size_t at = 0; at < size && at < length; at++) {
        bytes[length - 1 - at] ^= input[at]; /* From the end, so that short inputs spare the magic. */
    }
    scan_all(bytes, length);
    scan_all(input, size);
    free(bytes);
    return 0;
}
