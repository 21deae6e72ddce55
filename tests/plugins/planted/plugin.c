/*
 * A sound backend with one thing planted in it. The name of the file says what:
 *
 *     mock        The example plugin with the fake compiler. It takes no embedded image, so the core compiles, caches,
 *                 and stands in for every optional entry.
 *     tuned       The host backend with a stand-in for a vendor's algorithms.
 *     any other   The check backend with the fault of that name, if one is listed here: librunq_hang.so hangs.
 */
#include "algorithms.h"
#include "fake_compiler.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

const IRunnerRuntime *example_plugin_create(const rq_core_services *core);

static const IRunnerRuntime *sound;

/* Each table is followed by what a later version might append. */
static struct {
    IRunnerRuntime runtime;
    unsigned char after_runtime[64];
    IRunQueueStream stream;
    unsigned char after_stream[64];
    IRunQueueEvent event;
    unsigned char after_event[64];
    IReduceMemory reduce_memory;
    unsigned char after_reduce_memory[64];
} tables;

static char name[64];

static bool is(const char *fault)
{
    return strcmp(name, fault) == 0;
}

/* ---- Faults that the loader must see ---- */

static rq_status missing_driver(int32_t *count, rq_error *error)
{
    (void)count;
    return rq_fail(error, RQ_ERROR_UNAVAILABLE, "the driver is not installed");
}

static rq_status broken_driver(int32_t *count, rq_error *error)
{
    (void)count;
    return rq_fail(error, RQ_ERROR_DEVICE, "the driver does not match its kernel module");
}

/* Ends the table at a member, and leaves rubbish after it. */
static void cut_runtime_at(size_t offset)
{
    tables.runtime.size = (uint32_t)offset;
    tables.runtime.event = NULL;
    tables.runtime.reduce_memory = NULL;
    memset((char *)&tables.runtime + offset, 0xee, sizeof tables.runtime - offset);
}

static void plant_in_tables(void)
{
    if (is("otherabi")) {
        tables.runtime.abi_version = 977;
    } else if (is("noallocate")) {
        tables.runtime.allocate = NULL;
    } else if (is("nostream")) {
        tables.runtime.stream = NULL;
    } else if (is("nobarrier")) {
        tables.stream.barrier = NULL;
    } else if (is("noquery")) {
        tables.event.query = NULL;
    } else if (is("norelease")) {
        tables.reduce_memory.release = NULL;
    } else if (is("tooshort")) {
        cut_runtime_at(offsetof(IRunnerRuntime, create_stream));
    } else if (is("shorter")) {
        cut_runtime_at(offsetof(IRunnerRuntime, wrap_stream));
    } else if (is("longer")) {
        tables.runtime.size += sizeof tables.after_runtime;
        tables.stream.size += sizeof tables.after_stream;
        tables.event.size += sizeof tables.after_event;
        tables.reduce_memory.size += sizeof tables.after_reduce_memory;
    } else if (is("missingdriver") || is("brokendriver")) {
        tables.runtime.score = 1000;
        tables.runtime.count_devices = is("missingdriver") ? missing_driver : broken_driver;
    } else if (is("fastest")) {
        tables.runtime.score = 500;
    }
}

/* ---- Faults that the conformance suite must see ---- */

static rq_status do_not_wait(rq_stream *stream, rq_error *error)
{
    (void)stream, (void)error;
    return RQ_OK;
}

static rq_status drop_last_partial(rq_stream *stream, const rq_launch *launch, rq_error *error)
{
    rq_launch changed = *launch;
    changed.grid.blocks -= launch->info->value_size > 0 && launch->grid.blocks > 1;
    return sound->stream->launch(stream, &changed, error);
}

static rq_status ignore_event(rq_stream_event *event, rq_stream *stream, rq_error *error)
{
    (void)event, (void)stream, (void)error;
    return RQ_OK;
}

/* As a driver might that moves whole words. */
static rq_status copy_short(rq_stream *stream, const rq_memory_copy *copy, rq_error *error)
{
    rq_memory_copy changed = *copy;
    changed.row_bytes -= copy->row_bytes > 4 ? copy->row_bytes % 4 : 0;
    return sound->stream->copy_memory(stream, &changed, error);
}

static rq_status crash_or_hang(rq_stream *stream, rq_host_function function, void *data, rq_error *error)
{
    (void)stream, (void)function, (void)data, (void)error;
    while (is("hang")) {
        pause();
    }
    raise(SIGSEGV);
    return RQ_OK;
}

static void plant_in_behaviour(void)
{
    if (is("hastybarrier")) {
        tables.stream.barrier = do_not_wait;
    } else if (is("droppedpartial")) {
        tables.stream.launch = drop_last_partial;
    } else if (is("ignoredevent")) {
        tables.event.make_stream_wait = ignore_event;
    } else if (is("shortcopy")) {
        tables.stream.copy_memory = copy_short;
    } else if (is("crash") || is("hang")) {
        tables.stream.call = crash_or_hang;
    }
}

/* ---- What the sound backend lacks ---- */

/* A fake image cannot run, so loading one takes the host code that was ranked just before. */
static rq_image host_code;

static int32_t rank_no_image(rq_device *device, const rq_image *image)
{
    if (sound->rank_image(device, image) > 0) {
        host_code = *image;
    }
    return 0;
}

static rq_status load_fake_image(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    if (image->size == 0 || strlen(image->data) != image->size) {
        abort();
    }
    return sound->load_module(device, &host_code, out, error);
}

static void plant_additions(void)
{
    if (is("mock")) {
        tables.runtime.features = NULL;
        tables.runtime.targets = fake_compiler_targets;
        tables.runtime.compile = fake_compile;
        tables.runtime.compiler_identity = fake_compiler_identity;
        tables.runtime.rank_image = rank_no_image;
        tables.runtime.load_module = load_fake_image;
    } else if (is("tuned")) {
        tables.runtime.score = 0;
        tables.runtime.algorithms = &stand_in_algorithms;
    } else if (is("gifted")) {
        tables.runtime.features = RQ_FEATURE_STOP " later";
    }
}

/* ---- The factory ---- */

static bool open_sound_plugin(const rq_core_services *core)
{
    __typeof__(rq_plugin_create) *create = example_plugin_create;
    if (!is("mock")) {
        void *library = dlopen(is("tuned") ? HOST_PLUGIN : CHECK_PLUGIN, RTLD_NOW | RTLD_LOCAL);
        create = library ? dlsym(library, "rq_plugin_create") : NULL;
    }
    sound = create ? create(core) : NULL;
    return sound != NULL;
}

static void copy_tables(void)
{
    memset(&tables, 0xee, sizeof tables);
    tables.runtime = *sound;
    tables.runtime.name = name;
    tables.stream = *sound->stream;
    tables.runtime.stream = &tables.stream;
    if (sound->event) {
        tables.event = *sound->event;
        tables.runtime.event = &tables.event;
    }
    if (sound->reduce_memory) {
        tables.reduce_memory = *sound->reduce_memory;
        tables.runtime.reduce_memory = &tables.reduce_memory;
    }
}

const IRunnerRuntime *rq_plugin_create(const rq_core_services *core)
{
    Dl_info self;
    if (!dladdr(name, &self) || sscanf(strrchr(self.dli_fname, '/'), "/librunq_%63[^.]", name) != 1 || is("notable") ||
        !open_sound_plugin(core)) {
        return NULL;
    }
    copy_tables();
    plant_additions();
    plant_in_tables();
    plant_in_behaviour();
    return &tables.runtime;
}
