/* The modules that are linked into the process. runq-cc gives each an ELF note, so no code runs to announce one. */
#include "support/text.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <module_note.h>
#include <runq/backend.h>
#include <string.h>

/* A library, or the program, as the dynamic linker has it. */
struct library {
    char name[PATH_MAX]; /* Empty for the program. */
    ElfW(Addr) base;
    const ElfW(Phdr) * segments;
    size_t segment_count;
};

/* A search for the library with modules that comes after `skipped` others. */
struct library_search {
    size_t skipped;
    struct library found;
};

static size_t round_up(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Returns how many modules the library has. `visit` may be NULL. */
static size_t visit_notes(const struct library *library, void (*visit)(rq_module *, void *), void *data)
{
    size_t count = 0;
    for (size_t k = 0; k < library->segment_count; k++) {
        const ElfW(Phdr) *segment = &library->segments[k];
        if (segment->p_type != PT_NOTE || segment->p_align != _Alignof(module_note)) {
            continue;
        }
        char *notes = (char *)(library->base + segment->p_vaddr); /* NOLINT(performance-no-int-to-ptr) */
        for (size_t at = 0; at + sizeof(module_note) <= segment->p_memsz;) {
            module_note note;
            memcpy(&note, notes + at, sizeof note);
            if (note.name_size == sizeof MODULE_NOTE_NAME && note.type == MODULE_NOTE_TYPE &&
                memcmp(note.name, MODULE_NOTE_NAME, sizeof MODULE_NOTE_NAME) == 0) {
                int64_t distance = 0;
                memcpy(&distance, note.distance, sizeof distance);
                if (visit) {
                    visit((rq_module *)(void *)(notes + at + offsetof(module_note, distance) + distance), data);
                }
                count++;
            }
            at += sizeof(ElfW(Nhdr)) + round_up(note.name_size, 4) + round_up(note.description_size, 4);
        }
    }
    return count;
}

static int consider_library(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct library_search *search = data;
    struct library *library = &search->found;
    library->base = info->dlpi_addr;
    library->segments = info->dlpi_phdr;
    library->segment_count = info->dlpi_phnum;
    if (visit_notes(library, NULL, NULL) == 0 || search->skipped-- > 0) {
        return 0;
    }
    library->name[0] = '\0';
    text_append(library->name, sizeof library->name, "%s", info->dlpi_name);
    return 1;
}

static bool find_library(size_t index, struct library *out)
{
    struct library_search search = {.skipped = index};
    if (!dl_iterate_phdr(consider_library, &search)) {
        return false;
    }
    *out = search.found;
    return true;
}

void rq_modules_visit(void (*visit)(rq_module *module, void *data), void *data)
{
    struct library seen, held;
    for (size_t index = 0; visit && find_library(index, &seen); index++) {
        /* Another thread may have closed it since, so it counts only if it is still there once it is held open. */
        void *handle = dlopen(seen.name[0] ? seen.name : NULL, RTLD_LAZY | RTLD_NOLOAD);
        if (!handle) {
            continue;
        }
        if (find_library(index, &held) && strcmp(held.name, seen.name) == 0) {
            visit_notes(&held, visit, data);
        }
        dlclose(handle);
    }
}
