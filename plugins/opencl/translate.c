#include "translate.h"

#include "device/launch.h"
#include "embedded.h"
#include "image.h"

#include "check/check.h"
#include "opencl/opencl.h"
#include "print/print.h"

#include <string.h>

/* An entry point, the folds and the user's merge each hold a reducer's value, some of them twice. */
#define COPIES_OF_A_REDUCER 8

typedef struct translating {
    context run;
    unit source;
    const char *code, *lines, *left_out;
} translating;

static uint64_t private_bytes_of(unit *source, const kernel *asked)
{
    uint64_t bytes = frame_bytes_under(source, asked) + (asked->recurses ? RQ_OPENCL_STACK_BYTES : 0);
    for (size_t k = 0; k < asked->arguments.count; k++) {
        const argument *next = &asked->arguments.items[k];
        bytes += next->kind == RQ_PARAMETER_LOCAL
                     ? 0
                     : size_of(next->type) * (next->kind == RQ_PARAMETER_REDUCER ? COPIES_OF_A_REDUCER : 2);
    }
    return bytes;
}

static void run_front_end(void *data)
{
    translating *job = data;
    unit *source = &job->source;
    if (!read_unit(source)) {
        fail_again(&job->run);
    }
    rewrite_for_opencl(source);
    job->code = format(&job->run, "%s%s", (const char *)embedded_header, print_unit(source, FOR_OPENCL));
    text lines = new_text(&job->run);
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *next = &source->kernels.items[k];
        const char *name = next->function->name->text;
        put(&lines, IMAGE_LINE_FORMAT, name, !next->is_heavy, can_stop(next), next->prints, next->uses_double,
            private_bytes_of(source, next));
        job->left_out = next->uses_double && !job->left_out ? name : job->left_out;
    }
    job->lines = lines.bytes;
}

static rq_status hand_over(const translating *job, translation *out, rq_error *error)
{
    *out = (translation){strdup(job->code), strdup(job->lines), job->left_out ? strdup(job->left_out) : NULL};
    const bool is_whole = out->code && out->lines && (out->left_out || !job->left_out);
    return is_whole ? RQ_OK : rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "out of host memory for a module's OpenCL C");
}

rq_status translate(const rq_compile_request *request, bool has_double, translation *out, rq_error *error)
{
    translating job = {0};
    job.source =
        (unit){&job.run, request->source, strlen(request->source), .is_for_opencl = true, .lacks_double = !has_double};
    rq_status status = RQ_ERROR_COMPILE;
    if (attempt_with_default_arithmetic(&job.run, run_front_end, &job)) {
        status = hand_over(&job, out, error);
    } else {
        rq_describe(error, "cannot read the source of %s: %.1500s", request->name, job.run.message);
    }
    context_release(&job.run);
    return status;
}
