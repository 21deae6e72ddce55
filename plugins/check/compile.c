#include "compile.h"

#include "compiler.h"
#include "embedded.h"
#include "hooks.h"
#include "module.h"
#include "source_version.h"

#include "check/check.h"
#include "print/print.h"
#include "tokens/library.h"
#include "watch/watch.h"

#include <inttypes.h>
#include <stdlib.h>

/* Hooks leave little to optimise. With the last two, gcc mostly fuses the operations that it fuses at -O3. */
#define OPTIMIZED "-O1 -fexpensive-optimizations -fpeel-loops"

/* The arithmetic is that of the host's code: see tools/runq-cc/object.c. */
static const char common_flags[] = "-std=c11 -w -DRQ_HOST_CODE -fvisibility=hidden -fno-math-errno "
                                   "-fno-stack-clash-protection -Wl,-z,defs";

static const char *flags_for(context *run, const rq_compile_request *request, const char *version)
{
    const uint32_t flags = request->flags;
    return format(run, "%s %s %s%s%s%s", common_flags, flags & RQ_COMPILE_UNOPTIMIZED ? "-O0" : OPTIMIZED,
                  flags & RQ_COMPILE_STRICT ? "-ffp-contract=off" : "-ffp-contract=fast",
                  same(request->target, "baseline") ? "" : " -mavx2 -mfma", flags & RQ_COMPILE_DEBUG ? " -g" : "",
                  strstr(version, "clang") ? " -fbracket-depth=8192" : "");
}

/* ---- The code ---- */

static const char *uses_of(context *run, const kernel *listed)
{
    text uses = new_text(run);
    for (size_t k = 0; k < listed->arguments.count; k++) {
        const argument *next = &listed->arguments.items[k];
        const bool is_own = next->writes == EXTENT_OWN && next->reads != EXTENT_ANY && !listed->reads_elsewhere;
        const int use = !next->writes ? RQ_WATCH_ONLY_READS : is_own ? RQ_WATCH_OWN_ITEM : RQ_WATCH_ANY_USE;
        put(&uses, "%c", next->has_atomics ? RQ_WATCH_ANY_USE : use);
    }
    return listed->writes_elsewhere ? "0" : quoted(run, uses.bytes);
}

static void put_kernels(text *code, unit *source)
{
    put(code, "static const rq_watch_kernel rq_watch_kernels[] = {\n");
    for (size_t k = 0; k < source->kernels.count; k++) {
        const kernel *listed = &source->kernels.items[k];
        const char *name = listed->function->name->text;
        const uint64_t frame_bytes = frame_bytes_under(source, listed);
        put(code, "{%s, %s, %" PRIu64 ", RQ_HOST_KERNEL(%s)},\n", quoted(source->run, name),
            uses_of(source->run, listed), frame_bytes, name);
    }
    put(code, "{0}};\n");
}

static void put_sites(text *code, const watched_unit *watched)
{
    put(code, "static const rq_watch_site rq_watch_sites[] = {{\"the library\"},\n");
    for (size_t k = 0; k < watched->sites.count; k++) {
        const token *at = watched->sites.items[k];
        put(code, "{%s, %" PRIu32 "},\n", quoted(code->run, at->file->path), at->line);
    }
    put(code, "};\n");
}

static const char *watched_code(context *run, const rq_compile_request *request)
{
    const char *module_source = request->source;
    unit *source =
        duplicate(run, &(unit){.run = run, .text = module_source, .size = strlen(module_source)}, sizeof(unit));
    if (!read_unit(source)) {
        fail_again(run);
    }
    /*
     * The host's code of release 0.1 calls the C library. Only the lack of traits in its table tells its source apart:
     * later releases keep its RQ_SOURCE_VERSION, so that its plugins take their sources.
     */
    const bool has_own_math = !(request->flags & RQ_COMPILE_STRICT) && strstr(module_source, "#define RQ_STOPS_") &&
                              takes_vector_math(source);
    const watched_unit watched = watch_unit(source);
    text code = new_text(run);
    put(&code, "%s%s%s%s", has_own_math ? "#define RQ_WATCH_VECTOR_MATH\n" : "", (const char *)embedded_header,
        has_own_math ? elementary_text : "", print_unit(source, FOR_HOST));
    put_kernels(&code, source);
    put_sites(&code, &watched);
    put(&code, "rq_watch_module rq_watched = {rq_watch_kernels, rq_watch_sites, %d, rq_watch_first, rq_watch_last};\n",
        watched.has_fences);
    return code.bytes;
}

/* ---- The entries ---- */

/* One call of an entry. */
typedef struct compilation {
    context run;
    const rq_compile_request *request;
    const char *version;
    text said, library;
} compilation;

static void ask_version(void *data)
{
    compilation *job = data;
    job->version = compiler_version(&job->run);
}

static void build_library(void *data)
{
    compilation *job = data;
    context *run = &job->run;
    job->said = new_text(run);
    ask_version(job);
    job->library =
        compiler_build(run, watched_code(run, job->request), flags_for(run, job->request, job->version), &job->said);
}

/* The first line of a step's failure. One that has no place starts with the words that would follow it. */
static rq_status describe_failure_of(const compilation *job, rq_error *error)
{
    static const char no_place[] = ": error: ";
    const char *reason = job->run.message + (starts_with(job->run.message, no_place) ? strlen(no_place) : 0);
    return rq_fail(error, RQ_ERROR_COMPILE, "%.*s", (int)strcspn(reason, "\n"), reason);
}

static rq_status hand_over(const compilation *job, rq_compile_result *result, rq_error *error)
{
    result->data = malloc(job->library.size + 1);
    if (!result->data) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for the code of %s", job->request->name);
    }
    memcpy(result->data, job->library.bytes, job->library.size + 1);
    result->size = job->library.size;
    return RQ_OK;
}

static rq_status compile_job(compilation *job, rq_compile_result *result, rq_error *error)
{
    RQ_TRY(require_known_source_version(job->request, error));
    if (!attempt_with_default_arithmetic(&job->run, build_library, job)) {
        return describe_failure_of(job, error);
    }
    return hand_over(job, result, error);
}

rq_status compile_watched(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    if (!(request->flags & RQ_COMPILE_NEAREST)) {
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "it takes no image, and builds its own code when a kernel runs");
    }
    compilation job = {.request = request};
    const rq_status status = compile_job(&job, result, error);
    result->log = job.said.size > 0 ? strdup(job.said.bytes) : NULL;
    context_release(&job.run);
    if (status != RQ_OK && status != RQ_ERROR_OUT_OF_MEMORY) {
        module_warn_unwatched(error->message);
    }
    return status;
}

rq_status compile_identity(rq_text *out, rq_error *error)
{
    compilation job = {0};
    const rq_status status = attempt(&job.run, ask_version, &job) ? RQ_OK : describe_failure_of(&job, error);
    if (status == RQ_OK) {
        snprintf(out->text, sizeof out->text, "%s %s", embedded_digest, job.version);
    }
    context_release(&job.run);
    return status;
}
