/* The shim's hipRTC: NVRTC, after a few lines that define what the hip plugin's device.h takes from AMD's compiler. */
#include "shim.h"

#include <pthread.h>

/* A wave runs in step, so its shuffle is one of all the threads that the warp has. */
static const char prelude[] = "#define __builtin_memcpy ::memcpy\n"
                              "#define __builtin_amdgcn_s_sleep(time) __nanosleep(time)\n"
                              "#define __shfl_down shim_shuffle_down\n"
                              "static __inline__ unsigned shim_shuffle_down(unsigned word, unsigned distance)\n"
                              "{\n"
                              "    const unsigned lanes = min(32U, blockDim.x - threadIdx.x / 32 * 32);\n"
                              "    return __shfl_down_sync(0xffffffffU >> (32 - lanes), word, distance);\n"
                              "}\n"
                              "#define SHIM_MASK(first, count) (0xffffffffU >> (32 - (count)) << (first))\n"
                              "#define rq_shuffle(word, lane, ...) __shfl_sync(SHIM_MASK(__VA_ARGS__), word, lane)\n"
                              "#define rq_vote(truth, ...) __any_sync(SHIM_MASK(__VA_ARGS__), truth)\n"
                              "#define rq_meet(...) __syncwarp(SHIM_MASK(__VA_ARGS__))\n"
                              "#define RQ_BOUNDS(threads, blocks, is_lavish) __launch_bounds__(threads, blocks)\n"
                              "static __inline__ void rq_end_thread() { asm volatile(\"exit;\" : : : \"memory\"); }\n"
                              "static __inline__ unsigned rq_stack_depth()\n"
                              "{\n"
                              "    unsigned long pointer;\n"
                              "    asm volatile(\"stacksave.u64 %0;\" : \"=l\"(pointer));\n"
                              "    return 0x80000000 - (unsigned)pointer;\n"
                              "}\n";

#define TARGET_OPTION "--gpu-architecture=gfx0"
#define ANY_CUBIN "sm_90" /* Where only the kind of target matters. Every NVRTC knows this one. */

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_open;

static void open_nvrtc(void)
{
    is_open = vendor_open_compiler(NULL) == RQ_OK;
}

static hiprtcResult result_of(int nvrtc_result)
{
    return nvrtc_result <= HIPRTC_ERROR_INTERNAL_ERROR ? (hiprtcResult)nvrtc_result : HIPRTC_ERROR_INTERNAL_ERROR;
}

const char *hiprtcGetErrorString(hiprtcResult result)
{
    return is_open ? vendor_explain_compiler((int)result) : "the shim has no NVRTC";
}

/* HIP's headers differ in the constness of these lists. */
hiprtcResult create_program(hiprtcProgram *program, const char *source, const char *name, int count, const char **texts,
                            const char **names) EXPORTED_AS("hiprtcCreateProgram");
hiprtcResult create_program(hiprtcProgram *program, const char *source, const char *name, int count, const char **texts,
                            const char **names)
{
    pthread_once(&once, open_nvrtc);
    char *whole = NULL;
    if (!is_open || asprintf(&whole, "%s#line 1 \"%s\"\n%s", prelude, name, source) < 0) {
        return HIPRTC_ERROR_PROGRAM_CREATION_FAILURE;
    }
    const int result =
        vendor_create_program(ANY_CUBIN, whole, &(vendor_headers){count, names, texts}, (vendor_program **)program);
    free(whole);
    return result_of(result);
}

hiprtcResult compile_program(hiprtcProgram program, int count, const char **options)
    EXPORTED_AS("hiprtcCompileProgram");
hiprtcResult compile_program(hiprtcProgram program, int count, const char **options)
{
    /* NVRTC does not know clang's pragmas. */
    const char *translated[64] = {"--diag-suppress=161"};
    int used = 1;
    for (const char *const *option = vendor_compiler_traits.options; *option; option++) {
        translated[used++] = *option;
    }
    char target[32] = "";
    for (int k = 0; k < count; k++) {
        if (strncmp(options[k], TARGET_OPTION, strlen(TARGET_OPTION)) == 0) {
            snprintf(target, sizeof target, "sm_%ld", strtol(options[k] + strlen(TARGET_OPTION), NULL, 10));
        } else if (strcmp(options[k], "-ffp-contract=off") == 0) {
            translated[used++] = "--fmad=false";
        } else if (strncmp(options[k], "-D", 2) == 0) {
            translated[used++] = options[k];
        }
    }
    return result_of(vendor_compile_program((vendor_program *)program, target, translated, used));
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *prog)
{
    vendor_destroy_program((vendor_program *)*prog);
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram prog, size_t *logSizeRet)
{
    return result_of(vendor_read_output((vendor_program *)prog, ANY_CUBIN, VENDOR_LOG, NULL, logSizeRet));
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram prog, char *log)
{
    return result_of(vendor_read_output((vendor_program *)prog, ANY_CUBIN, VENDOR_LOG, log, &(size_t){0}));
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram prog, size_t *codeSizeRet)
{
    const int result = vendor_read_output((vendor_program *)prog, ANY_CUBIN, VENDOR_IMAGE, NULL, codeSizeRet);
    *codeSizeRet += sizeof(shim_image_header);
    return result_of(result);
}

hiprtcResult hiprtcGetCode(hiprtcProgram prog, char *code)
{
    const shim_image_header header = {SHIM_MAGIC};
    memcpy(code, &header, sizeof header);
    return result_of(
        vendor_read_output((vendor_program *)prog, ANY_CUBIN, VENDOR_IMAGE, code + sizeof header, &(size_t){0}));
}
