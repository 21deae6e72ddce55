/*
 * One compilation by hipRTC. It goes in two steps, from source to LLVM's intermediate code and from that to an image,
 * so that zeros.c can come between them. Code that zeros.c leaves alone gives the image that one step would.
 */
#include "symbols.h"
#include "zeros.h"

#include <pthread.h>

struct vendor_program {
    const char *source;
    const vendor_headers *headers;
    hiprtcProgram of_source; /* It has the log, and the image too unless ... */
    hiprtcProgram of_code;   /* ... this is not NULL. */
};

/* The options of both steps, with room for those of either. */
typedef struct option_list {
    const char **options;
    int count;
} option_list;

/* Older versions keep LLVM's options in globals, with no lock of their own. */
static pthread_mutex_t compiler_lock = PTHREAD_MUTEX_INITIALIZER;

int vendor_create_program(const char *target, const char *source, const vendor_headers *headers, vendor_program **out)
{
    (void)target;
    vendor_program *program = malloc(sizeof *program);
    if (!program) {
        return HIPRTC_ERROR_OUT_OF_MEMORY;
    }
    *program = (vendor_program){.source = source, .headers = headers};
    *out = program;
    return 0;
}

static void discard_step(hiprtcProgram *step)
{
    if (*step) {
        (void)compiler.hiprtcDestroyProgram(step);
        *step = NULL;
    }
}

void vendor_destroy_program(vendor_program *program)
{
    discard_step(&program->of_source);
    discard_step(&program->of_code);
    free(program);
}

/* Leaves a step in `out` even if it fails, for its log. `more` ends in NULL. */
static int run_step(const char *text, const vendor_headers *headers, option_list list, const char *const *more,
                    hiprtcProgram *out)
{
    for (; *more; more++) {
        list.options[list.count++] = *more;
    }
    VENDOR_TRY(compiler.hiprtcCreateProgram(out, text, "module.hip", headers->count, headers->texts, headers->names));
    pthread_mutex_lock(&compiler_lock);
    const hiprtcResult result = compiler.hiprtcCompileProgram(*out, list.count, list.options);
    pthread_mutex_unlock(&compiler_lock);
    return (int)result;
}

/* The caller frees it. */
static int read_guarded_code(hiprtcProgram step, char **out)
{
    size_t size = 0;
    VENDOR_TRY(compiler.measure_code(step, &size));
    char *code = calloc(size + 1, 1);
    int result = code ? (int)compiler.read_code(step, code) : HIPRTC_ERROR_OUT_OF_MEMORY;
    if (result == 0 && !(*out = guard_sums_with_zero(code))) {
        result = HIPRTC_ERROR_OUT_OF_MEMORY;
    }
    free(code);
    return result;
}

/* The first option has hipRTC stop at the intermediate code, and the second undoes what it means to the compiler. */
#define TO_CODE_AS_TEXT "-fgpu-rdc", "-fno-gpu-rdc", "-Xclang", "-emit-llvm"

static int compile_to_code(vendor_program *program, option_list list)
{
    /* From LLVM 19 on, the math library is inlined only on request. */
    static const char *const newer[] = {TO_CODE_AS_TEXT, "-Xclang", "-mno-link-builtin-bitcode-postopt", NULL};
    static const char *const older[] = {TO_CODE_AS_TEXT, NULL};
    int result = run_step(program->source, program->headers, list, newer, &program->of_source);
    if (result != HIPRTC_ERROR_COMPILATION) {
        return result;
    }
    discard_step(&program->of_source);
    result = run_step(program->source, program->headers, list, older, &program->of_source);

    /* ROCm 5.7 then tries to read the text as bitcode, says so on stderr and fails, but it has the text. */
    size_t size = 0;
    const bool has_text = program->of_source && compiler.measure_code(program->of_source, &size) == 0 && size > 0;
    return has_text ? 0 : result;
}

static int compile_in_two_steps(vendor_program *program, const char *target, option_list list)
{
    VENDOR_TRY(compile_to_code(program, list));

    rq_text processor = {""};
    text_append(&processor, "-mcpu=%s", target);
    const char *const to_image[] = {"-xir", "--target=amdgcn-amd-amdhsa", processor.text, "-nogpulib",
                                    /* The optimiser has had its turn. */
                                    "-Xclang", "-disable-llvm-passes", NULL};
    char *code = NULL;
    VENDOR_TRY(read_guarded_code(program->of_source, &code));
    const int result = run_step(code, &(vendor_headers){0}, list, to_image, &program->of_code);
    free(code);
    return result;
}

int vendor_compile_program(vendor_program *program, const char *target, const char **options, int count)
{
    rq_text architecture = {""};
    text_append(&architecture, "--gpu-architecture=%s", target);
    options[count++] = architecture.text;
    if (library_major_version(&compiler_library) >= 6) {
        options[count++] = "-mcode-object-version=5"; /* Later defaults would not load on ROCm 6.3 and before. */
    } else {
        options[count++] = "-DRQ_MOST_STACK_ROOM=12288"; /* It gives recursion 16 KiB, whatever the runtime's limit. */
    }
    const option_list list = {options, count};
    if (compiler.measure_code && compiler.read_code) {
        const int result = compile_in_two_steps(program, target, list);
        if (result == 0 || result == HIPRTC_ERROR_OUT_OF_MEMORY) {
            return result;
        }
        /* If the source is at fault, one step's log tells where. */
        discard_step(&program->of_source);
        discard_step(&program->of_code);
    }
    return run_step(program->source, program->headers, list, (const char *const[]){NULL}, &program->of_source);
}

int vendor_read_output(vendor_program *program, const char *target, vendor_output output, char *to, size_t *size)
{
    (void)target;
    hiprtcProgram step = output == VENDOR_IMAGE && program->of_code ? program->of_code : program->of_source;
    if (!step) {
        return HIPRTC_ERROR_INVALID_PROGRAM;
    }
    if (output == VENDOR_LOG) {
        return (int)(to ? compiler.hiprtcGetProgramLog(step, to) : compiler.hiprtcGetProgramLogSize(step, size));
    }
    return (int)(to ? compiler.hiprtcGetCode(step, to) : compiler.hiprtcGetCodeSize(step, size));
}
