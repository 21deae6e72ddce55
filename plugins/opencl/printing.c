/* printf: the host's side of device/printing.h. frontend/parse/formats.h says which formats come this way. */
#include "opencl.h"

#include "library/conversions.h"

#include <inttypes.h>
#include <string.h>

rq_status printing_begin(rq_stream *stream, rq_opencl_launch *launch, rq_error *error)
{
    void *printed = stream->printed;
    RQ_TRY(printed ? RQ_OK
                   : memory_allocate(stream->device, RQ_MEMORY_PINNED, sizeof *stream->printed, &printed, error));
    stream->printed = printed;
    stream->printed->used = stream->printed->lost = 0;
    launch->printed = (uintptr_t)printed;
    return RQ_OK;
}

/* The front end has checked each format against its arguments. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

#define PRINT(spelling, width, value) ((width) ? printf(spelling, (int)*(width), value) : printf(spelling, value))

/* `width` is NULL unless the conversion has a star. `string` is the next of the call's strings. */
static void print_conversion(const char *spelling, const rq_conversion *conversion, const uint64_t *width,
                             uint64_t bits, const char **string)
{
    if (conversion->letter == 's') {
        PRINT(spelling, width, bits ? *string : "(null)");
        *string += bits ? strlen(*string) + 1 : 0;
    } else if (rq_prints_floating(conversion)) {
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        PRINT(spelling, width, number);
    } else if (conversion->bits == 64 || conversion->letter == 'p') {
        PRINT(spelling, width, bits);
    } else {
        PRINT(spelling, width, (int)bits);
    }
}

static void print_call(uint64_t *call)
{
    const uint64_t *arguments = call + RQ_OPENCL_CALL_HEAD;
    char *rest = (char *)(call + RQ_OPENCL_CALL_HEAD + call[1]);
    const char *string = rest + strlen(rest) + 1;
    int next_argument = 0;
    while (*rest) {
        if (rest[0] != '%' || rest[1] == '%') {
            putchar(*rest);
            rest += *rest == '%' ? 2 : 1;
            continue;
        }
        const rq_conversion read = rq_read_conversion(rest, &next_argument);
        char *end = rest + (read.end - rest);
        const char after = *end;
        *end = '\0';
        print_conversion(rest, &read, read.width_argument < 0 ? NULL : &arguments[read.width_argument],
                         arguments[read.argument], &string);
        *end = after;
        rest = end;
    }
}

rq_status printing_end(rq_stream *stream, const char *kernel, rq_error *error)
{
    RQ_TRY(stream_finish(stream, error));
    rq_opencl_printed *printed = stream->printed;
    flockfile(stdout);
    for (uint64_t at = 0; at < printed->used && printed->words[at] > 0; at += printed->words[at]) {
        print_call(&printed->words[at]);
    }
    funlockfile(stdout);
    if (printed->lost > 0) {
        return rq_fail(error, RQ_ERROR_DEVICE,
                       "the kernel %s has run, but %" PRIu64
                       " of its calls of printf did not fit in %zu MiB: print less in one launch",
                       kernel, printed->lost, sizeof printed->words >> 20);
    }
    return RQ_OK;
}
