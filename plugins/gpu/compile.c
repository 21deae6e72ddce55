/* Compiles a module's source with the vendor's run-time compiler, which is loaded when it is first needed. */
#include "gpu.h"
#include "source_version.h"
#include "subtraction.h"

#include <runq/gpu/launch.h>

#include <string.h>

/* What goes around a module's source. */
#define SOURCE_FRAME "#include \"device.h\"\nRQ_SOURCE_BEGIN\n%s\nRQ_SOURCE_END\n"

enum {
    MAX_OPTIONS = 48
};

/* How the loading of the compiler went. It is tried once for the process. */
static struct {
    pthread_once_t once;
    rq_status status;
    rq_error error;
} opening = {.once = PTHREAD_ONCE_INIT};

static void open_compiler(void)
{
    opening.status = vendor_open_compiler(&opening.error);
}

static rq_status require_compiler(rq_error *error)
{
    pthread_once(&opening.once, open_compiler);
    if (opening.status != RQ_OK) {
        return rq_fail(error, opening.status, "%s", opening.error.message);
    }
    return RQ_OK;
}

rq_status gpu_targets(rq_text *out, rq_error *error)
{
    RQ_TRY(require_compiler(error));
    out->text[0] = '\0';
    for (const char *const *target = vendor_compiler_traits.usual_targets; *target; target++) {
        rq_text chosen;
        if (vendor_choose_target(*target, false, &chosen, NULL) == RQ_OK) {
            text_append(out, "%s%s", out->text[0] ? "," : "", *target);
        }
    }
    return RQ_OK;
}

/* ---- Compiling ---- */

static int add_options(const char **options, int count, const char *const *more)
{
    for (; *more && count < MAX_OPTIONS; more++) {
        options[count++] = *more;
    }
    return count;
}

static int list_options(uint32_t flags, const char **options)
{
    const vendor_compiler *compiler = &vendor_compiler_traits;
    int count = add_options(options, 0, compiler->options);
    if (flags & RQ_COMPILE_STRICT) {
        count = add_options(options, count, (const char *const[]){"-DRQ_STRICT=1", NULL});
        count = add_options(options, count, compiler->strict_options);
    } else if (flags & RQ_COMPILE_FAST) {
        count = add_options(options, count, (const char *const[]){"-DRQ_FAST=1", NULL});
        count = add_options(options, count, compiler->fast_options);
    } else {
        count = add_options(options, count, compiler->contract_options);
    }
    if (flags & RQ_COMPILE_DEBUG) {
        count = add_options(options, count, compiler->debug_options);
    }
    return count;
}

static rq_status check_compiler(int result, const char *action, rq_error *error)
{
    if (result == 0) {
        return RQ_OK;
    }
    return rq_fail(error, vendor_compiler_status(result), "%s cannot %s: %s", vendor_compiler_traits.name, action,
                   vendor_explain_compiler(result));
}

/* Gives an output followed by a zero byte. The caller frees it, on failure too. */
static rq_status read_output(vendor_program *program, const char *target, vendor_output output, char **bytes,
                             size_t *size, rq_error *error)
{
    const char *action = "hand over its output";
    RQ_TRY(check_compiler(vendor_read_output(program, target, output, NULL, size), action, error));
    *bytes = calloc(*size + 1, 1);
    if (!*bytes) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "keep the compiler's output");
    }
    if (*size == 0) {
        return RQ_OK;
    }
    return check_compiler(vendor_read_output(program, target, output, *bytes, size), action, error);
}

/* The line of the log that says the most. */
static const char *first_error(const char *log)
{
    const char *line = strstr(log, "error");
    while (line && line > log && line[-1] != '\n') {
        line--;
    }
    return line ? line : log;
}

/* Fails if the log says that a kernel is too large for the GPU, which is no fault in its source. */
static rq_status check_room(const char *log, const char *module, const char *target, rq_error *error)
{
    const char *line = first_error(log);
    const char *refusal = strstr(line, "the reducers of the kernel "); /* From <runq/gpu/entry.h>. */
    if (refusal && refusal < strchrnul(line, '\n')) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "cannot compile %s for %s: %.*s", module, target,
                       (int)strcspn(refusal, "\"\n"), refusal);
    }
    for (const char *rest = log; (rest = strstr(rest, "stack frame size (")); rest++) { /* From LLVM. */
        char size[24], limit[24], kernel[256];
        if (sscanf(rest, "stack frame size (%23[0-9]) exceeds limit (%23[0-9]) in function 'runq_%255[^']", size, limit,
                   kernel) == 3) {
            return rq_fail(
                error, RQ_ERROR_UNSUPPORTED,
                "cannot compile %s for %s: the kernel %s needs %s bytes in each thread for its variables and "
                "the copies of its reducers, and this GPU allows %s. Keep large arrays in allocated memory, or "
                "run on CPUs and build with --target=none",
                module, target, kernel, size, limit);
        }
    }
    return RQ_OK;
}

static rq_status compile_program(vendor_program *program, const rq_compile_request *request, const char *target,
                                 rq_compile_result *result, rq_error *error)
{
    const char *options[MAX_OPTIONS + VENDOR_ADDED_OPTIONS];
    const int outcome = vendor_compile_program(program, target, options, list_options(request->flags, options));

    size_t log_size = 0;
    if (read_output(program, target, VENDOR_LOG, &result->log, &log_size, NULL) != RQ_OK || !result->log[0]) {
        free(result->log);
        result->log = NULL;
    }
    if (outcome != 0) {
        const char *log = result->log ? result->log : vendor_explain_compiler(outcome), *cause = first_error(log);
        RQ_TRY(check_room(log, request->name, target, error));
        return rq_fail(error, vendor_compiler_status(outcome), "%s cannot compile %s for %s: %.*s",
                       vendor_compiler_traits.name, request->name, target, (int)strcspn(cause, "\n"), cause);
    }

    char *image = NULL;
    const rq_status status = read_output(program, target, VENDOR_IMAGE, &image, &result->size, error);
    result->data = image;
    result->layout_version = RQ_GPU_LAYOUT_VERSION;
    if (status == RQ_OK && result->size == 0) {
        return rq_fail(error, RQ_ERROR_COMPILE, "%s made no code of %s for %s", vendor_compiler_traits.name,
                       request->name, target);
    }
    return status;
}

static rq_status compile_source(const char *source, const rq_compile_request *request, const char *target,
                                rq_compile_result *result, rq_error *error)
{
    char *framed = NULL;
    if (asprintf(&framed, SOURCE_FRAME, source) < 0) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "compile %s", request->name);
    }
    vendor_program *program = NULL;
    rq_status status = check_compiler(vendor_create_program(target, framed, &gpu_headers, &program), "start", error);
    if (status == RQ_OK) {
        status = compile_program(program, request, target, result, error);
        vendor_destroy_program(program);
    }
    free(framed);
    return status;
}

rq_status gpu_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    RQ_TRY(require_known_source_version(request, error));
    rq_text target;
    RQ_TRY(require_compiler(error));
    RQ_TRY(vendor_choose_target(request->target, request->flags & RQ_COMPILE_NEAREST, &target, error));

    char *marked = gpu_mark_subtractions(request->source);
    if (!marked) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "compile %s", request->name);
    }
    rq_compile_result of_marked = {0};
    const rq_status status = compile_source(marked, request, target.text, &of_marked, error);
    const bool has_marks = strcmp(marked, request->source) != 0;
    free(marked);
    if (status != RQ_ERROR_COMPILE || !has_marks) {
        *result = of_marked;
        return status;
    }
    /* The source as it was written has the last word, so that the log shows the user's own lines and operators. */
    free(of_marked.log);
    free(of_marked.data);
    return compile_source(request->source, request, target.text, result, error);
}

/* ---- The compiler's identity ---- */

static void append_options(rq_text *text, const char *const *options)
{
    text_append(text, ";");
    for (; *options; options++) {
        text_append(text, " %s", *options);
    }
}

rq_status gpu_compiler_identity(rq_text *out, rq_error *error)
{
    RQ_TRY(require_compiler(error));
    *out = vendor_compiler_version();
    text_append(out, "; runq %d.%d.%d; headers %s", RQ_VERSION_MAJOR, RQ_VERSION_MINOR, RQ_VERSION_PATCH,
                gpu_headers_digest);
    const vendor_compiler *compiler = &vendor_compiler_traits;
    append_options(out, compiler->options);
    append_options(out, compiler->strict_options);
    append_options(out, compiler->fast_options);
    append_options(out, compiler->contract_options);
    append_options(out, compiler->debug_options);
    return RQ_OK;
}
