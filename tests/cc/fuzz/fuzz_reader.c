/* libFuzzer's way into the reader of kernel files. The input is preprocessed text, read after a few stub declarations.
 */
#include "types.h"

#include <stdlib.h>
#include <string.h>

static const char stubs[] = "# 1 \"stubs/kernel.h\" 1\n"
                            "typedef long int64_t; typedef int64_t rq_index; typedef struct rq_block rq_block;\n"
                            "RQ_REDUCER(rq_sum_f64, double); double sqrt();\n"
                            "# 2 \"<stdin>\" 2\n# 1 \"k.rq.c\" 1\n";

/* Spells each argument, as the writers of the outputs do. */
static void spell_arguments(const unit *source)
{
    for (size_t k = 0; k < source->kernels.count; k++) {
        for (size_t a = 0; a < source->kernels.items[k].arguments.count; a++) {
            const argument *next = &source->kernels.items[k].arguments.items[a];
            const audience reader = next->kind == RQ_PARAMETER_LOCAL ? FOR_HOST : FOR_LAUNCHER;
            if (!strstr(spell(source, next->type, "name", FOR_DEVICE), "name") ||
                !strstr(spell(source, next->type, "name", reader), "name")) {
                abort();
            }
        }
    }
}

static void read_input(void *data)
{
    unit *source = data;
    text whole = new_text(source->run);
    put_bytes(&whole, stubs, strlen(stubs));
    put_bytes(&whole, source->preprocessed, source->preprocessed_size);
    source->preprocessed = whole.bytes;
    source->preprocessed_size = whole.size;
    if (read_unit(source)) {
        spell_arguments(source);
    } else if (!strstr(source->run->message, ": error: ")) {
        abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    context run = {0};
    unit source = {
        .run = &run, .preprocessed = (const char *)bytes, .preprocessed_size = size, .stub_folder = "stubs/"};
    attempt(&run, read_input, &source);
    context_release(&run);
    return 0;
}
