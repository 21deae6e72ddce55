/* Where the plugins look for the vendors' libraries, and what they say of real ones that have no device. */
#include "harness.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

/* With these arguments the program only asks a plugin one question, in an environment that a test has prepared. */
static int answer(const char *backend, const char *question)
{
    rq_text reply = {""};
    open_plugin_at(library_path(text("runq/librunq_%s.so", backend)));
    const rq_status status = strcmp(question, "identity") == 0  ? runtime->compiler_identity(&reply, &error)
                             : strcmp(question, "targets") == 0 ? runtime->targets(&reply, &error)
                                                                : runtime->count_devices(&(int32_t){0}, &error);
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

static void the_working_directory_is_not_searched(void)
{
    const char *root = installation("", (const char *[]){"libcuda.so.1", "libamdhip64.so.7", NULL});
    assert_int_equal(chdir(text("%s/lib", root)), 0);
    const outcome result = ASK("devices", "ROCM_PATH=", "LD_LIBRARY_PATH=:/nowhere");
    assert_null(strstr(result.out, "./lib"));
}

static void the_newest_compiler_wins_and_its_bytes_are_its_identity(void)
{
    const char *const names[] = {"libnvrtc.so.12", "libnvrtc.so.13",    "libhiprtc.so.6",
                                 "libhiprtc.so.7", "libamd_comgr.so.3", NULL};
    const char *variable = is_cuda() ? "CUDA_HOME" : "ROCM_PATH";
    const outcome first = ASK("identity", text("%s=%s", variable, installation("one", names)));
    const outcome same = ASK("identity", text("%s=%s", variable, installation("one", names)));
    const outcome other = ASK("identity", text("%s=%s", variable, installation("two", names)));
    assert_succeeds(first);
    assert_contains(first.out, is_cuda() ? "libnvrtc.so.13 3 " : "libhiprtc.so.7 3 ");
    assert_string_equal(first.out, same.out);
    assert_string_not_equal(first.out, other.out);

    const outcome damaged = ASK("targets", text("%s=%s", variable, installation("one", names)));
    assert_int_equal(damaged.status, RQ_ERROR_DEVICE);
    assert_contains(damaged.out, "does not load");
}

#ifdef HAS_CUDA
static void cuda_home_can_name_an_older_toolkit(void)
{
    const char *older = installation("", (const char *[]){"libnvrtc.so.12", NULL});
    const char *newer = installation("", (const char *[]){"libnvrtc.so.13", NULL});
    assert_contains(ASK("identity", text("CUDA_HOME=%s", older), text("LD_LIBRARY_PATH=%s/lib", newer)).out,
                    "libnvrtc.so.12");
}

static void the_compiler_that_the_loader_would_open_is_found(void)
{
    const outcome found = ASK("identity", "CUDA_HOME=", "CUDA_PATH=");
    void *loaded = dlopen("libnvrtc.so.13", RTLD_LAZY);
    loaded = loaded ? loaded : dlopen("libnvrtc.so.12", RTLD_LAZY);
    if (!loaded) {
        skip_child("the loader finds no NVRTC");
    }
    rq_text identity;
    open_plugin();
    assert_works(runtime->compiler_identity(&identity, &error));
    assert_contains(found.out, identity.text);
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
    setenv("CUDA_HOME", installation("", (const char *[]){"libnvrtc.so.12", "libnvrtc.so.13", NULL}), 1);
    open_fake_driver();
    fake->version = 12040;
    open_plugin();
    rq_text identity;
    assert_works(runtime->count_devices(&(int32_t){0}, &error));
    assert_works(runtime->compiler_identity(&identity, &error));
    assert_contains(identity.text, "libnvrtc.so.12");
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
        CHILD_TEST(the_working_directory_is_not_searched),
        CHILD_TEST(the_newest_compiler_wins_and_its_bytes_are_its_identity),
        {0},
    };
    int status = run_in_children(tests, real_platforms);
#ifdef HAS_CUDA
    static const child_test cuda_tests[] = {
        CHILD_TEST(cuda_home_can_name_an_older_toolkit),
        CHILD_TEST(the_compiler_that_the_loader_would_open_is_found),
        CHILD_TEST(the_toolkits_stub_is_unavailable_and_named),
        CHILD_TEST(a_driver_older_than_cuda_12_is_refused),
        CHILD_TEST(a_cuda_12_driver_gets_nvrtc_12),
        {0},
    };
    status |= run_in_children(cuda_tests, cuda_platform);
#endif
    return status;
}
