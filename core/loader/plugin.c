#include "plugin.h"

#include "ranks.h"
#include "settings.h"
#include "support/errors.h"
#include "support/log.h"
#include "support/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const rq_core_services services = {
    .abi_version = RQ_PLUGIN_ABI_VERSION,
    .size = sizeof services,
    .log = log_message,
    .setting = settings_current,
    .local_rank_count = ranks_on_node,
};

static struct call_lock plugins_lock; /* Held while a file is opened, so that each is opened once. */
static _Atomic(struct plugin *) plugins;

/* dlopen maps a file that was cut short without complaint, and the process then dies of SIGBUS. */
static int check_library(int file, rq_error *refusal)
{
    struct stat status;
    if (fstat(file, &status) != 0) {
        return errno;
    }
    ElfW(Ehdr) header = {0};
    ssize_t count = S_ISREG(status.st_mode) ? read(file, &header, sizeof header) : 0;
    bool whole = count == sizeof header;
    const bool is_elf = memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    for (size_t k = 0; is_elf && whole && header.e_phentsize == sizeof(ElfW(Phdr)) && k < header.e_phnum; k++) {
        ElfW(Phdr) segment;
        const uint64_t size = (uint64_t)status.st_size;
        count = header.e_phoff < size
                    ? pread(file, &segment, sizeof segment, (off_t)(header.e_phoff + k * sizeof segment))
                    : 0;
        whole = count == sizeof segment && segment.p_offset <= size && segment.p_filesz <= size - segment.p_offset;
    }
    if (count < 0) {
        return errno;
    }
    if (!is_elf) {
        rq_describe(refusal, "it is not a shared library (no ELF header)");
    } else if (!whole) {
        rq_describe(refusal, "it is cut short, at %lld bytes: install it again", (long long)status.st_size);
    }
    return 0;
}

/* Fills `refusal` if the file is no whole library. Returns 0, or the errno value of a failure that may pass. */
static int check_file(const char *path, rq_error *refusal)
{
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file >= 0) {
        const int failure = check_library(file, refusal);
        close(file);
        return failure;
    }
    if (errno == ENOMEM || errno == EMFILE || errno == ENFILE || errno == EIO || errno == ESTALE || errno == EINTR) {
        return errno;
    }
    rq_describe(refusal, "it cannot be read: %s", strerror(errno));
    return 0;
}

static rq_status call_factory(struct plugin *plugin, rq_error *error)
{
    plugin->library = dlopen(plugin->backend.path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin->library) {
        const char *reason = dlerror();
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "it does not load: %s", reason ? reason : "dlopen gives no reason");
    }
    const union {
        void *address;
        const IRunnerRuntime *(*call)(const rq_core_services *core);
    } factory = {dlsym(plugin->library, "rq_plugin_create")};
    if (!factory.call) {
        return rq_fail(error, RQ_ERROR_UNAVAILABLE, "it does not export rq_plugin_create");
    }

    const struct plugin *twin = plugins; /* A link to a file that is open already. */
    while (twin && twin->library != plugin->library) {
        twin = twin->next;
    }
    plugin->given = twin ? twin->given : factory.call(&services);
    return plugin_tables_copy(plugin->given, plugin->backend.name, &plugin->tables, error);
}

/* Finds a plugin by its path, or a usable one by its file, so that no device is opened twice. */
static struct plugin *find_open(const char *name, const char *path)
{
    struct stat wanted, known;
    const bool exists = stat(path, &wanted) == 0;
    for (struct plugin *plugin = plugins; plugin; plugin = plugin->next) {
        const rq_backend *backend = &plugin->backend;
        if (strcmp(backend->path, path) == 0 ||
            (exists && backend->runtime && strcmp(backend->name, name) == 0 && stat(backend->path, &known) == 0 &&
             known.st_dev == wanted.st_dev && known.st_ino == wanted.st_ino)) {
            return plugin;
        }
    }
    return NULL;
}

static rq_status open_new(const char *name, const char *path, struct plugin **out, rq_error *error)
{
    struct plugin *plugin = calloc(1, sizeof *plugin);
    const int failure = plugin ? check_file(path, &plugin->refusal) : ENOMEM;
    if (failure) {
        free(plugin);
        return rq_fail(error, failure == ENOMEM ? RQ_ERROR_OUT_OF_MEMORY : RQ_ERROR_UNAVAILABLE,
                       "%s: cannot read the plugin %s: %s", name, path, strerror(failure));
    }
    plugin->backend = (rq_backend){.name = name, .path = path};
    if (!plugin->refusal.message[0] && call_factory(plugin, &plugin->refusal) == RQ_OK) {
        plugin->backend.runtime = &plugin->tables.runtime;
        log_message(RQ_LOG_DEBUG, "opened %s", path);
    } else {
        plugin->backend.refusal = plugin->refusal.message;
    }
    plugin->next = plugins;
    plugins = plugin;
    *out = plugin;
    return RQ_OK;
}

rq_status plugin_open(const char *name, const char *path, struct plugin **out, rq_error *error)
{
    call_lock_acquire(&plugins_lock);
    struct plugin *plugin = find_open(name, path);
    const rq_status status = plugin ? RQ_OK : open_new(name, path, &plugin, error);
    call_lock_release(&plugins_lock);
    if (status == RQ_OK) {
        *out = plugin;
    }
    return status;
}
