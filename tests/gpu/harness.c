#include "harness.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

const platform fake_platforms[] = {
    {.name = "cuda", .backend = "cuda"},
#ifdef HAS_HIP
    {.name = "rocm-5", .backend = "hip", .rocm = 5},
    {.name = "rocm-6", .backend = "hip", .rocm = 6},
    {.name = "rocm-7", .backend = "hip", .rocm = 7},
#endif
    {0},
};

const platform real_platforms[] = {
#ifdef HAS_CUDA
    {.name = "cuda", .backend = "cuda"},
#endif
#ifdef HAS_HIP
    {.name = "the system's ROCm", .backend = "hip"},
    {.name = "ROCM_PATH's ROCm", .backend = "hip", .uses_rocm_path = true},
#endif
    {0},
};

const platform cuda_platform[] = {
#ifdef HAS_CUDA
    {.name = "cuda", .backend = "cuda"},
#endif
    {0},
};

const platform *under_test;
const IRunnerRuntime *runtime;
fake_driver *fake;
rq_error error;

/* LeakSanitizer can crash on the thread-local storage of a library that dlopen loaded. */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}

/* ---- Children ---- */

int in_child(void (*body)(void))
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1); /* Or a failure would go on to the next test in the child. */
        signal(SIGSEGV, SIG_DFL);
        alarm(300);
        body();
        if (fake) {
            assert_string_equal(fake->breach ? fake->breach : "", "");
            assert_int_equal(fake->context_depth, 0);
        }
        exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    if (!WIFEXITED(status)) {
        fail_msg("the test's process ended with signal %d", WTERMSIG(status));
    }
    return WEXITSTATUS(status);
}

void skip_child(const char *reason)
{
    printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

static void run_one(void **state)
{
    const int status = in_child(((const child_test *)*state)->body);
    if (status == EXIT_SKIPPED) {
        skip();
    }
    assert_int_equal(status, 0);
}

int run_in_children(const child_test *tests, const platform *platforms)
{
    int failures = 0;
    for (under_test = platforms; under_test->name; under_test++) {
        struct CMUnitTest list[64];
        size_t count = 0;
        for (; tests[count].name; count++) {
            list[count] = (struct CMUnitTest){.name = text("%s: %s", under_test->name, tests[count].name),
                                              .test_func = run_one,
                                              .initial_state = (void *)&tests[count]};
        }
        failures += _cmocka_run_group_tests(under_test->name, list, count, NULL, NULL);
    }
    return failures != 0;
}

/* ---- Plugins ---- */

static void *open_symbol(const char *path, int scope, const char *name)
{
    void *library = dlopen(path, RTLD_NOW | scope);
    if (!library) {
        fail_msg("%s", dlerror());
    }
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    return symbol;
}

void open_plugin_at(const char *path)
{
    __typeof__(rq_plugin_create) *create = open_symbol(path, RTLD_LOCAL, "rq_plugin_create");
    runtime = create(NULL);
}

bool is_cuda(void)
{
    return strcmp(under_test->backend, "cuda") == 0;
}

void open_plugin(void)
{
    open_plugin_at(library_path(text("runq/librunq_%s.so", under_test->backend)));
}

void open_real_plugin(void)
{
    const char *root = getenv("ROCM_PATH");
    if (!under_test->uses_rocm_path) {
        unsetenv("ROCM_PATH");
    } else if (!root || !*root) {
        skip_child("ROCM_PATH names no second ROCm");
    }
    open_plugin();
}

void open_fake_driver(void)
{
    fake = open_symbol(build_path("tests/fake/libcuda.so.1"), RTLD_GLOBAL, "fake_cuda");
    setenv("ROCM_PATH", build_path(text("tests/shim/rocm-%d", under_test->rocm)), 1);
}

bool is_mapped(const char *name)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    assert_non_null(maps);
    bool found = false;
    for (char line[8192]; !found && fgets(line, sizeof line, maps);) {
        found = strstr(line, name) != NULL;
    }
    fclose(maps);
    return found;
}

void check_status(rq_status got, rq_status wanted, const char *call, const char *file, int line)
{
    if (got != wanted) {
        fprintf(stderr, "%s:%d: %s gave %d, not %d: %s\n", file, line, call, got, wanted, error.message);
        _fail(file, line);
    }
}

/* ---- On the fake driver ---- */

static const rq_parameter_info parameters[] = {
    {.name = "a", .size = 8, .alignment = 8},
    {.name = "b", .offset = 8, .size = 8, .alignment = 8},
};

const rq_kernel_info reducing_loop = {
    .name = "sum", .rank = 1, .argument_size = 16, .value_size = 8, .parameter_count = 2, .parameters = parameters};
const rq_kernel_info plain_blocks = {
    .name = "tile", .argument_size = 16, .parameter_count = 2, .parameters = parameters};

void keep_for_good(const void *object)
{
    static const void *volatile kept[16384];
    static size_t count;
    assert_true(count < sizeof kept / sizeof *kept);
    kept[count++] = object;
}

rq_device *open_device(int32_t index)
{
    int32_t count = 0;
    rq_device *device = NULL;
    assert_works(runtime->count_devices(&count, &error));
    assert_works(runtime->open_device(index, &device, &error));
    keep_for_good(device);
    return device;
}

rq_stream *create_stream(rq_device *device)
{
    rq_stream *stream = NULL;
    assert_works(runtime->create_stream(device, 0, &stream, &error));
    keep_for_good(stream);
    return stream;
}

rq_image loadable_image(void)
{
    static const char bytes[128] = "HIP on CUDA";
    return (rq_image){under_test->backend, "sm_90", RQ_GPU_LAYOUT_VERSION, bytes, sizeof bytes};
}

rq_device_kernel *find_kernel(rq_device *device, const rq_kernel_info *info)
{
    const rq_image image = loadable_image();
    rq_device_module *module = NULL;
    rq_device_kernel *kernel = NULL;
    assert_works(runtime->load_module(device, &image, &module, &error));
    assert_works(runtime->find_kernel(module, info, &kernel, &error));
    keep_for_good(module);
    keep_for_good(kernel);
    return kernel;
}

void *allocate(rq_device *device, rq_memory_kind kind, size_t bytes)
{
    void *pointer = NULL;
    assert_works(runtime->allocate(device, kind, bytes, &pointer, &error));
    return pointer;
}

rq_launch plan(rq_device_kernel *kernel, const rq_kernel_info *info, rq_index count, int32_t threads)
{
    static const _Alignas(RQ_MAX_ALIGNMENT) uint64_t arguments[] = {111, 222};
    rq_launch launch = {.info = info, .kernel = kernel, .count = count, .extent = {count}};
    launch.threads_per_block = threads;
    launch.grid = runtime->plan_launch(&launch);
    launch.arguments = arguments;
    return launch;
}

rq_status attach(rq_launch *launch, rq_reduce_memory *memory)
{
    static const uint64_t identity = 42;
    const IReduceMemory *table = runtime->reduce_memory;
    RQ_TRY(table->allocate_data(memory, &identity, launch->info->value_size, &error));
    RQ_TRY(table->set_grid_size_and_allocate(memory, launch->grid.blocks, &error));
    launch->reduce_memory = memory;
    launch->grid_memory = table->grid_memory_info(memory);
    return RQ_OK;
}

rq_status copy(rq_stream *stream, void *to, const void *from, size_t bytes)
{
    return runtime->stream->copy_memory(stream, &(rq_memory_copy){to, from, bytes, 1, bytes, bytes}, &error);
}

void increment(void *counter)
{
    ++*(int *)counter;
}
