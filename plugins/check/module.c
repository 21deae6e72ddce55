#include "module.h"

#include "kernel.h"
#include "tables.h"
#include "watch.h"

#include <runq/host_stack.h>

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

/* The stack that the plugin's side of a hook may take, with a finding. */
#define HOOK_STACK_BYTES ((size_t)32 << 10)

/* The frames may have been measured with another compiler. gcc and clang keep up to 50 copies of a worker's state. */
#define STATE_COPIES 64

/* It has one or the other. */
struct rq_device_module {
    const rq_watch_module *watched;
    const rq_host_kernel *host_code;
};

static _Atomic(const rq_watch_module *) newest;

void module_warn_unwatched(const char *reason)
{
    static _Atomic uint64_t last_digest;
    uint64_t digest = 1;
    for (const char *next = reason; *next; next++) {
        digest = digest * 31 + (unsigned char)*next;
    }
    if (atomic_exchange(&last_digest, digest) != digest) {
        check_core->log(RQ_LOG_WARNING,
                        "check: cannot look for races, or for ordinary memory behind stored pointers: %s", reason);
    }
}

bool module_holds(uintptr_t address)
{
    const rq_watch_module *module = newest;
    while (module && (address < (uintptr_t)module->first || address >= (uintptr_t)module->last)) {
        module = module->next;
    }
    return module != NULL;
}

/* ---- Loading ---- */

/*
 * The library stays in a file of memory, which needs no folder that allows programs. A debugger opens it by the same
 * path, so that cannot go through /proc/self, and the file stays open.
 */
static void *open_library(int file)
{
    char process[16] = "", path[64];
    if (readlink("/proc/self", process, sizeof process - 1) < 0) {
        strcpy(process, "self"); /* For dlopen to say what is wrong. */
    }
    snprintf(path, sizeof path, "/proc/%s/fd/%d", process, file);
    if (!dlopen(path, RTLD_NOW | RTLD_NOLOAD)) {
        return dlopen(path, RTLD_NOW | RTLD_LOCAL);
    }
    return open_library(fcntl(file, F_DUPFD_CLOEXEC, 0)); /* The program has closed an earlier file of this number. */
}

static rq_status load_watched(const rq_image *image, const rq_watch_module **out, rq_error *error)
{
    const int file = memfd_create("runq-check", MFD_CLOEXEC);
    const bool is_written = file >= 0 && write(file, image->data, image->size) == (ssize_t)image->size;
    void *library = is_written ? open_library(file) : NULL;
    rq_watch_module *module = library ? dlsym(library, RQ_WATCH_SYMBOL) : NULL;
    if (!module) {
        rq_describe(error, "cannot load the code that the C compiler made: %s",
                    is_written ? dlerror() : strerror(errno));
        close(file);
        return RQ_ERROR_UNSUPPORTED;
    }
    module->hooks = watch_hooks;
    module->next = newest;
    while (!atomic_compare_exchange_weak(&newest, &module->next, module)) {
    }
    *out = module;
    return RQ_OK;
}

static void warn_if_compiling_is_off(void)
{
    const char *origin = NULL, *jit = check_core->setting("jit", &origin);
    if (jit && strcmp(jit, "off") == 0) {
        rq_error reason;
        rq_describe(&reason, "compiling at run time is off (%s)", origin);
        module_warn_unwatched(reason.message);
    }
}

rq_status module_load(rq_device *device, const rq_image *image, rq_device_module **out, rq_error *error)
{
    (void)device;
    rq_device_module *module = calloc(1, sizeof *module);
    if (!module) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for a module");
    }
    if (rq_host_is_code(image)) {
        warn_if_compiling_is_off();
        module->host_code = image->data;
    } else if (load_watched(image, &module->watched, error) != RQ_OK) {
        free(module);
        module_warn_unwatched(error->message);
        return RQ_ERROR_UNSUPPORTED;
    }
    *out = module;
    return RQ_OK;
}

/* ---- Kernels ---- */

static rq_status take_watched_code(rq_device_kernel *kernel, rq_error *error)
{
    rq_kernel_info *info = &kernel->info;
    const rq_watch_kernel *found = kernel->watched->kernels;
    while (found->name && strcmp(found->name, info->name) != 0) {
        found++;
    }
    if (!found->name) {
        return rq_fail(error, RQ_ERROR_COMPILE, "the module's source has no kernel %s", info->name);
    }
    kernel->code = found->code;
    kernel->uses = found->uses;

    const size_t most_pages = UINT32_MAX >> RQ_KERNEL_STACK_SHIFT;
    const size_t states = STATE_COPIES * ((size_t)info->value_size + info->argument_size);
    const size_t pages =
        (rq_host_frames(info) + states + found->frame_bytes + HOOK_STACK_BYTES) / RQ_KERNEL_STACK_PAGE + 1;
    info->flags %= 1U << RQ_KERNEL_STACK_SHIFT;
    info->flags |= (uint32_t)(pages < most_pages ? pages : most_pages) << RQ_KERNEL_STACK_SHIFT;
    return RQ_OK;
}

rq_status module_find_kernel(rq_device_module *module, const rq_kernel_info *info, rq_device_kernel **out,
                             rq_error *error)
{
    rq_device_kernel kernel = {.info = *info, .watched = module->watched};
    if (module->watched) {
        RQ_TRY(take_watched_code(&kernel, error));
    } else {
        kernel.code = module->host_code[info->index];
    }
    kernel.stack_need = rq_host_stack_need(&kernel.info);
    *out = malloc(sizeof kernel);
    if (!*out) {
        return rq_fail(error, RQ_ERROR_OUT_OF_MEMORY, "no memory for the kernel %s", info->name);
    }
    **out = kernel;
    return RQ_OK;
}
