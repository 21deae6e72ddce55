/*
 * A test-only backend that runs the shared GPU code on the CPU, in waves of $EMULATOR_WAVE_SIZE threads. It is how
 * that code is tested with no GPU, and with waves of 64. Memory and streams are the example plugin's.
 */
#include "block.h"
#include "subtraction.h"

#include <runq/gpu/plan.h>

#include <dlfcn.h>
#include <pthread.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* So small a device makes even short loops unroll and stride. */
#define MULTIPROCESSORS 3
#define SHARED_MEMORY_BYTES (64 << 10)
#define STACK_ROOM (32 << 10)

const IRunnerRuntime *example_plugin_create(const rq_core_services *core);

static const rq_gpu_limits limits = {MULTIPROCESSORS, RQ_MAX_THREADS_PER_BLOCK, 2 * RQ_GPU_THREADS,
                                     SHARED_MEMORY_BYTES};

static const IRunnerRuntime *example;
static unsigned wave_size;

static rq_status describe_device(int32_t index, rq_device_info *info, rq_error *error)
{
    RQ_TRY(example->describe_device(index, info, error));
    info->multiprocessors = MULTIPROCESSORS;
    info->wave_size = (int32_t)wave_size;
    info->max_shared_memory = SHARED_MEMORY_BYTES;
    info->cooperative = true;
    snprintf(info->name, sizeof info->name, "An emulated GPU with waves of %u", wave_size);
    snprintf(info->target, sizeof info->target, "fibers");
    return RQ_OK;
}

/* A file in memory, which a child process also finds under `path`. */
static int make_file(const void *bytes, size_t size, char path[32])
{
    const int file = memfd_create("emulator", 0);
    if (file < 0 || write(file, bytes, size) != (ssize_t)size) {
        abort();
    }
    snprintf(path, 32, "/proc/self/fd/%d", file);
    return file;
}

static rq_status compile_with_cxx(const rq_compile_request *request, rq_compile_result *result, rq_error *error)
{
    char *marked = gpu_mark_subtractions(request->source), *text = NULL, source[32], library[32];
    const int length =
        marked ? asprintf(&text, "#include \"device.h\"\nRQ_SOURCE_BEGIN\n%s\nRQ_SOURCE_END\n", marked) : -1;
    free(marked);
    if (length < 0) {
        abort();
    }
    const int input = make_file(text, (size_t)length, source), output = make_file("", 0, library);
    free(text);

    char *command[] = {CXX_COMPILER,        "-xc++", "-std=gnu++20", "-O1",   "-w",         "-fpermissive",
                       "-ffp-contract=off", "-fPIC", "-shared",      "-I",    EMULATOR_DIR, "-I",
                       INCLUDE_DIR,         source,  "-o",           library, NULL};
    pid_t child = 0;
    int status = 1;
    if (posix_spawnp(&child, command[0], NULL, NULL, command, environ) == 0) {
        waitpid(child, &status, 0);
    }
    result->size = (size_t)lseek(output, 0, SEEK_END);
    result->data = calloc(1, result->size + 1);
    result->layout_version = RQ_GPU_LAYOUT_VERSION;
    const bool is_read = result->data && pread(output, result->data, result->size, 0) == (ssize_t)result->size;
    close(input);
    close(output);
    return status == 0 && is_read ? RQ_OK : rq_fail(error, RQ_ERROR_COMPILE, "%s did not compile", request->name);
}

static rq_status compiler_identity(rq_text *out, rq_error *error)
{
    (void)error;
    snprintf(out->text, sizeof out->text, "%s", CXX_COMPILER);
    return RQ_OK;
}

static int32_t rank_image(rq_device *device, const rq_image *image)
{
    (void)device, (void)image;
    return 0;
}

/* The file stays open, so that no later module gets its name. */
static rq_status load_module(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    char path[32];
    make_file(image->data, image->size, path);
    *out = dlopen(path, RTLD_NOW);
    return *out ? RQ_OK : rq_fail(error, RQ_ERROR_DEVICE, "%s", dlerror());
}

static rq_status find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    char name[256];
    snprintf(name, sizeof name, "emulate_%s", info->name);
    *out = dlsym(module, name);
    return *out ? RQ_OK : rq_fail(error, RQ_ERROR_DEVICE, "%s", dlerror());
}

static rq_grid plan_launch(const rq_launch *launch)
{
    return rq_gpu_plan_launch(launch, &limits);
}

/* The blocks that one system thread runs: all of them, or one of a cooperative launch. */
typedef struct share {
    const rq_launch *launch;
    const void *const *parameters;
    int32_t shared_bytes;
    unsigned first, last;
    pthread_t thread;
} share;

static void *run_share(void *data)
{
    const share *work = data;
    const rq_launch *launch = work->launch;
    static _Thread_local _Alignas(RQ_MAX_ALIGNMENT) unsigned char shared_memory[SHARED_MEMORY_BYTES];
    emulated_thread place = {.block_size = (unsigned)launch->grid.threads_per_block,
                             .grid_size = (unsigned)launch->grid.blocks,
                             .wave_size = wave_size,
                             .shared_memory = shared_memory};
    emulated_entry entry;
    memcpy(&entry, &launch->kernel, sizeof entry);

    fibers *all = fibers_create();
    for (place.block = work->first; place.block < work->last; place.block++) {
        memset(shared_memory, 0xff, (size_t)work->shared_bytes);
        fibers_run_block(all, place, entry, work->parameters);
    }
    fibers_destroy(all);
    return NULL;
}

static rq_status launch_kernel(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    (void)stream;
    uint32_t claimed = 0;
    rq_gpu_stop stop = {.claimed = &claimed};
    rq_gpu_guarded_launch description = {rq_gpu_describe_launch(launch), {&stop, launch->info->name, STACK_ROOM}};
    description.launch.is_guarded = true;
    description.launch.is_backwards = launch->info->value_size == 0 && !(launch->info->flags & RQ_KERNEL_HAS_HOOKS);
    _Alignas(RQ_MAX_ALIGNMENT) char arguments[RQ_MAX_ARGUMENT_BYTES];
    const int32_t shared_bytes =
        rq_gpu_share_memory(launch, &limits, memcpy(arguments, launch->arguments, launch->info->argument_size));
    const void *parameters[RQ_MAX_ARGUMENT_BYTES + 1] = {&description};
    for (uint32_t k = 0; k < launch->info->parameter_count; k++) {
        parameters[k + 1] = arguments + launch->info->parameters[k].offset;
    }

    const unsigned blocks = (unsigned)launch->grid.blocks, count = launch->cooperative ? blocks : 1;
    share shares[MULTIPROCESSORS];
    for (unsigned k = 0; k < count; k++) {
        shares[k] = (share){.launch = launch,
                            .parameters = parameters,
                            .shared_bytes = shared_bytes,
                            .first = k,
                            .last = k + blocks / count};
        if (pthread_create(&shares[k].thread, NULL, run_share, &shares[k]) != 0) {
            abort();
        }
    }
    for (unsigned k = 0; k < count; k++) {
        pthread_join(shares[k].thread, NULL);
    }
    if (!stop.written) {
        return RQ_OK;
    }
    if (launch->grid_memory.ticket) {
        memset(launch->grid_memory.ticket, 0, RQ_TICKET_WORDS * sizeof(uint32_t));
    }
    return rq_fail(error, RQ_ERROR_DEVICE, RQ_STOP_FORMAT, stop.kernel, stop.message);
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    static IRunnerRuntime runtime;
    static IRunQueueStream stream;
    const char *width = getenv("EMULATOR_WAVE_SIZE");
    wave_size = width && strcmp(width, "32") == 0 ? 32 : 64;
    example = example_plugin_create(core);

    stream = *example->stream;
    stream.launch = launch_kernel;
    runtime = *example;
    runtime.name = "emulator";
    runtime.score = 0;
    runtime.flags |= RQ_RUNTIME_SPECIALIZES | RQ_RUNTIME_COMPILES_JOINS;
    runtime.stream = &stream;
    runtime.describe_device = describe_device;
    runtime.compile = compile_with_cxx;
    runtime.compiler_identity = compiler_identity;
    runtime.rank_image = rank_image;
    runtime.load_module = load_module;
    runtime.find_kernel = find_kernel;
    runtime.plan_launch = plan_launch;
    return &runtime;
}
