/*
 * NVRTC. Version 13 dropped old targets, and 12 lacks new ones, so a machine may need both. The one that the search
 * finds first does all that it can. The other is loaded when a target, or the version of all that compiles, calls for
 * it.
 */
#include "symbols.h"

#include <pthread.h>
#include <string.h>

#define IEEE_OPTIONS "--prec-div=true", "--prec-sqrt=true", "--ftz=false"

const vendor_compiler vendor_compiler_traits = {
    .name = "NVRTC",
    .usual_targets = (const char *const[]){"sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_75", NULL},
    .options =
        (const char *const[]){
            "--std=c++20", /* Before that, it refuses designated initialisers. */
            "-default-device", "--device-int128",
            /* Valid C: changes of sign or width, unused names, narrowing in braces, strings as `char *`, volatile. */
            "--diag-suppress=68,69,177,550,2361,2362,2464,3010,3011,3012,3013",
            /*
             * The optimiser takes each copy of a struct of up to 8 KiB apart, element by element, which can take
             * minutes. These stop it at what a thread's 255 registers can hold. NVIDIA does not document them.
             */
            "-Xnvvm=-Xopt", "-Xnvvm=-sroa-size-limit=1020", "-Xnvvm=-Xopt", "-Xnvvm=-large-aggr-store-limit=1021",
            NULL},
    .strict_options = (const char *const[]){"--fmad=false", IEEE_OPTIONS, NULL},
    .fast_options = (const char *const[]){"--use_fast_math", NULL},
    .contract_options = (const char *const[]){"--fmad=true", IEEE_OPTIONS, NULL},
    .debug_options = (const char *const[]){"--generate-line-info", NULL},
};

/* One version of the library. */
typedef struct nvrtc {
    library opened;
    compiler_table calls;
    int major, minor;
    int architectures[256], architecture_count; /* Those that it knows, in rising order. */
} nvrtc;

struct vendor_program {
    const nvrtc *compiler;
    nvrtcProgram handle;
};

static const char *const sonames[] = {"libnvrtc.so.13", "libnvrtc.so.12", NULL};
static nvrtc first, second;
static pthread_once_t second_once = PTHREAD_ONCE_INIT;
static bool has_second;

/* NVRTC opens this library by name alone, and so misses it in a toolkit that is not on the loader's path. */
static void open_builtins(const nvrtc *compiler)
{
    char soname[64];
    snprintf(soname, sizeof soname, "libnvrtc-builtins.so.%d.%d", compiler->major, compiler->minor);
    const library_search search = {.sonames = (const char *const[]){soname, NULL}, .beside = compiler->opened.path};
    library builtins;
    (void)library_open(&search, soname, &builtins, NULL); /* If this fails, NVRTC's log says so. */
}

static rq_status open_nvrtc(const char *const *wanted, nvrtc *out, rq_error *error)
{
    const library_search search = {
        .sonames = wanted,
        .variables = (const char *const[]){"CUDA_HOME", "CUDA_PATH", NULL},
        .usual_root = "/usr/local/cuda",
    };
    compiler_table *table = &out->calls;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(COMPILER_SYMBOLS)};
    RQ_TRY(library_open(&search, "compiler (NVRTC, from the CUDA Toolkit)", &out->opened, error));
    RQ_TRY(library_bind(&out->opened, symbols, COUNT_OF(symbols), error));

    if (table->nvrtcVersion(&out->major, &out->minor) != NVRTC_SUCCESS ||
        table->nvrtcGetNumSupportedArchs(&out->architecture_count) != NVRTC_SUCCESS ||
        out->architecture_count > (int)COUNT_OF(out->architectures) ||
        table->nvrtcGetSupportedArchs(out->architectures) != NVRTC_SUCCESS) {
        return rq_fail(error, RQ_ERROR_DEVICE, "%s does not tell its version and targets", out->opened.path);
    }
    open_builtins(out);
    return RQ_OK;
}

/* A CUDA 12 driver cannot load what NVRTC 13 makes. */
static const char *const *usable_sonames(void)
{
    return started_version == 12 ? sonames + 1 : sonames;
}

rq_status vendor_open_compiler(rq_error *error)
{
    return open_nvrtc(usable_sonames(), &first, error);
}

static void open_second(void)
{
    for (const char *const *soname = usable_sonames(); *soname; soname++) {
        if (strcmp(*soname, first.opened.soname) != 0) {
            has_second = open_nvrtc((const char *const[]){*soname, NULL}, &second, NULL) == RQ_OK;
        }
    }
}

/* NULL if the other version is absent or does not load. */
static const nvrtc *second_compiler(void)
{
    pthread_once(&second_once, open_second);
    return has_second ? &second : NULL;
}

static void append_version(const nvrtc *compiler, rq_text *text)
{
    text_append(text, "NVRTC %d.%d in ", compiler->major, compiler->minor);
    library_append_release(&compiler->opened, text);
}

rq_text vendor_compiler_version(void)
{
    rq_text version = {""};
    append_version(&first, &version);
    if (second_compiler()) {
        text_append(&version, ", then ");
        append_version(&second, &version);
    }
    return version;
}

/* ---- Targets ---- */

/* The newest architecture that a compiler knows, up to this one, or 0. */
static int newest_up_to(const nvrtc *compiler, int architecture)
{
    int newest = 0;
    for (int k = 0; k < compiler->architecture_count && compiler->architectures[k] <= architecture; k++) {
        newest = compiler->architectures[k];
    }
    return newest;
}

/* The compiler that knows an architecture, or else comes nearest to it. */
static const nvrtc *compiler_for(int architecture)
{
    const int known = newest_up_to(&first, architecture);
    if (known < architecture && second_compiler() && newest_up_to(&second, architecture) > known) {
        return &second;
    }
    return &first;
}

/* Whether the architecture comes with the target's suffix, if it has one. */
static bool has_valid_suffix(const target_parts *parts)
{
    return !parts->suffix || parts->architecture >= (parts->suffix == 'a' ? 90 : 100);
}

static void append_targets(const nvrtc *compiler, rq_text *text)
{
    text_append(text, "NVRTC %d.%d knows ", compiler->major, compiler->minor);
    for (int k = 0; k < compiler->architecture_count; k++) {
        text_append(text, "sm_%d, ", compiler->architectures[k]);
    }
    text_append(text, "and each as compute_NN for PTX. ");
}

static rq_status refuse_target(const char *target, rq_error *error)
{
    rq_text choices = {""};
    append_targets(&first, &choices);
    if (second_compiler()) {
        append_targets(&second, &choices);
    }
    return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                   "NVRTC does not know the target \"%s\". %sCUDA_HOME can name another toolkit", target, choices.text);
}

rq_status vendor_choose_target(const char *target, bool nearest, rq_text *out, rq_error *error)
{
    target_parts parts;
    if (!parse_target(target, &parts) || !has_valid_suffix(&parts)) {
        return refuse_target(target, error);
    }
    const int known = newest_up_to(compiler_for(parts.architecture), parts.architecture);
    *out = (rq_text){""};
    if (known == parts.architecture) {
        text_append(out, "%s", target);
    } else if (known && nearest) {
        text_append(out, "%s_%d", known / 10 == parts.architecture / 10 ? "sm" : "compute", known);
    } else {
        return refuse_target(target, error);
    }
    return RQ_OK;
}

/* ---- Programs ---- */

int vendor_create_program(const char *target, const char *source, const vendor_headers *headers, vendor_program **out)
{
    target_parts parts;
    if (!parse_target(target, &parts)) {
        return NVRTC_ERROR_INVALID_OPTION;
    }
    vendor_program *program = malloc(sizeof *program);
    if (!program) {
        return NVRTC_ERROR_OUT_OF_MEMORY;
    }
    program->compiler = compiler_for(parts.architecture);
    const nvrtcResult result = program->compiler->calls.nvrtcCreateProgram(
        &program->handle, source, "module.cu", headers->count, headers->texts, headers->names);
    if (result != NVRTC_SUCCESS) {
        free(program);
        return (int)result;
    }
    *out = program;
    return 0;
}

void vendor_destroy_program(vendor_program *program)
{
    (void)program->compiler->calls.nvrtcDestroyProgram(&program->handle);
    free(program);
}

int vendor_compile_program(vendor_program *program, const char *target, const char **options, int count)
{
    const nvrtc *compiler = program->compiler;
    rq_text architecture = {""};
    text_append(&architecture, "--gpu-architecture=%s", target);
    options[count++] = architecture.text;
    if (compiler->major * 100 + compiler->minor >= 1209) {
        options[count++] = "--no-cache"; /* Its cache would start the driver, and the core has one of its own. */
    }
    return (int)compiler->calls.nvrtcCompileProgram(program->handle, count, options);
}

int vendor_read_output(vendor_program *program, const char *target, vendor_output output, char *to, size_t *size)
{
    const compiler_table *calls = &program->compiler->calls;
    nvrtcProgram handle = program->handle;
    target_parts parts;
    if (output == VENDOR_LOG) {
        return (int)(to ? calls->nvrtcGetProgramLog(handle, to) : calls->nvrtcGetProgramLogSize(handle, size));
    }
    if (!parse_target(target, &parts) || !parts.is_ptx) {
        return (int)(to ? calls->nvrtcGetCUBIN(handle, to) : calls->nvrtcGetCUBINSize(handle, size));
    }
    if (!to) {
        return (int)calls->nvrtcGetPTXSize(handle, size);
    }
    VENDOR_TRY(calls->nvrtcGetPTX(handle, to));
    *size = strlen(to); /* NVRTC counts the final zero. */
    return 0;
}

rq_status vendor_compiler_status(int result)
{
    switch (result) {
    case NVRTC_ERROR_OUT_OF_MEMORY:
        return RQ_ERROR_OUT_OF_MEMORY;
    case NVRTC_ERROR_INVALID_OPTION:
        return RQ_ERROR_UNSUPPORTED;
    default:
        return RQ_ERROR_COMPILE;
    }
}

const char *vendor_explain_compiler(int result)
{
    return first.calls.nvrtcGetErrorString((nvrtcResult)result);
}
