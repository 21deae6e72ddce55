/* Intel's compiler for its GPUs, libocloc, which needs no GPU. Its header is C++, so its two functions are spelled
 * here. */
#include "compile.h"

#include "context.h"

#include <string.h>

#define OFFLINE_FUNCTIONS(DECLARED, SPELLED)                                                              \
    SPELLED(invoke, "oclocInvoke", true, int,                                                             \
            (unsigned, const char **, uint32_t, const char **, const uint64_t *, const char **, uint32_t, \
             const void *, const void *, const void *, uint32_t *, char ***, uint64_t **, char ***))      \
    SPELLED(free_outputs, "oclocFreeOutput", true, int, (uint32_t *, char ***, uint64_t **, char ***))

typedef struct offline_functions {
    LIBRARY_MEMBERS(OFFLINE_FUNCTIONS)
} offline_functions;

/* The files that ocloc would have written. */
typedef struct outputs {
    uint32_t count;
    char **data, **names;
    uint64_t *sizes;
} outputs;

static void take_outputs(const outputs *made, compiled *out)
{
    for (uint32_t k = 0; k < made->count; k++) {
        if (strcmp(made->names[k], "stdout.log") == 0) {
            out->log = strndup(made->data[k], made->sizes[k]);
        } else if (ends_with(made->names[k], ".bin") && !out->binary && (out->binary = malloc(made->sizes[k]))) {
            out->size = made->sizes[k];
            memcpy(out->binary, made->data[k], out->size);
        }
    }
}

rq_status compile_offline(const char *target, const char *source, const char *options, compiled *out, rq_error *error)
{
    const library_search search = {.sonames = (const char *const[]){"libocloc.so", NULL}};
    library opened;
    offline_functions ocloc, *table = &ocloc;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(OFFLINE_FUNCTIONS)};
    RQ_TRY(library_open(&search, "compiler for Intel's GPUs (Debian: intel-opencl-icd)", &opened, error));
    RQ_TRY(library_bind(&opened, symbols, COUNT_OF(symbols), error));

    const char *file = "module.cl",
               *words[] = {"ocloc", "compile", "-q", "-file", file, "-device", target, "-options", options};
    const uint64_t size = strlen(source) + 1;
    outputs made = {0};
    const int result = ocloc.invoke(COUNT_OF(words), words, 1, &source, &size, &file, 0, NULL, NULL, NULL, &made.count,
                                    &made.data, &made.sizes, &made.names);
    take_outputs(&made, out);
    ocloc.free_outputs(&made.count, &made.data, &made.sizes, &made.names);
    if (result == CL_INVALID_DEVICE || (result == 0 && !out->binary)) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "%s does not know the target \"%s\": name one GPU as `ocloc compile --help` does, such as pvc",
                       opened.path, target);
    }
    return result == 0 ? RQ_OK : rq_fail(error, RQ_ERROR_COMPILE, "%s cannot compile for %s", opened.path, target);
}
