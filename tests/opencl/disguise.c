/*
 * A layer for the ICD loader that makes any device answer as another would. DISGUISE holds words:
 *
 *   gpu          a GPU with memory of its own, from a vendor that has no other plugin
 *   integrated   its memory is the CPU's
 *   amd          AMD made it
 *   loud         the layer says when the loader starts
 *   no-double, no-unified, no-shared, no-generic   it lacks that
 *
 * When it is preloaded too, the machine has a GPU's device file if DISGUISE holds `card`, and otherwise has none.
 */
#include "layer.h"

#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *word;
    cl_device_info question;
    cl_ulong answer;
} lies[] = {
    {"gpu", CL_DEVICE_TYPE, CL_DEVICE_TYPE_GPU},
    {"gpu", CL_DEVICE_VENDOR_ID, 0x1234},
    {"gpu", CL_DEVICE_HOST_UNIFIED_MEMORY, false},
    {"integrated", CL_DEVICE_HOST_UNIFIED_MEMORY, true},
    {"amd", CL_DEVICE_VENDOR_ID, 0x1002},
    {"no-double", CL_DEVICE_DOUBLE_FP_CONFIG, 0},
    {"no-unified", CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, 0},
    {"no-shared", CL_DEVICE_SVM_CAPABILITIES, 0},
    {"no-generic", CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, false},
};

static bool wears(const char *word)
{
    const char *words = getenv("DISGUISE");
    return words && strstr(words, word);
}

static cl_int get_device_info(cl_device_id id, cl_device_info question, size_t room, void *answer, size_t *size)
{
    const cl_int result = driver->clGetDeviceInfo(id, question, room, answer, size);
    for (size_t k = 0; k < sizeof lies / sizeof *lies; k++) {
        if (answer && lies[k].question == question && wears(lies[k].word)) {
            memcpy(answer, &lies[k].answer, room < sizeof(cl_ulong) ? room : sizeof(cl_ulong));
        }
    }
    /* The disguises must not share their code in the cache. */
    if (answer && question == CL_DRIVER_VERSION) {
        snprintf(answer, room, "%s%s", wears("gpu") ? "for GPUs" : "for CPUs", wears("no-double") ? ", in float" : "");
    }
    return result;
}

void layer_start(cl_icd_dispatch *own)
{
    own->clGetDeviceInfo = get_device_info;
    if (wears("loud")) {
        fputs("OpenCL has started\n", stderr);
    }
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    (void)pattern, (void)flags, (void)on_error;
    *found = (glob_t){0};
    return wears("card") ? 0 : GLOB_NOMATCH;
}
