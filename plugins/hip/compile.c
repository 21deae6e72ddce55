/* hipRTC. It crashes on a target that it does not know, so comgr, which does its work, is asked first. */
#include "symbols.h"

#include <string.h>

/* What comes before a target in comgr's name for it. */
#define TARGET_PREFIX "amdgcn-amd-amdhsa--"

#define IEEE_OPTIONS "-fhip-fp32-correctly-rounded-divide-sqrt", "-fno-gpu-flush-denormals-to-zero"

const vendor_compiler vendor_compiler_traits = {
    .name = "hipRTC",
    .usual_targets = (const char *const[]){"gfx90a", "gfx942", "gfx1100", NULL},
    .options =
        (const char *const[]){"-std=c++17", "-O3",
                              /* Or each image would hold a symbol that is named after a temporary folder. */
                              "-fuse-cuid=none",
                              /* Valid C, about which the host's compiler has had its say. */
                              "-Wno-c++11-narrowing", "-Wno-literal-conversion", "-Wno-constant-conversion",
                              "-Wno-writable-strings", "-Wno-unused", "-Wno-c99-designator", "-Wno-c99-extensions",
                              /* ROCm 5 passes the options to its linker too. */
                              "-Wno-unused-command-line-argument", NULL},
    .strict_options = (const char *const[]){"-ffp-contract=off", IEEE_OPTIONS, NULL},
    /* Not -ffast-math: it would reassociate exact sums, and take the reducers' infinities for undefined. */
    .fast_options =
        (const char *const[]){"-fno-hip-fp32-correctly-rounded-divide-sqrt", "-fgpu-flush-denormals-to-zero", NULL},
    /* The default fuses the module's own arithmetic. -ffp-contract=fast would also undo the math library's care. */
    .contract_options = (const char *const[]){IEEE_OPTIONS, NULL},
    .debug_options = (const char *const[]){"-gline-tables-only", NULL},
};

compiler_table compiler;
library compiler_library;
static library comgr;

/* A running runtime's own hipRTC makes what it can load. With none running, the newest knows the most targets. */
static rq_status open_hiprtc(rq_error *error)
{
    /* Up to ROCm 5.2 it is part of the runtime. */
    static const char *const sonames[] = {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libamdhip64.so.5",
                                          NULL};
    const int running = started_version / 100;
    const library_search search = {
        .sonames = running ? sonames + (7 - running) : sonames,
        .beside = running ? driver_library.path : NULL,
        .variables = rocm_variables,
        .usual_root = ROCM_USUAL_ROOT,
        .newest_wins = true,
    };
    return library_open(&search, "compiler (hipRTC, from ROCm)", &compiler_library, error);
}

/* This is the very one that hipRTC uses: either it has been loaded along with it, or hipRTC will ask for its soname. */
static rq_status open_comgr(rq_error *error)
{
    /* ROCm 6.4 went from the second to the first. */
    static const char *const sonames[] = {"libamd_comgr.so.3", "libamd_comgr.so.2", NULL};
    const library_search search = {
        .sonames = library_major_version(&compiler_library) == 5 ? sonames + 1 : sonames,
        .beside = compiler_library.path,
        .variables = rocm_variables,
        .usual_root = ROCM_USUAL_ROOT,
    };
    return library_open(&search, "comgr, which hipRTC needs", &comgr, error);
}

rq_status vendor_open_compiler(rq_error *error)
{
    compiler_table *table = &compiler;
    const library_symbol hiprtc_symbols[] = {LIBRARY_SYMBOLS(COMPILER_SYMBOLS)};
    const library_symbol comgr_symbols[] = {LIBRARY_SYMBOLS(COMGR_SYMBOLS)};
    RQ_TRY(open_hiprtc(error));
    RQ_TRY(library_bind(&compiler_library, hiprtc_symbols, COUNT_OF(hiprtc_symbols), error));
    RQ_TRY(open_comgr(error));
    return library_bind(&comgr, comgr_symbols, COUNT_OF(comgr_symbols), error);
}

/* hiprtcVersion would not do: it is the same in many releases. */
rq_text vendor_compiler_version(void)
{
    rq_text version = {""};
    library_append_release(&compiler_library, &version);
    text_append(&version, ", ");
    library_append_release(&comgr, &version);
    return version;
}

/* Why a target that comgr may list is of no use, or NULL. hipRTC aborts on these too. */
static const char *objection_to(const char *target)
{
    if (strstr(target, "-generic")) {
        return "is a family, and an image fits only the processor that it names: name each one, or leave them to be "
               "compiled at run time";
    }
    if (strstr(target, "gfx6") == target || strstr(target, "gfx7") == target) {
        return "is too old: it has no shuffles, which came with gfx8";
    }
    return NULL;
}

/* comgr checks the processor, and that it has each feature. */
static bool knows_target(const char *target)
{
    rq_text name = {TARGET_PREFIX};
    text_append(&name, "%s", target);
    comgr_metadata metadata;
    if (compiler.describe_target(name.text, &metadata) != 0) {
        return false;
    }
    (void)compiler.destroy_metadata(metadata);
    return true;
}

static rq_text list_targets(void)
{
    rq_text list = {""};
    size_t count = 0;
    const char *name = NULL;
    for (size_t k = 0; compiler.count_targets(&count) == 0 && k < count && compiler.name_target(k, &name) == 0; k++) {
        const char *target = strstr(name, "gfx");
        if (target && !objection_to(target)) {
            text_append(&list, "%s%s", list.text[0] ? ", " : "", target);
        }
    }
    return list;
}

rq_status vendor_choose_target(const char *target, bool nearest, rq_text *out, rq_error *error)
{
    (void)nearest; /* No processor runs another's code. */
    const char *objection = objection_to(target);
    if (objection) {
        const rq_text choices = list_targets();
        return rq_fail(error, RQ_ERROR_UNSUPPORTED, "the target \"%s\" %s. This hipRTC knows %s", target, objection,
                       choices.text);
    }
    target_parts parts;
    *out = (rq_text){""};
    if (parse_target(target, &parts)) {
        text_append(out, "%s", parts.processor);
        if (parts.sramecc) {
            text_append(out, ":sramecc%c", parts.sramecc);
        }
        if (parts.xnack) {
            text_append(out, ":xnack%c", parts.xnack);
        }
        if (knows_target(out->text)) {
            return RQ_OK;
        }
    }
    const rq_text choices = list_targets();
    return rq_fail(error, RQ_ERROR_UNSUPPORTED,
                   "hipRTC (%s) does not know the target \"%s\". ROCM_PATH can name a newer ROCm. This one knows %s, "
                   "each with :sramecc+, :sramecc-, :xnack+ or :xnack- if it has that feature",
                   compiler_library.path, target, choices.text);
}

rq_status vendor_compiler_status(int result)
{
    return result == HIPRTC_ERROR_OUT_OF_MEMORY ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_COMPILE;
}

const char *vendor_explain_compiler(int result)
{
    return compiler.hiprtcGetErrorString((hiprtcResult)result);
}
