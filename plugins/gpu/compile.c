/* Compiles a module's source with the vendor's run-time compiler, which is loaded when it is first needed. */
#include "gpu.h"

#include <runq/gpu/launch.h>

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* What goes around a module's source. */
#define SOURCE_FRAME "#include \"device.h\"\nRQ_SOURCE_BEGIN\n%s\nRQ_SOURCE_END\n"

enum {
    MAX_OPTIONS = 48
};

/* A step that is taken once for the process, and how it went. */
typedef struct step {
    pthread_once_t once;
    rq_status status;
    rq_error error;
} step;

static step finding = {.once = PTHREAD_ONCE_INIT}, opening = {.once = PTHREAD_ONCE_INIT};
static vendor_compiler_files files;

static rq_status take(step *which, void (*action)(void), rq_error *error)
{
    pthread_once(&which->once, action);
    return which->status == RQ_OK ? RQ_OK : rq_fail(error, which->status, "%s", which->error.message);
}

static void find_compiler(void)
{
    finding.status = vendor_find_compiler(&files, &finding.error);
}

static void open_compiler(void)
{
    opening.status = vendor_open_compiler(&files, &opening.error);
}

static rq_status require_compiler(rq_error *error)
{
    RQ_TRY(take(&finding, find_compiler, error));
    return take(&opening, open_compiler, error);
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
    }
    count =
        add_options(options, count, flags & RQ_COMPILE_STRICT ? compiler->strict_options : compiler->contract_options);
    return flags & RQ_COMPILE_DEBUG ? add_options(options, count, compiler->debug_options) : count;
}

static rq_status check_compiler(int result, const char *action, rq_error *error)
{
    if (result == 0) {
        return RQ_OK;
    }
    return rq_fail(error, vendor_compiler_status(result), "%s (%s) cannot %s: %s", vendor_compiler_traits.name,
                   files.front.path, action, vendor_explain_compiler(result));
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
    return *size == 0 ? RQ_OK
                      : check_compiler(vendor_read_output(program, target, output, *bytes, size), action, error);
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

static rq_status build(vendor_program *program, const rq_compile_request *request, const char *target,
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
        const char *cause = result->log ? first_error(result->log) : vendor_explain_compiler(outcome);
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

rq_status gpu_compile(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    if (request->source_version > RQ_SOURCE_VERSION) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                       "%s has source of version %" PRIu32 ", and this plugin knows up to %d: install a newer runq",
                       request->name, request->source_version, RQ_SOURCE_VERSION);
    }
    rq_text target;
    RQ_TRY(require_compiler(error));
    RQ_TRY(vendor_choose_target(request->target, request->flags & RQ_COMPILE_NEAREST, &target, error));

    char *source = NULL;
    if (asprintf(&source, SOURCE_FRAME, request->source) < 0) {
        return gpu_fail(GPU_NO_HOST_MEMORY, error, "compile %s", request->name);
    }
    vendor_program *program = NULL;
    rq_status status = check_compiler(vendor_create_program(source, &gpu_headers, &program), "start", error);
    if (status == RQ_OK) {
        status = build(program, request, target.text, result, error);
        vendor_destroy_program(program);
    }
    free(source);
    return status;
}

/* ---- The compiler's identity ---- */

/* 64-bit FNV-1a: enough to tell a few compilers apart. */
#define EMPTY_HASH UINT64_C(0xcbf29ce484222325)

static uint64_t hash_byte(uint64_t hash, unsigned char byte)
{
    return (hash ^ byte) * UINT64_C(0x100000001b3);
}

static uint64_t hash_options(uint64_t hash, uint32_t flags)
{
    const char *options[MAX_OPTIONS];
    const int count = list_options(flags, options);
    for (int k = 0; k < count; k++) {
        for (const char *letter = options[k]; *letter; letter++) {
            hash = hash_byte(hash, (unsigned char)*letter);
        }
        hash = hash_byte(hash, 0);
    }
    return hash;
}

/*
 * Names a library by its size and its first pages, which hold its build id and the addresses of its functions. Its
 * path and date are left out: they differ between the nodes that share a cache.
 */
static rq_status identify_file(const library_file *found, rq_text *out, rq_error *error)
{
    FILE *file = fopen(found->path, "rbe");
    struct stat status;
    bool readable = file && fstat(fileno(file), &status) == 0;
    uint64_t hash = EMPTY_HASH;
    for (int k = 0, byte = 0; readable && k < 64 * 1024 && (byte = getc_unlocked(file)) != EOF; k++) {
        hash = hash_byte(hash, (unsigned char)byte);
    }
    readable = readable && !ferror(file);
    const int cause = errno;
    if (file) {
        fclose(file);
    }
    if (!readable) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "cannot read %s: %s", found->path, strerror(cause));
    }
    text_append(out, "%s %jd %016" PRIx64 ", ", found->soname, (intmax_t)status.st_size, hash);
    return RQ_OK;
}

rq_status gpu_compiler_identity(rq_text *out, rq_error *error)
{
    RQ_TRY(take(&finding, find_compiler, error));
    rq_text identity = {""};
    RQ_TRY(identify_file(&files.front, &identity, error));
    if (files.back.path[0]) {
        RQ_TRY(identify_file(&files.back, &identity, error));
    }
    const uint64_t options = hash_options(hash_options(EMPTY_HASH, RQ_COMPILE_STRICT), RQ_COMPILE_DEBUG);
    text_append(&identity, "options %016" PRIx64 ", headers %s, runq %d.%d.%d", options, gpu_headers_digest,
                RQ_VERSION_MAJOR, RQ_VERSION_MINOR, RQ_VERSION_PATCH);
    *out = identity;
    return RQ_OK;
}
