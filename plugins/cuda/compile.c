/* NVRTC. */
#include "symbols.h"

#include <string.h>

const vendor_compiler vendor_compiler_traits = {
    .name = "NVRTC",
    .usual_targets = (const char *const[]){"sm_75", "sm_80", "sm_90", "sm_100", "sm_120", "compute_75", NULL},
    .options =
        (const char *const[]){
            "--std=c++20", /* Before that, it refuses designated initialisers. */
            "-default-device", "--device-int128", "--prec-div=true", "--prec-sqrt=true", "--ftz=false",
            /* Valid C: changes of sign or width, unused names, narrowing in braces, strings as `char *`, volatile. */
            "--diag-suppress=68,69,177,550,2361,2362,2464,3010,3011,3012,3013", NULL},
    .strict_options = (const char *const[]){"--fmad=false", NULL},
    .contract_options = (const char *const[]){"--fmad=true", NULL},
    .debug_options = (const char *const[]){"--generate-line-info", NULL},
};

static compiler_table compiler;
static int major_version, minor_version;
static int architectures[256], architecture_count; /* Those that NVRTC knows, in rising order. */

rq_status vendor_find_compiler(vendor_compiler_files *out, rq_error *error)
{
    static const char *const sonames[] = {"libnvrtc.so.13", "libnvrtc.so.12", NULL};
    const bool needs_12 = started_version == 12; /* That driver cannot load what NVRTC 13 makes. */
    const library_search search = {
        .sonames = needs_12 ? sonames + 1 : sonames,
        .variables = (const char *const[]){"CUDA_HOME", "CUDA_PATH", NULL},
        .usual_root = "/usr/local/cuda",
    };
    return library_find(&search, "compiler (NVRTC, from the CUDA Toolkit)", &out->front, error);
}

/* NVRTC opens this library by name alone, and so misses it in a toolkit that is not on the loader's path. */
static void open_builtins(const library_file *front)
{
    char soname[64];
    snprintf(soname, sizeof soname, "libnvrtc-builtins.so.%d.%d", major_version, minor_version);
    const library_search search = {.sonames = (const char *const[]){soname, NULL}, .beside = front->path};
    library_file file;
    library opened;
    if (library_find(&search, soname, &file, NULL) == RQ_OK) {
        (void)library_open(&file, &opened, NULL); /* If this fails, NVRTC's log says so. */
    }
}

rq_status vendor_open_compiler(const vendor_compiler_files *files, rq_error *error)
{
    library opened;
    compiler_table *table = &compiler;
    const library_symbol symbols[] = {LIBRARY_SYMBOLS(COMPILER_SYMBOLS)};
    RQ_TRY(library_open(&files->front, &opened, error));
    RQ_TRY(library_bind(&opened, symbols, COUNT_OF(symbols), error));

    if (compiler.nvrtcVersion(&major_version, &minor_version) != NVRTC_SUCCESS ||
        compiler.nvrtcGetNumSupportedArchs(&architecture_count) != NVRTC_SUCCESS ||
        architecture_count > (int)COUNT_OF(architectures) ||
        compiler.nvrtcGetSupportedArchs(architectures) != NVRTC_SUCCESS) {
        return rq_fail(error, RQ_ERROR_DEVICE, "%s does not tell its version and targets", files->front.path);
    }
    open_builtins(&files->front);
    return RQ_OK;
}

/* The newest architecture that NVRTC knows, up to this one, or 0. */
static int newest_up_to(int architecture)
{
    int newest = 0;
    for (int k = 0; k < architecture_count && architectures[k] <= architecture; k++) {
        newest = architectures[k];
    }
    return newest;
}

static bool has_suffix(const target_parts *parts)
{
    return !parts->suffix || parts->architecture >= (parts->suffix == 'a' ? 90 : 100);
}

rq_status vendor_choose_target(const char *target, bool nearest, rq_text *out, rq_error *error)
{
    target_parts parts = {0};
    const int known = parse_target(target, &parts) && has_suffix(&parts) ? newest_up_to(parts.architecture) : 0;
    *out = (rq_text){""};
    if (known && known == parts.architecture) {
        text_append(out, "%s", target);
        return RQ_OK;
    }
    if (known && nearest) {
        text_append(out, "%s_%d", known / 10 == parts.architecture / 10 ? "sm" : "compute", known);
        return RQ_OK;
    }
    rq_text choices = {""};
    for (int k = 0; k < architecture_count; k++) {
        text_append(&choices, "sm_%d, ", architectures[k]);
    }
    return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                   "NVRTC %d.%d does not know the target \"%s\". It knows %sand each as compute_NN for PTX. CUDA_HOME "
                   "can name another toolkit",
                   major_version, minor_version, target, choices.text);
}

int vendor_create_program(const char *source, const vendor_headers *headers, vendor_program **out)
{
    nvrtcProgram program = NULL;
    VENDOR_TRY(
        compiler.nvrtcCreateProgram(&program, source, "module.cu", headers->count, headers->texts, headers->names));
    *out = (vendor_program *)program;
    return 0;
}

void vendor_destroy_program(vendor_program *program)
{
    nvrtcProgram handle = (nvrtcProgram)program;
    (void)compiler.nvrtcDestroyProgram(&handle);
}

int vendor_compile_program(vendor_program *program, const char *target, const char **options, int count)
{
    rq_text architecture = {""};
    text_append(&architecture, "--gpu-architecture=%s", target);
    options[count++] = architecture.text;
    if (major_version * 100 + minor_version >= 1209) {
        options[count++] = "--no-cache"; /* Its cache would start the driver, and the core has one of its own. */
    }
    return (int)compiler.nvrtcCompileProgram((nvrtcProgram)program, count, options);
}

int vendor_read_output(vendor_program *program, const char *target, vendor_output output, char *to, size_t *size)
{
    nvrtcProgram handle = (nvrtcProgram)program;
    target_parts parts;
    if (output == VENDOR_LOG) {
        return (int)(to ? compiler.nvrtcGetProgramLog(handle, to) : compiler.nvrtcGetProgramLogSize(handle, size));
    }
    if (!parse_target(target, &parts) || !parts.is_ptx) {
        return (int)(to ? compiler.nvrtcGetCUBIN(handle, to) : compiler.nvrtcGetCUBINSize(handle, size));
    }
    VENDOR_TRY(to ? compiler.nvrtcGetPTX(handle, to) : compiler.nvrtcGetPTXSize(handle, size));
    if (to) {
        *size = strlen(to); /* NVRTC counts the final zero. */
    }
    return 0;
}

rq_status vendor_compiler_status(int result)
{
    return result == NVRTC_ERROR_OUT_OF_MEMORY    ? RQ_ERROR_OUT_OF_MEMORY
           : result == NVRTC_ERROR_INVALID_OPTION ? RQ_ERROR_UNSUPPORTED
                                                  : RQ_ERROR_COMPILE;
}

const char *vendor_explain_compiler(int result)
{
    return compiler.nvrtcGetErrorString((nvrtcResult)result);
}
