/* The search is our own, not dlopen's, because a compiler must be found without being loaded. */
#include "library.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Any address inside this plugin. */
static const char anchor;

/* Passes over libraries for another kind of processor, as the loader does. A damaged file is left for it to explain. */
static bool is_candidate(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    ElfW(Ehdr) header;
    const bool is_elf =
        read(file, &header, sizeof header) == (ssize_t)sizeof header && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0;
    close(file);

    Dl_info self;
    if (!is_elf || !dladdr(&anchor, &self)) {
        return true;
    }
    const ElfW(Ehdr) *own = self.dli_fbase;
    return header.e_ident[EI_CLASS] == own->e_ident[EI_CLASS] && header.e_machine == own->e_machine;
}

static bool find_in_folder(const char *const *sonames, const char *folder, size_t length, const char *subfolder,
                           library_file *out)
{
    for (; *sonames; sonames++) {
        const int size = snprintf(out->path, sizeof out->path, "%.*s%s/%s", (int)length, folder, subfolder, *sonames);
        if (size > 0 && (size_t)size < sizeof out->path && is_candidate(out->path)) {
            out->soname = *sonames;
            return true;
        }
    }
    return false;
}

static bool find_beside(const char *const *sonames, const char *path, library_file *out)
{
    const char *slash = path ? strrchr(path, '/') : NULL;
    return slash && find_in_folder(sonames, path, (size_t)(slash - path), "", out);
}

static bool find_in_installation(const char *const *sonames, const char *root, library_file *out)
{
    const size_t length = root ? strlen(root) : 0;
    return length > 0 &&
           (find_in_folder(sonames, root, length, "/lib64", out) || find_in_folder(sonames, root, length, "/lib", out));
}

bool library_find_loaded(const char *const *sonames, library_file *out)
{
    for (; *sonames; sonames++) {
        void *handle = dlopen(*sonames, RTLD_LAZY | RTLD_NOLOAD);
        struct link_map *map = NULL;
        if (handle && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0) {
            snprintf(out->path, sizeof out->path, "%s", map->l_name);
            out->soname = *sonames;
        }
        if (handle) {
            dlclose(handle);
        }
        if (map) {
            return true;
        }
    }
    return false;
}

static bool find_in_library_path(const char *const *sonames, library_file *out)
{
    for (const char *rest = secure_getenv("LD_LIBRARY_PATH"); rest && *rest;) {
        const size_t length = strcspn(rest, ":");
        if (length > 0 && find_in_folder(sonames, rest, length, "", out)) {
            return true;
        }
        rest += length + (rest[length] == ':');
    }
    return false;
}

/* The program's run path and the system's folders, among others, or NULL. The caller frees them. */
static Dl_serinfo *list_loader_folders(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *folders = program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    if (folders) {
        *folders = size;
        if (dlinfo(program, RTLD_DI_SERINFO, folders) != 0) {
            folders->dls_cnt = 0;
        }
    }
    if (program) {
        dlclose(program);
    }
    return folders;
}

static bool find_in_loader_folders(const char *const *sonames, library_file *out)
{
    Dl_serinfo *folders = list_loader_folders();
    bool found = false;
    for (unsigned k = 0; folders && k < folders->dls_cnt && !found; k++) {
        const char *folder = ((const Dl_serpath *)folders->dls_serpath + k)->dls_name;
        /* "." is what a stray colon in LD_LIBRARY_PATH turns into. */
        found = strcmp(folder, ".") != 0 && find_in_folder(sonames, folder, strlen(folder), "", out);
    }
    free(folders);
    return found;
}

/* The layout of glibc's /etc/ld.so.cache. Its entries are in the loader's order, with offsets from the header. */
#define CACHE_MAGIC "glibc-ld.so.cache1.1"

typedef struct cache_header {
    char magic[sizeof CACHE_MAGIC - 1];
    uint32_t entry_count;
    uint32_t unused[6];
} cache_header;

typedef struct cache_entry {
    uint32_t flags, soname, path, unused[3];
} cache_entry;

static const char *string_at(const char *bytes, size_t size, uint32_t offset)
{
    return offset < size && memchr(bytes + offset, '\0', size - offset) ? bytes + offset : "";
}

static bool find_among_entries(const char *soname, const char *file, size_t file_size, library_file *out)
{
    cache_header header;
    const char *bytes = memmem(file, file_size, CACHE_MAGIC, sizeof header.magic); /* An older format may precede it. */
    const size_t size = bytes ? file_size - (size_t)(bytes - file) : 0;
    if (size < sizeof header) {
        return false;
    }
    memcpy(&header, bytes, sizeof header);
    for (size_t k = 0; k < header.entry_count && k < (size - sizeof header) / sizeof(cache_entry); k++) {
        cache_entry entry;
        memcpy(&entry, bytes + sizeof header + k * sizeof entry, sizeof entry);
        if (strcmp(string_at(bytes, size, entry.soname), soname) == 0 &&
            find_beside((const char *const[]){soname, NULL}, string_at(bytes, size, entry.path), out)) {
            return true;
        }
    }
    return false;
}

static bool find_in_loader_cache(const char *const *sonames, library_file *out)
{
    const int file = open("/etc/ld.so.cache", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    struct stat status;
    const size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED) {
        return false;
    }
    bool found = false;
    for (; *sonames && !found; sonames++) {
        found = find_among_entries(*sonames, bytes, size, out);
    }
    munmap(bytes, size);
    return found;
}

static bool find_in_places(const library_search *search, const char *const *sonames, library_file *out)
{
    if (library_find_loaded(sonames, out) || find_beside(sonames, search->beside, out)) {
        return true;
    }
    for (const char *const *variable = search->variables; variable && *variable; variable++) {
        if (find_in_installation(sonames, secure_getenv(*variable), out)) {
            return true;
        }
    }
    return find_in_library_path(sonames, out) || find_in_loader_cache(sonames, out) ||
           find_in_loader_folders(sonames, out) || find_in_installation(sonames, search->usual_root, out);
}

static bool find(const library_search *search, library_file *out)
{
    if (!search->newest_wins) {
        return find_in_places(search, search->sonames, out);
    }
    for (const char *const *soname = search->sonames; *soname; soname++) {
        if (find_in_places(search, (const char *const[]){*soname, NULL}, out)) {
            return true;
        }
    }
    return false;
}

rq_status library_find(const library_search *search, const char *what, library_file *out, rq_error *error)
{
    if (find(search, out)) {
        return RQ_OK;
    }
    out->path[0] = '\0';

    rq_text sought = {""};
    for (const char *const *soname = search->sonames; *soname; soname++) {
        text_append(&sought, "%s%s", soname == search->sonames ? "" : " or ", *soname);
    }
    text_append(&sought, " in ");
    for (const char *const *variable = search->variables; variable && *variable; variable++) {
        const char *root = secure_getenv(*variable);
        text_append(&sought, "%s (%s), ", *variable, root && *root ? root : "not set");
    }
    if (search->usual_root) {
        text_append(&sought, "%s, ", search->usual_root);
    }
    return rq_fail(error, RQ_ERROR_UNAVAILABLE, "no %s: there is no %sLD_LIBRARY_PATH or the system's folders", what,
                   sought.text);
}

rq_status library_open(const library_file *file, library *out, rq_error *error)
{
    void *handle = dlopen(file->path, RTLD_NOW | RTLD_LOCAL);
    if (!handle) {
        return rq_fail(error, RQ_ERROR_DEVICE, "%s is there but does not load: %s", file->path, dlerror());
    }
    *out = (library){*file, handle};
    return RQ_OK;
}

rq_status library_bind(const library *opened, const library_symbol *symbols, size_t count, rq_error *error)
{
    for (size_t k = 0; k < count; k++) {
        void *function = dlsym(opened->handle, symbols[k].name);
        if (!function && symbols[k].required) {
            return rq_fail(error, RQ_ERROR_DEVICE, "%s lacks %s, so it is damaged or too old: install a newer one",
                           opened->file.path, symbols[k].name);
        }
        memcpy(symbols[k].pointer, &function, sizeof function);
    }
    return RQ_OK;
}
