/* Where the plugins look for the vendors' libraries, and what they say of real ones that have no device. */
#include "harness.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/stat.h>
#include <unistd.h>

/* The question is "identity", "targets", "devices", or else a device's target to compile for. */
static rq_status put_question(const char *question, rq_text *reply)
{
    if (strcmp(question, "identity") == 0) {
        return runtime->compiler_identity(reply, &error);
    }
    if (strcmp(question, "targets") == 0) {
        return runtime->targets(reply, &error);
    }
    if (strcmp(question, "devices") == 0) {
        return runtime->count_devices(&(int32_t){0}, &error);
    }
    rq_compile_result result = {0};
    RQ_TRY(runtime->compile(&(rq_compile_request){"k", "", RQ_SOURCE_VERSION, RQ_COMPILE_NEAREST, question}, &result,
                            &error));
    snprintf(reply->text, sizeof reply->text, "%s", (const char *)result.data);
    free(result.data);
    return RQ_OK;
}

/* With these arguments the program only asks a plugin one question, in an environment that a test has prepared. */
static int answer(const char *backend, const char *question)
{
    rq_text reply = {""};
    open_plugin_at(library_path(text("runq/librunq_%s.so", backend)));
    const rq_status status = put_question(question, &reply);
    printf("%s%s\n", reply.text, error.message);
    return (int)status;
}

#define ASK(question, ...) run(__VA_ARGS__, build_path("tests/bin/test_gpu_libraries"), under_test->backend, question)

/* An installation whose lib/ holds files of those names, with that text in each. */
static const char *installation(const char *contents, const char *const *names)
{
    const char *root = text("%s/my toolkit", scratch_folder());
    assert_int_equal(mkdir(root, 0700), 0);
    assert_int_equal(mkdir(text("%s/lib", root), 0700), 0);
    for (; *names; names++) {
        write_file(text("%s/lib/%s", root, *names), contents);
    }
    return root;
}

/* Builds a library into an installation's lib/. It looks beside itself for `needed`, which may be NULL. */
static void build_library(const char *root, const char *soname, const char *code, const char *needed)
{
    const char *source = text("%s/library.c", root);
    write_file(source, code);
    assert_succeeds(run("cc", "-w", "-shared", "-fPIC", source, "-o", text("%s/lib/%s", root, soname),
                        text("-Wl,-soname,%s", soname), "-Wl,-rpath,$ORIGIN", "-Wl,--no-as-needed",
                        needed ? text("%s/lib/%s", root, needed) : NULL));
}

/* A ROCm that is damaged stops nobody on a machine with no AMD device. */
static int status_of_damage(void)
{
    return is_cuda() || file_exists("/dev/kfd") || file_exists("/dev/dxg") ? RQ_ERROR_DEVICE : RQ_ERROR_UNAVAILABLE;
}

static void a_real_driver_with_its_devices_masked_is_unavailable(void)
{
    setenv(is_cuda() ? "CUDA_VISIBLE_DEVICES" : "HIP_VISIBLE_DEVICES", "-1", 1);
    open_real_plugin();
    assert_status(runtime->count_devices(&(int32_t){0}, &error), RQ_ERROR_UNAVAILABLE);
    assert_contains(error.message, is_cuda() ? "libcuda.so.1" : "libamdhip64.so.");
    if (strstr(error.message, "libstdc++")) {
        skip_child("a sanitizer has loaded a libstdc++ that is too old for this ROCm");
    }
    assert_contains(error.message, runtime->vendor_library() ? "_VISIBLE_DEVICES=-1" : "no driver");
    if (under_test->uses_rocm_path) {
        assert_contains(runtime->vendor_library(), getenv("ROCM_PATH"));
    }
}

static void a_driver_that_does_not_load_is_broken(void)
{
    const char *root = installation("not a library", (const char *[]){"libcuda.so.1", "libamdhip64.so.5", NULL});
    const outcome result = ASK("devices", text(is_cuda() ? "LD_LIBRARY_PATH=%s/lib" : "ROCM_PATH=%s", root));
    assert_int_equal(result.status, status_of_damage());
    assert_contains(result.out, root);
    assert_contains(result.out, "does not load");
}

static void a_driver_that_lacks_a_function_is_broken(void)
{
    const char *root = installation("", (const char *[]){NULL});
    const char *name = is_cuda() ? "libcuda.so.1" : "libamdhip64.so.7";
    const char *other_library = library_path(text("runq/librunq_%s.so", under_test->backend));
    assert_int_equal(symlink(other_library, text("%s/lib/%s", root, name)), 0);
    const outcome result = ASK("devices", "ROCM_PATH=", text("LD_LIBRARY_PATH=%s/lib", root));
    assert_int_equal(result.status, status_of_damage());
    assert_contains(result.out, is_cuda() ? "lacks cuInit" : "lacks hipInit");
}

static void a_driver_whose_dependency_is_missing_is_broken(void)
{
    const char *root = installation("", (const char *[]){NULL});
    build_library(root, "libgone.so.1", "", NULL);
    build_library(root, is_cuda() ? "libcuda.so.1" : "libamdhip64.so.7", "", "libgone.so.1");
    assert_int_equal(unlink(text("%s/lib/libgone.so.1", root)), 0);
    const outcome result = ASK("devices", "ROCM_PATH=", text("LD_LIBRARY_PATH=%s/lib", root));
    assert_int_equal(result.status, status_of_damage());
    assert_contains(result.out, "does not load: libgone.so.1");
}

static void a_driver_for_another_kind_of_processor_is_passed_over(void)
{
    const char *root = installation("", (const char *[]){NULL});
    const char header[1024] = {0x7f, 'E', 'L', 'F', [EI_CLASS] = ELFCLASS32, ELFDATA2LSB, EV_CURRENT};
    write_bytes(text("%s/lib/%s", root, is_cuda() ? "libcuda.so.1" : "libamdhip64.so.7"), header, sizeof header);
    const outcome without = ASK("devices", "ROCM_PATH=", "LD_LIBRARY_PATH=");
    assert_string_equal(ASK("devices", "ROCM_PATH=", text("LD_LIBRARY_PATH=%s/lib", root)).out, without.out);
}

static void the_working_directory_is_not_searched(void)
{
    const char *const names[] = {"libcuda.so.1", "libnvrtc.so.13", "libamdhip64.so.7", "libhiprtc.so.7", NULL};
    const char *root = installation("", names);
    const char *const folders[] = {root, text("%s/lib", root)}, *const questions[] = {"devices", "targets"};
    for (int k = 0; k < 4; k++) {
        assert_int_equal(chdir(folders[k / 2]), 0);
        assert_null(strstr(ASK(questions[k % 2], "ROCM_PATH=", "CUDA_HOME=", "LD_LIBRARY_PATH=").out, "too short"));
    }
}

static void the_newest_compiler_wins_even_if_it_is_damaged(void)
{
    const char *const names[] = {"libnvrtc.so.12", "libnvrtc.so.13", "libhiprtc.so.6", "libhiprtc.so.7", NULL};
    const char *variable = is_cuda() ? "CUDA_HOME" : "ROCM_PATH";
    const outcome damaged = ASK("targets", text("%s=%s", variable, installation("not a library", names)));
    assert_int_equal(damaged.status, RQ_ERROR_DEVICE);
    assert_contains(damaged.out, text("%s is there but does not load", names[is_cuda() ? 1 : 3]));
}

#ifdef HAS_CUDA
/* An NVRTC whose every image is its version and its first option that names a target. */
static const char mock_nvrtc[] =
    "#include <stdio.h>\n#include <string.h>\n"
    "static const int known[] = {KNOWN}; static char image[99];\n"
    "int nvrtcVersion(int *major, int *minor) { *major = MAJOR; *minor = 4; return 0; }\n"
    "int nvrtcGetNumSupportedArchs(int *count) { *count = sizeof known / sizeof *known; return 0; }\n"
    "int nvrtcGetSupportedArchs(int *out) { memcpy(out, known, sizeof known); return 0; }\n"
    "int nvrtcCompileProgram(void *program, int count, char **options) {\n"
    "    while (!strstr(*options, \"architecture=\")) options++;\n"
    "    return sprintf(image, \"%d for %s\", MAJOR, strchr(*options, '=') + 1) < 0; }\n"
    "#define OUTPUT(name) int name(void *program, char *out) { return !strcpy(out, image); } \\\n"
    "    int name##Size(void *program, size_t *size) { *size = strlen(image) + 1; return 0; }\n"
    "#define NOTHING(name) int name(void) { return 0; }\n"
    "OUTPUT(nvrtcGetCUBIN) OUTPUT(nvrtcGetPTX) NOTHING(nvrtcGetProgramLog) NOTHING(nvrtcGetProgramLogSize)\n"
    "NOTHING(nvrtcCreateProgram) NOTHING(nvrtcDestroyProgram) NOTHING(nvrtcGetErrorString)\n";

/* Adds the mock as NVRTC 12, which knows old targets, or as 13, which knows new ones. */
static const char *with_nvrtc(const char *root, int major, const char *needed)
{
    const char *known = major == 12 ? "60, 70, 75, 90" : "75, 90, 100";
    build_library(root, text("libnvrtc.so.%d", major),
                  text("#define MAJOR %d\n#define KNOWN %s\n%s", major, known, mock_nvrtc), needed);
    return root;
}

static const char *toolkit(int major)
{
    return with_nvrtc(installation("", (const char *[]){NULL}), major, NULL);
}

static void the_first_nvrtc_compiles_all_that_it_knows_and_the_other_the_rest(void)
{
    const char *roots[] = {toolkit(12), toolkit(13)};
    for (int first = 0; first < 2; first++) {
        const char *home = text("CUDA_HOME=%s", roots[first]), *path = text("LD_LIBRARY_PATH=%s/lib", roots[!first]);
        assert_string_equal(ASK("sm_90", home, path).out, text("%d for sm_90\n", 12 + first));
        assert_string_equal(ASK("sm_70", home, path).out, "12 for sm_70\n");
        assert_string_equal(ASK("sm_61", home, path).out, "12 for sm_60\n");
        assert_string_equal(ASK("sm_100", home, path).out, "13 for sm_100\n");
        assert_string_equal(ASK("sm_120", home, path).out, "13 for compute_100\n");
        assert_contains(ASK("sm_50", home, path).out, "NVRTC 12.4 knows sm_60, sm_70");

        const char *identity = ASK("identity", home, path).out;
        assert_contains(identity,
                        text("NVRTC %d.4 in libnvrtc.so.%d, then NVRTC %d.4", 12 + first, 12 + first, 13 - first));
    }
}

static void a_patch_release_has_an_identity_of_its_own(void)
{
    const char *root = toolkit(13), *link = text("%s/lib/libnvrtc.so.13", root);
    assert_int_equal(rename(link, text("%s.4.77", link)), 0);
    assert_int_equal(symlink("libnvrtc.so.13.4.77", link), 0);
    assert_contains(ASK("identity", text("CUDA_HOME=%s", root)).out, "libnvrtc.so.13.4.77");
}

static void the_compiler_that_the_program_has_loaded_comes_first(void)
{
    setenv("CUDA_HOME", toolkit(13), 1);
    assert_non_null(dlopen(text("%s/lib/libnvrtc.so.12", toolkit(12)), RTLD_NOW));
    rq_text image = {""};
    open_plugin();
    assert_works(put_question("sm_90", &image));
    assert_string_equal(image.text, "12 for sm_90");
}

#ifdef HAS_HIP
/* Each installation has a library of one soname, and the HIP runtime needs a function that only its own copy has. */
static void runq_info_keeps_one_vendors_libraries_from_the_others(void)
{
    const char *cuda = installation("", (const char *[]){NULL}), *rocm = installation("", (const char *[]){NULL});
    build_library(cuda, "libcommon.so.1", "", NULL);
    build_library(rocm, "libcommon.so.1", "void added_later(void) {}", NULL);
    build_library(rocm, "libamdhip64.so.7", "void added_later(void); void use(void) { added_later(); }",
                  "libcommon.so.1");
    const outcome result = run(text("CUDA_HOME=%s", with_nvrtc(cuda, 13, "libcommon.so.1")), text("ROCM_PATH=%s", rocm),
                               "RUNQ_BACKEND=hip", program_path("runq"), "info");
    assert_contains(result.out, "lacks hipInit");
    assert_contains(result.err, "lacks hipInit");
}
#endif

static void runq_info_outlives_a_driver_that_crashes(void)
{
    const char *root = installation("", (const char *[]){NULL});
    build_library(root, "libcuda.so.1",
                  "#include <signal.h>\n__attribute__((constructor)) void die(void) { raise(SIGKILL); }", NULL);
    const outcome result = run(text("LD_LIBRARY_PATH=%s/lib", root), "RUNQ_BACKEND=host", program_path("runq"), "info");
    assert_succeeds(result);
    assert_contains(result.out, "cuda: broken");
    assert_contains(result.out, "ended the process: Killed");
    assert_contains(result.out, "chosen: host");
}

static void the_toolkits_stub_is_unavailable_and_named(void)
{
    if (!file_exists(CUDA_STUB)) {
        skip_child("the toolkit has no stub");
    }
    const char *root = installation("", (const char *[]){NULL});
    assert_int_equal(symlink(CUDA_STUB, text("%s/lib/libcuda.so.1", root)), 0);
    const outcome result = ASK("devices", text("LD_LIBRARY_PATH=%s/lib", root));
    assert_int_equal(result.status, RQ_ERROR_UNAVAILABLE);
    assert_contains(result.out, "stub");
    assert_contains(result.out, root);
}

static void a_driver_older_than_cuda_12_is_refused(void)
{
    open_fake_driver();
    fake->version = 11080;
    open_plugin();
    assert_status(runtime->count_devices(&(int32_t){0}, &error), RQ_ERROR_UNSUPPORTED);
    assert_contains(error.message, "CUDA 11.8");
}

static void a_cuda_12_driver_gets_nvrtc_12(void)
{
    setenv("CUDA_HOME", with_nvrtc(toolkit(12), 13, NULL), 1);
    open_fake_driver();
    fake->version = 12040;
    open_plugin();
    rq_text image = {""};
    assert_works(runtime->count_devices(&(int32_t){0}, &error));
    assert_works(put_question("sm_100", &image));
    assert_string_equal(image.text, "12 for compute_90");
}
#endif

int main(int count, char **arguments)
{
    if (count == 3) {
        return answer(arguments[1], arguments[2]);
    }
    static const child_test tests[] = {
        CHILD_TEST(a_real_driver_with_its_devices_masked_is_unavailable),
        CHILD_TEST(a_driver_that_does_not_load_is_broken),
        CHILD_TEST(a_driver_that_lacks_a_function_is_broken),
        CHILD_TEST(a_driver_whose_dependency_is_missing_is_broken),
        CHILD_TEST(a_driver_for_another_kind_of_processor_is_passed_over),
        CHILD_TEST(the_working_directory_is_not_searched),
        CHILD_TEST(the_newest_compiler_wins_even_if_it_is_damaged),
        {0},
    };
    int status = run_in_children(tests, real_platforms);
#ifdef HAS_CUDA
    static const child_test cuda_tests[] = {
        CHILD_TEST(the_first_nvrtc_compiles_all_that_it_knows_and_the_other_the_rest),
        CHILD_TEST(a_patch_release_has_an_identity_of_its_own),
        CHILD_TEST(the_compiler_that_the_program_has_loaded_comes_first),
#ifdef HAS_HIP
        CHILD_TEST(runq_info_keeps_one_vendors_libraries_from_the_others),
#endif
        CHILD_TEST(runq_info_outlives_a_driver_that_crashes),
        CHILD_TEST(the_toolkits_stub_is_unavailable_and_named),
        CHILD_TEST(a_driver_older_than_cuda_12_is_refused),
        CHILD_TEST(a_cuda_12_driver_gets_nvrtc_12),
        {0},
    };
    status |= run_in_children(cuda_tests, cuda_platform);
#endif
    return status;
}
