/* Fuzzes the reading of a kernel's figures from a GPU image. The input is any image, and its kernel is runq_k. */
#include "fuzz.h"

#include <runq/plugin.h>

/* Each plugin's vendor_read_resources, under a name of its own. */
typedef rq_status reader(const rq_image *image, const char *symbol, rq_resources *out, rq_error *error);
reader read_cuda_resources, read_hip_resources;

static void check_reader(reader *read, const rq_image *image)
{
    rq_resources resources = {0};
    rq_error error = {""};
    const bool has_figures = read(image, "runq_k", &resources, &error) == RQ_OK;
    REQUIRE(has_figures == (error.message[0] == '\0'));
    REQUIRE(has_figures == (resources.figures[RQ_RESOURCE_REGISTERS].kind != RQ_FIGURE_ABSENT));
    for (size_t k = 0; k < sizeof resources.figures / sizeof *resources.figures; k++) {
        REQUIRE(resources.figures[k].value >= 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    check_reader(read_cuda_resources, &(rq_image){"cuda", "sm_75", 1, input, size});
    check_reader(read_hip_resources, &(rq_image){"hip", "gfx90a", 1, input, size});
    return 0;
}
